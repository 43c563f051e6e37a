"""Const -> op -> y   becomes   Const. An op that reads only static shapes, such as PriorBox, does too."""

import math
from collections.abc import Container

import numpy as np

from caffe_parser import limits
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Tensor, definition_of
from caffe_parser.graph.shape import static

_VIEWS = ("Reshape", "ReshapeLike", "FlattenV2")


def fold_constants(graph: ComputeGraph) -> None:
    budget = limits.FOLDED_ELEMENTS  # for the whole graph, since the results stay in memory

    def rule(node: Node) -> list[Edge] | None:
        nonlocal budget
        if not _is_foldable(node, ()):
            return None
        data = _data(node)
        if node.type in _VIEWS and (viewed := data[0].constant):
            return [_replacing(graph, node, node.output, viewed.reshaped(static(node.output.shape) or ()))]
        read, made = (sum(math.prod(static(v.shape) or ()) for v in side) for side in (data, node.outputs.values()))
        if read > limits.FOLDED_ELEMENTS or made > min(budget, _allowance(read)):
            return None
        if (arrays := _computed(node)) is None:
            return None
        budget -= made
        return [
            _replacing(graph, node, value, Tensor.of(array))
            for value, array in zip(node.outputs.values(), arrays, strict=True)
        ]

    graph.rewrite(rule)


def foldable_nodes(graph: ComputeGraph) -> list[Node]:
    """Every node that the pass would fold if size were no matter. `verify` checks their kernels."""
    nodes, results = [], set[Edge]()
    for node in graph.nodes:
        if _is_foldable(node, results):
            nodes.append(node)
            results.update(node.outputs.values())
    return nodes


def _is_foldable(node: Node, folded: Container[Edge]) -> bool:
    if not node.inputs or not all(value.constant or value in folded for value in _data(node)):
        return False
    return all(static(value.shape) is not None for value in (*node.operands, *node.outputs.values()))


def _data(node: Node) -> list[Edge]:
    shape_only = definition_of(node.type).shape_only
    return [value for port, value in node.inputs.items() if value and port not in shape_only]


def _allowance(read: int) -> int:
    """How large a result is worth storing: a tiled constant, say, is better made when the model runs."""
    return max(read, 1 << 16) if read else limits.FOLDED_ELEMENTS


def _computed(node: Node) -> list[Array] | None:
    from caffe_parser import kernels  # few nets have anything to fold

    def array(value: Edge) -> Array:
        return value.constant.numpy() if value.constant else np.broadcast_to(np.float32(0), static(value.shape) or ())

    if not kernels.has_kernel(node.type):
        return None
    return kernels.compute(node, [array(value) if value else None for value in node.inputs.values()])


def _replacing(graph: ComputeGraph, node: Node, value: Edge, tensor: Tensor) -> Edge:
    const = graph.add_const(f"{node.name}/folded", tensor, node.place)
    const.name = value.name
    return const
