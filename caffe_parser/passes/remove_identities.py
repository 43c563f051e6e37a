"""x -> Split -> y   becomes   x. So does any other op that happens to change nothing."""

from caffe_parser.graph import ComputeGraph, Edge, Node


def remove_identities(graph: ComputeGraph) -> None:
    def rule(node: Node) -> list[Edge] | None:
        if not (node.op.is_identity and node.op.is_identity(node)):
            return None
        x = node.operands[0]
        if x.name.startswith(f"{node.output.name}@"):  # in place: the blob's name should live on
            x.name = node.output.name
        return [x] * len(node.outputs)

    graph.rewrite(rule)
