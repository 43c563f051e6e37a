"""Primitives that choose values by their rank or by a mask, and short ways to use them on values and on arrays.

Indices stay whole numbers throughout, since a chip that computes in float16 would round any above 2,048.
"""

from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import BOOL, INT, Array, Ints, Shape, Trait, Value
from caffe_parser.graph.attributes import Sizes, require
from caffe_parser.graph.shape import at_least, same_shape, with_rank
from caffe_parser.graph.size import Size
from caffe_parser.ops.boxes import survivors
from caffe_parser.ops.built_in import OPS, call, computes, defines, elementwise
from caffe_parser.ops.indices import as_indices


@defines("TopK", gives=INT)
def top_k_shape(x: Shape, *, k: Sizes) -> Shape:
    """The indices of the largest values along the last axis, as many as the one size in `k`. The lower wins a tie."""
    require(len(k) == 1, "one size in `k`")
    return (*at_least(x, 1)[:-1], *k)


computes("TopK")(lambda x, k: np.argsort(-x, kind="stable")[..., : k[0]])


@defines("Scatter", kinds="if", indices=["indices"], traits=Trait.FOLLOWS)
def scatter_shape(x: Shape, indices: Shape, *, size: Sizes) -> Shape:
    """Zeros, with each value of `x` at its index along the last axis, whose new size is the one in `size`."""
    require(len(size) == 1 and len(x) == len(indices), "one size, and an index for each value")
    return (*at_least(x, 1)[:-1], *size)


@computes("Scatter")
def scatter(x: Array, indices: Array, *, size: Ints) -> Array:
    y = np.zeros((*x.shape[:-1], *size), x.dtype)
    np.put_along_axis(y, as_indices(indices, size[0], "an index"), x, -1)
    return y


@defines("NonZero", kinds="b", gives=INT)
def non_zero_shape(x: Shape) -> Shape:
    """The indices of the true values in a vector. Only a run can tell how many there are."""
    with_rank(x, 1)
    return (None,)


computes("NonZero")(np.flatnonzero)


@defines("Survivors", gives=BOOL, indices=["running"])
def survivors_shape(
    boxes: Shape, running: Shape, *, iou_threshold: float, most: int = 0, in_pixels: bool = True
) -> Shape:
    """Which of `boxes` (groups, k, 4), best first, stay after NMS among those that are `running` (groups, k).

    Each group keeps at most `most`, if that is above 0. Without `in_pixels`, corners are shares of the picture's size.
    """
    require(with_rank(boxes, 3)[2] == 4, "four corners for each box")
    return same_shape(running, boxes[:2], "`running`")


@computes("Survivors")
def surviving(boxes: Array, running: Array, *, iou_threshold: float, most: int, in_pixels: bool) -> Array:
    stays = np.zeros(running.shape, bool)
    for group, places in enumerate(map(np.flatnonzero, running)):
        stays[group, places[survivors(boxes[group, places], iou_threshold, most)]] = True
    return stays


@elementwise("AsInt32", kinds="if", discrete=["y"])
def as_int32(x: Array) -> Array:
    """Whole numbers, unchanged. An output of the model that this op gives is int32, and not float32."""
    return x


def applied(op_type: str, *inputs: Any, **attributes: Any) -> Any:
    """Like `call`, for an op whose result has another dtype than its first input."""
    if any(isinstance(x, Value) for x in inputs):
        return call(op_type, *inputs, **attributes)
    kernel = OPS[op_type].kernel
    assert kernel
    return kernel(*inputs, **attributes)


def counting(count: Any) -> Any:
    """`np.arange(count)`. It is an array unless the count is dynamic, so arithmetic on it adds no ops."""
    if isinstance(count, Size):
        return count.builder.add("Range", count=[count])
    check_room(count)
    return np.arange(count)


def check_room(elements: Any) -> None:
    """Call before computing a constant in memory."""
    if isinstance(elements, int) and elements > limits.FOLDED_ELEMENTS:
        message = f"a constant of {elements:,} values is past the limit of {limits.FOLDED_ELEMENTS:,}"
        raise LayerError(message, code="too-large", help="use a smaller input, or a dynamic size")


def least(limit: int, size: Any) -> Any:
    """The smaller, where a limit of 0 or less is none. The caller sees to it that a dynamic size reaches the limit."""
    return size if limit <= 0 else min(limit, size) if isinstance(size, int) else limit


def looked_up(table: Any, indices: Any, axis: int = 0) -> Any:
    """`np.take`, without its ops for negative indices."""
    return applied("GatherV2", table, indices, axis=axis)


def picked(x: Any, indices: Any) -> Any:
    """From each group of `x` (groups, n, ...), the items at that group's `indices` (groups, k)."""
    groups, count, *rest = x.shape
    return looked_up(x.reshape(-1, *rest), indices if groups == 1 else indices + counting(groups)[:, None] * count)


def first_true(mask: Any, most: Any) -> tuple[Any, Any]:
    """The places of the first `most` true values in each row of `mask`, and then 0. Also their number, as a column."""
    ranks = np.cumsum(mask, 1)
    slots = np.where(mask & (ranks < most + 1), ranks, 0)  # slot 0 takes all that is not wanted
    places = applied("Scatter", mask * counting(mask.shape[1]), slots, size=[most + 1])
    return places[:, 1:], np.minimum(ranks[:, -1:], most)


def marked(places: Any, size: Any) -> Any:
    """A mask with rows of that size, which is true at each row's `places`."""
    return applied("Scatter", np.ones_like(places, float), places, size=[size]) > 0
