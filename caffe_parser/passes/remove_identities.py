"""x -> Dropout -> y   becomes   x. So do Split, and any other op that happens to change nothing."""

from collections.abc import Callable

from caffe_parser.graph import ComputeGraph, Edge, Node


def _keeps_shape(node: Node) -> bool:
    """Two unknown sizes could have traded places; one cannot have changed."""
    shape = node.output.shape
    return node.operands[0].shape == shape and shape.count(None) <= 1


def _keeps_known_shape(node: Node) -> bool:
    return _keeps_shape(node) and None not in node.output.shape


_CHANGES_NOTHING: dict[str, Callable[[Node], bool]] = {
    "Copy": lambda node: True,
    "Dropout": lambda node: True,
    "ConcatD": lambda node: len(node.inputs) == 1,
    "SplitVD": lambda node: len(node.outputs) == 1,
    "Permute": lambda node: list(node.attrs["order"]) == sorted(node.attrs["order"]),
    "Power": lambda node: node.attrs == {"power": 1, "scale": 1, "shift": 0},
    "TileWithAxis": lambda node: node.attrs["tiles"] == 1,
    "Crop": lambda node: _keeps_known_shape(node) and not any(node.attrs["offsets"]),
    "Interp": lambda node: _keeps_known_shape(node) and not any(node.attrs["crop"]),
    "Reshape": _keeps_shape,
    "FlattenV2": _keeps_shape,
}


def remove_identities(graph: ComputeGraph) -> None:
    def rule(node: Node) -> list[Edge] | None:
        if node.type not in _CHANGES_NOTHING or not _CHANGES_NOTHING[node.type](node):
            return None
        x = node.operands[0]
        if x.name.startswith(f"{node.output.name}@"):  # in place: the blob's name should live on
            x.name = node.output.name
        return [x] * len(node.outputs)

    graph.rewrite(rule)
