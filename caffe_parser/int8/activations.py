"""What ReLU and its relatives mean for the ranges of the values before and after them."""

import math
from typing import NamedTuple

import numpy as np

from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Trait
from caffe_parser.ops.arithmetic import vector


class Range(NamedTuple):
    """The values that 8 bits are to cover."""

    low: float
    high: float

    def within(self, other: "Range") -> "Range":
        """The part that both cover."""
        return Range(max(self.low, other.low), min(self.high, other.high))

    @classmethod
    def around(cls, *ranges: "Range") -> "Range":
        """The least that covers them all, and 0, which padding needs."""
        return cls(min(0.0, *(each.low for each in ranges)), max(0.0, *(each.high for each in ranges)))


ANY, POSITIVE = Range(-math.inf, math.inf), Range(0.0, math.inf)


def slopes(node: Node) -> Array | None:
    """Below 0, for each channel or for all, if the node is a ReLU of some kind."""
    if node.type == "PRelu" and node.operands[1].constant:
        return vector(node.operands[1], 1)
    return np.array([node.attrs["negative_slope"]]) if node.type == "LeakyRelu" else None


def clamp(node: Node) -> Range | None:
    """Its limits, if all that the node does is to keep values within them. Rounding to 8 bits can do that too."""
    if node.type == "Clip" and node.attrs["low"] <= 0 < node.attrs["high"]:
        return Range(node.attrs["low"], node.attrs["high"])
    return POSITIVE if node.type == "LeakyRelu" and not node.attrs["negative_slope"] else None


def passes_on(node: Node) -> bool:
    """Whether its results are some of its inputs' values, or 0. It then keeps integers as they are."""
    return node.has(Trait.COPIES) or node.has(Trait.PICKS) or clamp(node) == POSITIVE


def limits(graph: ComputeGraph) -> dict[Edge, Range]:
    """What each value stays within, whatever the input."""
    found: dict[Edge, Range] = {}
    for node in graph.nodes:
        inherited = Range.around(*(found[x] for x in node.data)) if passes_on(node) else ANY
        found |= dict.fromkeys(node.outputs.values(), inherited.within(clamp(node) or ANY))
    return found


def negative_shares(graph: ComputeGraph) -> dict[Edge, Array]:
    """How much of an error in a negative number gets past a value's readers, for each channel or for all."""
    shares = {y: np.ones(1) for y in graph.outputs.values()}
    for node in reversed(graph.nodes):
        share = np.ones(1)
        if (slope := slopes(node)) is not None:
            share = np.abs(slope).clip(max=1)
        elif node.has(Trait.PICKS):
            share = shares.get(node.output, share)
        for x in node.data:
            shares[x] = np.maximum(shares.get(x, 0), share)
    return shares
