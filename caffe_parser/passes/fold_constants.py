"""Const -> op -> y   becomes   Const. An op that reads only static shapes, such as PriorBox, does too."""

import math
from collections.abc import Container, Iterable

import numpy as np

from caffe_parser import limits
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Tensor, Trait
from caffe_parser.graph.shape import static


def fold_constants(graph: ComputeGraph) -> None:
    room = limits.FOLDED_ELEMENTS  # for the whole graph, since the results stay in memory

    def rule(node: Node) -> list[Edge] | None:
        nonlocal room
        if not _is_foldable(node, ()):
            return None
        if node.has(Trait.KEEPS_ORDER) and (viewed := node.operands[0].constant):
            return [_replacing(graph, y, viewed.reshaped(_sizes(y))) for y in node.outputs.values()]
        read, made = _count(_read(node)), _count(node.outputs.values())
        if read > limits.FOLDED_ELEMENTS or made > min(room, _allowance(read)):
            return None
        room -= made
        results = zip(node.outputs.values(), computed(node), strict=True)
        return [_replacing(graph, y, Tensor.of(array, y.dtype)) for y, array in results]

    graph.rewrite(rule)


def foldable_nodes(graph: ComputeGraph) -> list[Node]:
    """Every node that the pass would fold if size were no matter. `verify` checks their kernels."""
    nodes, results = [], set[Edge]()
    for node in graph.nodes:
        if _is_foldable(node, results):
            nodes.append(node)
            results.update(node.outputs.values())
    return nodes


def computed(node: Node) -> list[Array]:
    """The outputs of a node that reads only constants and static shapes."""

    def array(x: Edge) -> Array:
        return x.constant.numpy() if x.constant else np.broadcast_to(np.float32(0), _sizes(x))

    return node.compute([array(x) if x else None for x in node.inputs.values()])


def _is_foldable(node: Node, folded: Container[Edge]) -> bool:
    if not node.op.kernel or not all(x.constant or x in folded for x in _read(node)):
        return False
    return all(static(edge.shape) is not None for edge in (*node.operands, *node.outputs.values()))


def _read(node: Node) -> list[Edge]:
    return [x for port, x in node.inputs.items() if x and node.op.reads(port)]


def _sizes(edge: Edge) -> tuple[int, ...]:
    return static(edge.shape) or ()


def _count(edges: Iterable[Edge]) -> int:
    return sum(math.prod(_sizes(edge)) for edge in edges)


def _allowance(read: int) -> int:
    """How large a result is worth storing: a tiled constant, say, is better made when the model runs."""
    return max(read, 1 << 16) if read else limits.FOLDED_ELEMENTS


def _replacing(graph: ComputeGraph, edge: Edge, tensor: Tensor) -> Edge:
    const = graph.add_const(f"{edge.producer.name}/folded", tensor, edge.producer.place)
    const.name = edge.name
    return const
