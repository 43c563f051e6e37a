"""The ops that make discrete decisions, which rounding can tip though nothing is wrong."""

from caffe_parser.graph import Edge, Node, Trait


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
