"""Widen a convolution to a whole number of blocks of channels, with spare ones that its readers multiply by 0.

    Convolution (10 channels) -> PReLU -> Pooling -> Convolution   becomes the same with 16 channels

ONNX Runtime's quick convolutions and poolings work on eight channels at a time. With any other number it turns to
slower kernels, and reorders the values on the way in and out. The spare channels repeat the last one. Filters of
zeros would turn an infinite input into NaN, where a ReLU might have removed it.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

import numpy as np

from caffe_parser.graph import FLOAT, ComputeGraph, Edge, Node, Tensor
from caffe_parser.graph.shape import fixed, replaced

_Padding = Literal["edge", "constant"]  # copies of the last value, or zeros

_BLOCK = 8
_MOST_WEIGHTS = 1 << 20  # in a layer that is widened, since all of them are read at once
_BY_CHANNEL = ("LeakyRelu", "PRelu", "Pooling")  # those that the runtime can run on blocks


def in_whole_blocks(graph: ComputeGraph) -> ComputeGraph:
    """A copy of the graph, with each convolution widened that gains from it."""
    graph, readers = graph.copy(), defaultdict[Edge, list[Node]](list)
    for node in graph.nodes:
        for x in node.operands:
            readers[x].append(node)
    for node in list(graph.nodes):
        channels = fixed(node.output.shape[1], "the channels") if _is_convolution(node) else 0
        if channels > _BLOCK and channels % _BLOCK and (path := _path(node, readers, graph)):
            _widen(graph, path, readers[path[-1].output], channels)
    return graph


def _has_small_weights(node: Node) -> bool:
    return all(x.constant and x.dtype == FLOAT and x.constant.size <= _MOST_WEIGHTS for x in node.operands[1:])


def _is_convolution(node: Node) -> bool:
    return node.type == "Conv2D" and node.attrs["groups"] == 1 and _has_small_weights(node)


def _is_product(node: Node) -> bool:
    is_plain = node.type == "FullyConnection" and node.attrs["axis"] == 1 and not node.attrs["transpose"]
    return is_plain and _has_small_weights(node)


def _path(first: Node, readers: Mapping[Edge, list[Node]], graph: ComputeGraph) -> list[Node]:
    """The convolution and the nodes that carry its channels on, if in the end only layers with weights read them."""
    path = [first]
    while path[-1].output not in graph.outputs.values():
        following = readers[path[-1].output]
        if all(_is_convolution(node) or _is_product(node) for node in following):
            return path
        if len(following) > 1 or following[0].type not in _BY_CHANNEL or not _has_small_weights(following[0]):
            break
        path += following
    return []


def _widen(graph: ComputeGraph, path: list[Node], ends: list[Node], channels: int) -> None:
    wide = channels + -channels % _BLOCK

    def pad(node: Node, port: str, axis: int, mode: _Padding) -> None:
        """In a product's weights each channel has a run of columns, so the new ones come last there too."""
        if (x := node.inputs[port]) and x.constant and x.constant.size > 1:  # a shared slope stays as it is
            padded = _padded(x.constant, axis, x.constant.shape[axis] // channels * (wide - channels), mode)
            node.inputs[port] = graph.add_const(f"{x.name}/widened", padded, node.place)

    for node in path:
        for port in list(node.inputs)[1:]:
            pad(node, port, 0, "edge")
        y = node.output  # it no longer is Caffe's blob, so it gives up that name
        y.name = graph.edge_names.claim(f"{y.name}/widened")
        y.desc = y.desc._replace(shape=replaced(y.shape, 1, wide))
    for node in ends:
        pad(node, list(node.inputs)[1], 1, "constant")


def _padded(tensor: Tensor, axis: int, count: int, mode: _Padding) -> Tensor:
    """With so many more values at the end of an axis. They are added as the values are written."""
    widths = [(0, count * (n == axis)) for n in range(len(tensor.shape))]
    shape = tuple(size + more for size, (_, more) in zip(tensor.shape, widths, strict=True))
    return Tensor(shape, FLOAT, lambda start, stop: np.pad(tensor.numpy(), widths, mode).ravel()[start:stop])
