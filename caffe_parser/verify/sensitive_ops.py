"""The ops that can turn rounding in their inputs into a large difference, though nothing is wrong."""

import numpy as np

from caffe_parser.graph import Array, Edge, Node

# Their rows come in an order that a near-tie changes.
SORTING = frozenset({"DetectionOutput", "RegionProposal", "YoloDetectionOutput"})

# They give indices, or 0 and 1. For each, the port that holds them.
_DISCRETE = {"ArgMax": "y", "ArgMaxFlat": "y", "CTCBestPath": "y", "MaxPoolWithMask": "mask", "Threshold": "y"}

# Their outputs jump where an input crosses a border.
JUMPING = frozenset(
    {*SORTING, *_DISCRETE, "BatchReindex", "Embed", "Filter", "ReverseTime", "Unpooling"}
    | {"PositionSensitivePooling", "ROIAlignAverage", "ROIAlignGrid", "ROIPooling"}
)

# Smooth, but as steep as their inputs are large or small.
STEEP = frozenset({"Exp", "Log", "Sigmoid", "SoftmaxV2", "Tanh"})


def is_discrete(value: Edge) -> bool:
    """Whether it must match exactly: an index that is off by one is a tiny share of the largest."""
    node = value.producer
    holds_values = node.type == "ArgMax" and node.attrs["out_max_val"]
    return node.outputs.get(_DISCRETE.get(node.type, "")) is value and not holds_values


def picked(node: Node, x: Array, indices: Array) -> Array:
    """The values of `x` that an ArgMax's or a mask's indices stand for, or NaN where they stand for none."""
    axis = node.attrs.get("axis", 2)
    if node.type == "MaxPoolWithMask":
        x, indices = (array.reshape(*array.shape[:2], -1) for array in (x, indices))
    is_valid = (indices >= 0) & (indices < x.shape[axis])
    return np.where(is_valid, np.take_along_axis(x, np.where(is_valid, indices, 0).astype(np.intp), axis), np.nan)
