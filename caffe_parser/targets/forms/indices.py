"""Indices that Caffe keeps as floats, where a chip would round them: float16 skips whole numbers above 2,048."""

from collections import defaultdict
from collections.abc import Iterator

from caffe_parser.diagnostics import Diagnostic, quoted
from caffe_parser.graph import INT, ComputeGraph, Edge, Node, Trait

LARGEST_INDEX = 2048

_CHOICES = ("GatherV2", "GatherElements", "Maximum", "Scatter", "SelectV2")  # each result is one of their data


def keep_large_indices_whole(graph: ComputeGraph) -> list[Diagnostic]:
    """Take out each Cast that could round an index. As an output it becomes int32, and arithmetic on it is refused."""
    largest, whole, problems = defaultdict[Edge, int](int), set[Edge](), []

    def rule(node: Node) -> list[Edge] | None:
        read = [x for x in node.data if x in whole]
        if node.type == "Cast" and node.output.dtype.kind == "f" and largest[node.operands[0]] > LARGEST_INDEX:
            whole.add(node.operands[0])
            return node.operands
        if read and node.output.dtype.kind == "f":
            if len(read) == len(node.data) and (node.has(Trait.COPIES) or node.type == "AsInt32"):
                for y in node.outputs.values():
                    y.desc = y.desc._replace(dtype=INT)
                    whole.add(y)
            else:
                message = f"the largest index is {largest[read[0]]}, and float16 skips some above {LARGEST_INDEX:,}"
                help = "end the net before this layer with --outputs, or convert to ONNX with --target onnx"
                problems.append(Diagnostic("target-unsupported", message, node.place, help))
        for y in node.outputs.values():
            largest[y] = _largest(node, [largest[x] for x in node.data]) if y.dtype == INT else 0
        return None

    graph.rewrite(rule)
    if names := [name for name, y in graph.outputs.items() if y in whole and y.producer.type != "AsInt32"]:
        graph.notes.append(f"{quoted(names)} is int32, since float16 skips some indices above {LARGEST_INDEX:,}")
    for name in names:
        source = graph.outputs[name].producer
        inputs = {"x": graph.outputs[name]}
        graph.outputs[name] = graph.add(graph.registry["AsInt32"], source.name, inputs, {}, source.place).output
    return problems


def _largest(node: Node, operands: list[int]) -> int:
    """The largest number that a node of whole numbers is known to give. 0 if that is not known."""
    if constant := node.output.constant:
        return int(constant.numpy().max(initial=0))
    if node.type in ("ArgMaxV2", "TopK"):
        size = node.operands[0].shape[node.attrs.get("axis", -1)]
        return size - 1 if isinstance(size, int) else 0
    if node.type in ("Add", "Mul", "Sub", "Minimum"):
        first, second = operands
        return {"Add": first + second, "Mul": first * second, "Sub": first, "Minimum": min(operands)}[node.type]
    return max(operands) if node.type in (*_CHOICES, "AsInt32") or node.has(Trait.COPIES) else 0


def picks_by_large_floats(graph: ComputeGraph) -> Iterator[Node]:
    """The nodes that are given such indices as floats, by the user or by the net's arithmetic."""
    for node in graph.nodes:
        if node.type in ("Embed", "GatherV2", "GatherElements"):
            source, indices = node.data[0], node.inputs[node.op.indices[0]]
            assert indices
            while indices.producer.has(Trait.COPIES):
                indices = indices.producer.operands[0]
            is_float = indices.dtype.kind == "f" and not indices.constant and indices.producer.type != "ArgMax"
            size = source.shape[node.attrs.get("axis", 0)]
            if is_float and isinstance(size, int) and size - 1 > LARGEST_INDEX:
                yield node
