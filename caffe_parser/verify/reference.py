"""The reference: a graph, run op by op in NumPy."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

from numpy.typing import ArrayLike

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.graph import Array, ComputeGraph, Edge, Node
from caffe_parser.verify.inputs import checked_inputs


def run(graph: ComputeGraph, inputs: Mapping[str, ArrayLike]) -> dict[str, Array]:
    """What Caffe would compute from `inputs`. Both go by blob name, and dynamic sizes may be any that fit."""
    require_kernels(graph)
    known = {graph.inputs[name]: array for name, array in checked_inputs(graph, inputs).items()}
    arrays = evaluate(graph.outputs.values(), known)
    return {name: arrays[value].copy() for name, value in graph.outputs.items()}  # not views of inputs or weights


def require_kernels(graph: ComputeGraph) -> None:
    problems: dict[str, Diagnostic] = {}
    for node in graph.nodes:
        if node.type not in ("Const", "Data") and not node.op.kernel:
            message = f"the op `{node.type}` has no NumPy kernel, so there is no reference for this net"
            help = "give the layer a --plugin whose op has @computes, or end the net before it with --outputs"
            problems.setdefault(node.type, Diagnostic("no-kernel", message, node.place, help))
    if problems:
        raise ConversionError(*problems.values())


def nodes_between(known: Container[Edge], wanted: Iterable[Edge]) -> list[Node]:
    """The nodes that compute `wanted` from `known` and the constants, each after those that it reads."""
    nodes: dict[Node, None] = {}
    pending = [(value, False) for value in wanted][::-1]
    while pending:
        value, has_operands = pending.pop()
        if has_operands:
            nodes[value.producer] = None
        elif value not in known and not value.constant and value.producer not in nodes:
            pending += [(value, True), *((x, False) for x in reversed(value.producer.operands))]
    return list(nodes)


def evaluate(wanted: Iterable[Edge], known: Mapping[Edge, Array]) -> dict[Edge, Array]:
    """The `wanted` values, computed from the `known` ones."""
    asked = dict.fromkeys(wanted)
    nodes = nodes_between(known, asked)
    arrays = {x: known[x] for node in nodes for x in node.operands if x in known}
    found = {value: array_of(value, known) for value in asked if value in known or value.constant}
    for node in stepping(nodes, arrays):
        found |= {value: arrays[value] for value in node.outputs.values() if value in asked}
    return found


def array_of(value: Edge, arrays: Mapping[Edge, Array]) -> Array:
    """Weights are read when they are needed, and not kept."""
    return value.constant.numpy() if value.constant else arrays[value]


def computed(node: Node, read: Callable[[Edge], Array]) -> list[Array]:
    """The node's outputs, where `read` gives each of its operands."""
    try:
        return node.compute([read(value) if value else None for value in node.inputs.values()])
    except MemoryError:
        message = "there is not enough memory to run this layer"
        raise ConversionError(Diagnostic("too-large", message, node.place, "use a smaller input")) from None
    except (ValueError, OverflowError) as error:  # what only a run can tell, such as how many rows there are
        message = f"the layer cannot run on these inputs: {error}"
        raise ConversionError(Diagnostic("bad-input", message, node.place, "check the inputs' values")) from error


def stepping(
    nodes: Sequence[Node],
    arrays: dict[Edge, Array],
    compute: Callable[[Node, Callable[[Edge], Array]], list[Array]] = computed,
) -> Iterator[Node]:
    """Compute each node into `arrays`, and yield it. A value is dropped after its last reader."""
    readers = Counter(value for node in nodes for value in node.operands)
    for node in nodes:
        arrays.update(zip(node.outputs.values(), compute(node, lambda x: array_of(x, arrays)), strict=True))
        yield node
        readers.subtract(node.operands)
        for value in (*node.operands, *node.outputs.values()):
            if not readers[value]:
                arrays.pop(value, None)
