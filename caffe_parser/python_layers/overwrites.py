"""A layer that writes into a bottom: whatever reads that memory later must see the new numbers."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend import Catalogue, Imported
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.graph import Edge, GraphBuilder, Node, Trait, Value


class Overwrite(NamedTuple):
    """`new` is what the layer leaves in the memory of `old`, which is one of its `bottoms`."""

    layer: Layer
    bottoms: Sequence[Edge]
    old: Edge
    new: Edge


def show_overwrites(imported: Imported, catalogue: Catalogue, by_last_node: Mapping[Node, Sequence[Overwrite]]) -> None:
    """Reconnect the later readers, and the outputs, of each blob that shares that memory."""
    graph = imported.graph
    copying = {node for each in imported.layers if not catalogue.shares_memory(each.layer) for node in each.nodes}
    sharers: dict[Edge, list[Edge]] = {}  # one list for each memory
    latest: dict[Edge, Edge] = {}

    def share(edge: Edge, other: Edge) -> None:
        sharers[other] = sharers.setdefault(edge, [edge])
        sharers[other].append(other)

    def overwrite(write: Overwrite) -> None:
        stale = list(sharers.get(write.old, [write.old]))
        if sum(edge in stale for edge in write.bottoms) > 1:
            error = LayerError("the layer writes into a bottom that shares its memory with another", field="bottom")
            imported.problems.append(write.layer.diagnostic(error))
        builder = GraphBuilder(graph, f"{write.layer.name}/written", write.layer.place)
        for edge in stale:
            new: Any = Value(builder, write.new)
            latest[edge] = (new if edge is write.old else new.reshape(Value(builder, edge).shape)).edge
        for edge in {latest[edge] for edge in stale} - {write.new}:
            share(write.old, edge)
        share(write.old, write.new)

    pending, graph.nodes = graph.nodes, deque()
    for node in pending:
        node.inputs = {port: latest.get(edge, edge) if edge else None for port, edge in node.inputs.items()}
        graph.nodes.append(node)
        if node not in copying and node.has(Trait.KEEPS_ORDER):
            for edge in node.outputs.values():
                share(node.operands[0], edge)
        for write in by_last_node.get(node, ()):
            overwrite(write)
    # An output that was asked for as `blob@layer` is the blob as that layer wrote it.
    graph.outputs = {name: edge if "@" in name else latest.get(edge, edge) for name, edge in graph.outputs.items()}
