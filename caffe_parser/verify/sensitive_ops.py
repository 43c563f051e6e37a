"""The ops that make discrete decisions, which rounding can tip though nothing is wrong."""

from caffe_parser.graph import Edge, Node

# Their rows come in an order that a near-tie changes.
SORTING = frozenset({"DetectionOutput", "RegionProposal", "YoloDetectionOutput"})

# They give indices, or 0 and 1. For each, the port that holds them.
_DISCRETE = {"ArgMax": "y", "ArgMaxFlat": "y", "CTCBestPath": "y", "MaxPoolWithMask": "mask", "Threshold": "y"}

# They pick among their other inputs' values. For each, the port that says which.
_PICKING = {
    "BatchReindex": "indices",
    "Embed": "x",
    "Filter": "selector",
    "ReverseTime": "lengths",
    "Unpooling": "mask",
    **dict.fromkeys(("PositionSensitivePooling", "ROIAlignAverage", "ROIAlignGrid", "ROIPooling"), "rois"),
}


def is_discrete(value: Edge) -> bool:
    """Whether it must match exactly: an index that is off by one is a tiny share of the largest."""
    node = value.producer
    holds_values = node.type == "ArgMax" and node.attrs["out_max_val"]
    return node.outputs.get(_DISCRETE.get(node.type, "")) is value and not holds_values


def is_decision(value: Edge) -> bool:
    """Whether it holds indices, or rows that were chosen and sorted."""
    return is_discrete(value) or value.producer.type in SORTING


def can_tip(value: Edge) -> bool:
    """Whether rounding can make it jump: it is a decision, or was picked by numbers that the net computed."""
    by = picker(value.producer)
    return is_decision(value) or bool(by and by.producer.inputs and not is_decision(by))


def picker(node: Node) -> Edge | None:
    """The input that says which values of the others the node passes on. Most ops have none."""
    return node.inputs.get(_PICKING.get(node.type, ""))
