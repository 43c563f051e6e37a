"""The ops that make discrete decisions, which rounding can tip though nothing is wrong."""

from collections.abc import Callable

from caffe_parser.graph import ComputeGraph, Edge, Node, Trait


def is_discrete(value: Edge) -> bool:
    """Whether it must match exactly: an index that is off by one is a tiny share of the largest."""
    node = value.producer
    ports = node.op.discrete(**node.attrs) if callable(node.op.discrete) else node.op.discrete
    return value.dtype.kind != "f" or any(node.outputs.get(port) is value for port in ports)


def is_decision(value: Edge) -> bool:
    """Whether it holds indices, or rows that were chosen and sorted."""
    return is_discrete(value) or value.producer.has(Trait.SORTS)


def can_tip(value: Edge) -> bool:
    """Whether rounding can make it jump: it is a decision, or was picked by numbers that the net computed."""
    by = picker(value.producer)
    return is_decision(value) or bool(by and by.producer.inputs and not is_decision(by))


def picker(node: Node) -> Edge | None:
    """The input that says which values of the others the node passes on. Most ops have none."""
    return next((node.inputs[port] for port in node.op.indices), None)


def following(graph: ComputeGraph, is_start: Callable[[Edge], bool]) -> set[Edge]:
    """The values that `is_start` accepts, and all that are computed from them."""
    found: set[Edge] = set()
    for node in graph.nodes:
        follows = any(x in found for port, x in node.inputs.items() if node.op.reads(port))
        found.update(value for value in node.outputs.values() if follows or is_start(value))
    return found


def unviewed(value: Edge) -> Edge:
    """The same values, before any change of shape."""
    while value.producer.has(Trait.KEEPS_ORDER):
        value = value.producer.operands[0]
    return value


def deciding_values(graph: ComputeGraph) -> list[Edge]:
    """What the net sorts, or makes an output's labels from. Unlike a decision, these have a noise to measure."""
    labelling = (x.producer for x in map(unviewed, graph.outputs.values()) if is_discrete(x))
    nodes = (*(node for node in graph.nodes if node.has(Trait.SORTS)), *labelling)
    operands = (x for node in nodes for x in node.data if not is_decision(unviewed(x)))
    learned = following(graph, lambda value: value.producer.op.cost is not None)  # unlike priors
    return list(dict.fromkeys(x for x in operands if x in learned))
