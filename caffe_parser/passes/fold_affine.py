"""Fold each run of BatchNorm, Scale, Bias and linear Power, which is `gain * x + offset` for each channel.

    Convolution -> BatchNorm -> Scale   becomes   Convolution   (Deconvolution and InnerProduct alike)
    Pooling -> BatchNorm -> Scale       becomes   Pooling -> Scale

A value that anything else reads ends the run. Nothing is folded into the layer after, whose padding would
then meet other values. The weights are not read here: they are scaled as they stream out.
"""

import math
from typing import NamedTuple

import numpy as np

from caffe_parser import limits
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Tensor

_CONVOLUTIONS = ("Conv2D", "ConvND")
_DECONVOLUTIONS = ("Deconvolution", "DeconvolutionND")
_FLOAT_MAX = np.finfo(np.float32).max


class _Affine(NamedTuple):
    """Each is one number, or one for each channel of axis 1, in float64."""

    gain: Array
    offset: Array

    def then(self, other: "_Affine") -> "_Affine":
        return _Affine(self.gain * other.gain, self.offset * other.gain + other.offset)


_NOTHING = _Affine(np.ones(1), np.zeros(1))


def fold_affine(graph: ComputeGraph) -> None:
    readers = graph.reader_counts()
    alone: dict[Node, _Affine] = {}  # affine nodes with nothing to fold into
    runs: dict[Node, _Affine] = {}  # what each run adds up to, by its first node

    def rule(node: Node) -> list[Edge] | None:
        if (affine := _affine(node)) is None:
            return None
        x = node.operands[0]
        head = x.producer
        so_far = runs.get(head) or alone.get(head) or (_NOTHING if _has_weights(head) else None)
        total = so_far.then(affine) if so_far and readers[x] == 1 else None
        if total is None or not all((abs(part) < _FLOAT_MAX).all() for part in total):
            alone[node] = affine
            return None
        runs[head] = total
        x.name, readers[x] = node.output.name, readers[node.output]
        return [x]

    with np.errstate(all="ignore"):  # what is not finite is left unfolded
        graph.rewrite(rule)
    for head, affine in runs.items():
        (_become_scale if head in alone else _fold_into_weights)(graph, head, affine)


def _affine(node: Node) -> _Affine | None:
    if any(isinstance(channels, int) and channels > limits.FOLDED_ELEMENTS for channels in node.output.shape[1:2]):
        return None
    if node.type == "Power" and node.attrs["power"] == 1:
        return _Affine(np.array([node.attrs["scale"]]), np.array([node.attrs["shift"]]))
    if node.type not in ("BNInference", "Scale", "Bias"):
        return None
    operands = node.operands[1:]
    if not all(value.constant for value in operands):
        return None
    if node.type != "BNInference" and (operands[0].rank, node.attrs["axis"]) != (1, 1) and set(operands[0].shape) - {1}:
        return None
    blobs = {port: _vector(value) for port, value in list(node.inputs.items())[1:] if value}
    gain, offset = blobs.get("scale", _NOTHING.gain), blobs.get("bias", blobs.get("offset", _NOTHING.offset))
    if node.type != "BNInference":
        return _Affine(gain, offset)
    share = 1 / blobs["momentum"][0] if blobs["momentum"][0] else 0
    gain = gain / np.sqrt(blobs["variance"] * share + node.attrs["epsilon"])
    return _Affine(gain, offset - gain * blobs["mean"] * share)


def _vector(value: Edge) -> Array:
    assert value.constant
    return value.constant.numpy().astype(np.float64).reshape(-1)


def _has_weights(node: Node) -> bool:
    """Whether the node's weights make the channels of axis 1."""
    dense = node.type == "FullyConnection" and node.attrs["axis"] == 1
    return (dense or node.type in _CONVOLUTIONS + _DECONVOLUTIONS) and all(x.constant for x in node.operands[1:])


def _fold_into_weights(graph: ComputeGraph, node: Node, affine: _Affine) -> None:
    _, (weight_port, weight), (bias_port, bias) = node.inputs.items()
    assert weight and weight.constant
    tensor, channels = weight.constant, node.output.shape[1]
    assert isinstance(channels, int)
    gain = np.broadcast_to(affine.gain, channels)
    if node.type in _DECONVOLUTIONS:  # (C, O / groups, kernel...)
        groups = node.attrs["groups"]
        scaled = tensor.scaled(
            gain.reshape(groups, -1).repeat(tensor.shape[0] // groups, 0), math.prod(tensor.shape[2:])
        )
    else:
        scaled = tensor.scaled(gain, 1 if node.attrs.get("transpose") else tensor.size // channels)
    if (gain != 1).any():
        node.inputs[weight_port] = graph.add_const(f"{node.name}/folded_{weight_port}", scaled, node.place)
    if bias or affine.offset.any():
        offset = gain * (_vector(bias) if bias else 0) + affine.offset
        node.inputs[bias_port] = graph.add_const(f"{node.name}/folded_{bias_port}", Tensor.of(offset), node.place)


def _become_scale(graph: ComputeGraph, node: Node, affine: _Affine) -> None:
    gain, offset = np.broadcast_arrays(*affine)
    node.inputs = {"x": node.operands[0]}
    if gain.size == 1:
        node.type, node.attrs = "Power", {"power": 1.0, "scale": gain.item(), "shift": offset.item()}
        return
    node.type, node.attrs = "Scale", {"axis": 1, "num_axes": 1, "scale_from_blob": True}
    for port, values in (("scale", gain), ("bias", offset)):
        node.inputs[port] = graph.add_const(f"{node.name}/folded_{port}", Tensor.of(values), node.place)
