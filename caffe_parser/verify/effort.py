"""A rough measure of what the reference spends on a node, so that a run can keep to a budget.

It is worked out from shapes, never from a clock, so that the same files always give the same model.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from caffe_parser.graph import Edge, Node, Shape, Trait
from caffe_parser.graph.shape import smallest

_PRODUCTS_PER_VALUE = 64  # a wide matrix product does so many multiply-adds in the time that a value is copied
_PASSES = 16  # over its values, by a kernel of which nothing more is known
_LOOP = 1 << 14  # one turn of a loop in Python, such as a step of an LSTM or a region


class Effort(NamedTuple):
    """Both are counted in values. Work is about a nanosecond for each."""

    work: int
    memory: int


def size_of(shape: Shape) -> int:
    """The number of values, where a size that only a run can tell counts as 1."""
    return math.prod(smallest(shape))


def effort(node: Node, shapes: Mapping[Edge, Shape]) -> Effort:
    """For these shapes of the node's operands and outputs. A product's weights are left out, as they are streamed."""
    attrs, sizes = node.attrs, {x: smallest(shapes[x]) for x in (*node.operands, *node.outputs.values())}
    first, made = sizes[node.data[0]] if node.data else (), sizes[node.output]
    padding = 2 * max(attrs.get("pads") or attrs.get("pad") or [0])
    others = [*(x for x in node.data[1:] if not (x.constant and node.op.scaled_weights)), *node.outputs.values()]
    values = math.prod(first[:2]) * math.prod(size + padding for size in first[2:])
    values += sum(math.prod(sizes[x]) for x in others)
    products = node.op.cost(made, *(x and sizes[x] for x in node.inputs.values())) if node.op.cost else 0
    if node.op.scaled_weights:
        width = made[attrs.get("axis", 1)] // attrs.get("groups", 1)
        columns = products // width // math.prod(made[:1] + made[2:3])  # laid out for one row of the result
        return Effort(values + products // min(width, _PRODUCTS_PER_VALUE), values + columns)
    window = sum(attrs.get("window", ())) + min(2 * attrs.get("depth_radius", 0), max(first, default=0))
    if window or node.has(Trait.STATIONARY) or node.has(Trait.COPIES):
        return Effort(values * (1 + window // 2), values)
    if node.has(Trait.SORTS):  # each box that is kept may be held against all the others
        products = min(values, 1 << 16) * values
    return Effort(values * _PASSES + products // _PRODUCTS_PER_VALUE + math.prod(made[:1]) * _LOOP, values * 4)
