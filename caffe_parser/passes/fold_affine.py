"""Fold each run of BatchNorm, Scale, Bias and linear Power, which is `gain * x + offset` for each channel.

    Convolution -> BatchNorm -> Scale   becomes   Convolution   (Deconvolution and InnerProduct alike)
    Pooling -> BatchNorm -> Scale       becomes   Pooling -> Scale

A value that anything else reads ends the run. Nothing is folded into the layer after, whose padding would
then meet other values. The weights are not read here: they are scaled as they stream out.
"""

from typing import NamedTuple

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Tensor
from caffe_parser.graph.shape import fixed
from caffe_parser.ops.arithmetic import vector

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
        if total is None or not abs(np.concatenate(total)).max() < _FLOAT_MAX:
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
    if not node.op.affine or not all(x.constant for x in node.operands[1:]):
        return None
    if any(isinstance(channels, int) and channels > limits.FOLDED_ELEMENTS for channels in node.output.shape[1:2]):
        return None
    parts = node.op.affine(node)
    return None if parts is None else _Affine(*parts)


def _has_weights(node: Node) -> bool:
    """Whether the node's weights make the channels of axis 1."""
    is_by_channel = node.op.scaled_weights is not None and node.attrs.get("axis", 1) == 1
    return is_by_channel and all(x.constant for x in node.operands[1:])


def _fold_into_weights(graph: ComputeGraph, node: Node, affine: _Affine) -> None:
    _, weight_port, bias_port = node.inputs
    bias, gain = node.inputs[bias_port], affine.gain * np.ones(fixed(node.output.shape[1], "the channels"))
    assert node.op.scaled_weights
    if (gain != 1).any():
        scaled = _refusing_overflow(node.op.scaled_weights(node, gain), node.place)
        node.inputs[weight_port] = graph.add_const(f"{node.name}/folded_{weight_port}", scaled, node.place)
    if bias or affine.offset.any():
        offset = gain * vector(bias, 0) + affine.offset
        node.inputs[bias_port] = graph.add_const(f"{node.name}/folded_{bias_port}", Tensor.of(offset), node.place)


def _refusing_overflow(weights: Tensor, place: Place) -> Tensor:
    """Whether the scaled weights still fit float32 shows only as they are read."""

    def read(start: int, stop: int) -> Array:
        try:
            with np.errstate(over="raise"):
                return weights.read(start, stop)
        except FloatingPointError:
            message = "the weights are too large for float32 once the next layers' gain is folded into them"
            raise ConversionError(Diagnostic("not-finite", message, place, "add --no-optimize")) from None

    return Tensor(weights.shape, weights.dtype, read)


def _become_scale(graph: ComputeGraph, node: Node, affine: _Affine) -> None:
    gain, offset = np.broadcast_arrays(*affine)
    node.inputs = {"x": node.operands[0]}
    if gain.size == 1:
        node.op, node.attrs = graph.registry["Power"], {"power": 1.0, "scale": gain.item(), "shift": offset.item()}
        return
    node.op, node.attrs = graph.registry["Scale"], {"axis": 1, "num_axes": 1, "scale_from_blob": True}
    for port, values in (("scale", gain), ("bias", offset)):
        node.inputs[port] = graph.add_const(f"{node.name}/folded_{port}", Tensor.of(values), node.place)
