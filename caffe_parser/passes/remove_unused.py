"""Drop the nodes that no output needs. Inputs stay, since callers feed them."""

from collections import deque

from caffe_parser.graph import ComputeGraph
from caffe_parser.graph.compute_graph import needed


def remove_unused(graph: ComputeGraph) -> None:
    graph.nodes = deque(needed(graph.nodes, [*graph.inputs.values(), *graph.outputs.values()]))
