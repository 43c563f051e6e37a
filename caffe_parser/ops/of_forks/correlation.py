"""The comparison of two maps at many displacements, for optical flow and stereo."""

import itertools
import math
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape
from caffe_parser.graph.attributes import Count, Ints, Offsets, Pair, require
from caffe_parser.graph.shape import linear, same_shape, with_rank
from caffe_parser.ops.built_in import call
from caffe_parser.ops.of_forks import FORK_OPS, composes, defines


@defines("CostVolume", cost=lambda y, x1, x2: math.prod(y) * x1[1])
def cost_volume_shape(
    x1: Shape,
    x2: Shape,
    *,
    first: Ints,
    count: Pair,
    step: Count = 1,
    margin: Ints = (0, 0),
    kernel: Count = 1,
    stride: Count = 1,
    subtract: bool = False,
) -> Shape:
    """For each displacement d, the mean over the channels and a window of `x1[p] * x2[p + d]`, or of their distance.

    Along y and then x, there are `count` displacements, `step` apart from `first` on. The windows keep `margin` away
    from the edges, and a negative margin reaches past them. Outside the maps lie zeros.
    """
    require(len(first) == len(margin) == 2, "a value for y and one for x in `first` and `margin`")
    x = same_shape(x2, with_rank(x1, 4), "the second bottom")
    sizes = (
        linear(size, plus=stride - kernel - 2 * edge, over=stride) for size, edge in zip(x[2:], margin, strict=True)
    )
    return (x[0], math.prod(count), *sizes)


def _padded(x: Array, widths: list[Offsets]) -> Any:
    return np.pad(x, [(0, 0), (0, 0), *((max(begin, 0), max(end, 0)) for begin, end in widths)])


def _cut(x: Array, widths: list[Offsets], stride: int) -> Any:
    if stride == 1 and not any(map(any, widths)):
        return x
    return x[(..., *(slice(begin, -end or None, stride) for begin, end in widths))]


@composes("CostVolume")
def cost_volume(
    x1: Array, x2: Array, *, first: Ints, count: Ints, step: int, margin: Ints, kernel: int, stride: int, subtract: bool
) -> Any:
    """One displacement at a time, so that no tensor is larger than an input or the output."""
    shifts = [range(start, start + number * step, step) for start, number in zip(first, count, strict=True)]
    room = [(max(-each[0] - edge, 0), max(each[-1] - edge, 0)) for each, edge in zip(shifts, margin, strict=True)]
    early = stride if kernel == 1 else 1  # with no window to average, the pixels between the strides are not needed
    x1 = _cut(_padded(x1, [(-edge, -edge) for edge in margin]), [(max(edge, 0),) * 2 for edge in margin], early)
    x2, planes = _padded(x2, list(room)), []
    for shift in itertools.product(*shifts):
        axes = zip(room, margin, shift, strict=True)
        moved = _cut(x2, [(begin + edge + d, end + edge - d) for (begin, end), edge, d in axes], early)
        planes.append((abs(x1 - moved) if subtract else x1 * moved).mean(1, keepdims=True))
    y = np.concatenate(planes, 1)
    if kernel == 1:
        return y
    return call("Pooling", y, mode="ave", window=(kernel, kernel), stride=(stride, stride), ceil_mode="floor")


COST_VOLUME = FORK_OPS["CostVolume"]
