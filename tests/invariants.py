"""What holds for every graph, on import and after each pass."""

from collections import Counter
from collections.abc import Iterator

from caffe_parser.graph.compute_graph import ComputeGraph
from caffe_parser.graph.node import Edge, Node


def violations(graph: ComputeGraph) -> Iterator[str]:
    """Each broken invariant, in words. A graph whose reads all follow their writes has no cycle."""
    written: set[Edge] = set()
    for node in graph.nodes:
        for value in node.operands:
            if value not in written:
                yield f"`{node.name}` reads `{value.name}`, which no earlier node writes"
        for value in node.outputs.values():
            if value in written or value.producer is not node:
                yield f"`{value.name}` has more than one producer"
            written.add(value)
        if node.type not in ("Const", "Data") and not _follows_its_rule(node):
            yield f"the shapes of `{node.name}` do not follow from its inputs"
    for name, value in (*graph.inputs.items(), *graph.outputs.items()):
        if value not in written:
            yield f"no node writes the graph's `{name}`"
    for kind, named in (("nodes", graph.nodes), ("values", written)):
        for name, count in Counter(item.name for item in named).items():
            if count > 1:
                yield f"{count} {kind} are named `{name}`"


def _follows_its_rule(node: Node) -> bool:
    shapes = node.op.output_shapes({port: x and x.shape for port, x in node.inputs.items()}, node.attrs)
    return [value.shape for value in node.outputs.values()] == shapes
