"""Drop the nodes that no output needs. Inputs stay, since callers feed them."""

from collections import deque

from caffe_parser.graph import ComputeGraph, Node


def remove_unused(graph: ComputeGraph) -> None:
    needed = {value.producer for value in (*graph.inputs.values(), *graph.outputs.values())}
    kept: deque[Node] = deque()
    for node in reversed(graph.nodes):
        if node in needed:
            kept.appendleft(node)
            needed.update(value.producer for value in node.operands)
    graph.nodes = kept
