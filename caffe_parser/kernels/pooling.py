"""Pooling over (N, C, H, W), one axis at a time, and its inverse."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.indices import as_indices
from caffe_parser.kernels.registry import computes
from caffe_parser.ops.pooling import CEIL, MAX

_LOWEST = float(np.finfo(np.float32).min)  # Caffe's maximum of no values


@dataclass(frozen=True)
class _Windows:
    """The windows along one axis. `starts` is negative in the padding."""

    axis: int
    starts: Array
    width: int
    divisors: Array

    def taps(self, x: Array, outside: float) -> list[Array]:
        """For each place in the window, what every window holds there."""
        first, last = int(self.starts[0]), int(self.starts[-1])
        margins = [(0, 0)] * x.ndim
        margins[self.axis] = (-first, max(last + self.width - x.shape[self.axis], 0))
        padded = np.pad(x, margins, constant_values=outside) if any(margins[self.axis]) else x
        step = int(self.starts[1]) - first if len(self.starts) > 1 else 1
        before = (slice(None),) * self.axis
        return [padded[(*before, slice(tap, tap + last - first + 1, step))] for tap in range(self.width)]


def _windows(x: Array, window: Ints, stride: Ints, pad: Ints, ceil_mode: int) -> list[_Windows]:
    both = []
    for axis, k, s, p in zip((2, 3), window, stride, pad[::2], strict=True):
        size = x.shape[axis]
        count = (math.ceil if ceil_mode == CEIL else math.floor)((size + 2 * p - k) / s) + 1
        if any(pad) and (count - 1) * s >= size + p:
            count -= 1
        starts = np.arange(count) * s - p
        both.append(_Windows(axis, starts, k, np.minimum(starts + k, size + p) - starts))
    return both


@computes("Pooling")
def pooling(
    x: Array, *, mode: int, global_pooling: bool, window: Ints, stride: Ints, pad: Ints, ceil_mode: int
) -> Array:
    if global_pooling:
        return np.asarray((np.max if mode == MAX else np.mean)(x, axis=(2, 3), keepdims=True))
    rows, columns = _windows(x, window, stride, pad, ceil_mode)
    if mode == MAX:
        return reduce(np.maximum, columns.taps(reduce(np.maximum, rows.taps(x, _LOWEST)), _LOWEST))
    sums = reduce(np.add, columns.taps(reduce(np.add, rows.taps(x, 0)), 0))
    return sums / np.outer(rows.divisors, columns.divisors).astype(np.float32)


@computes("MaxPoolWithMask")
def max_pool_with_mask(x: Array, *, window: Ints, stride: Ints, pad: Ints, ceil_mode: int) -> list[Array]:
    """Along each row and then down, which finds the first maximum in row-major order."""
    mask: Array = np.arange(x.shape[2] * x.shape[3], dtype=np.int32).reshape(1, 1, *x.shape[2:])
    for windows in reversed(_windows(x, window, stride, pad, ceil_mode)):
        taps = zip(windows.taps(x, _LOWEST), windows.taps(mask, -1), strict=True)
        x, mask = np.array(_LOWEST, np.float32), np.array(-1, np.int32)
        for values, places in taps:
            x, mask = np.maximum(x, values), np.where(values > x, places, mask)
    return [x, mask]


@computes("Unpooling")
def unpooling(x: Array, mask: Array, *, size: Ints, scale: Ints, trim: Ints) -> Array:
    height, width = size or np.multiply(x.shape[2:], scale) - trim
    planes = np.arange(x.shape[0] * x.shape[1]).reshape(*x.shape[:2], 1, 1)
    places = planes * (height * width) + as_indices(mask, height * width, "an index in the mask")
    y = np.zeros(planes.size * height * width, np.float32)
    y[places.ravel()] = x.ravel()  # of a repeated index, NumPy too keeps the last
    return y.reshape(*x.shape[:2], height, width)


@computes("SpatialPyramid")
def spatial_pyramid(x: Array, *, pyramid_height: int, mode: int) -> Array:
    levels = []
    for bins in (2**level for level in range(pyramid_height)):
        window = tuple(math.ceil(size / bins) for size in x.shape[2:])
        top, left = ((k * bins - size + 1) // 2 for k, size in zip(window, x.shape[2:], strict=True))
        pad = (top, top, left, left)
        y = pooling(x, mode=mode, global_pooling=bins == 1, window=window, stride=window, pad=pad, ceil_mode=CEIL)
        levels.append(y.reshape(len(y), math.prod(y.shape[1:])))
    return np.concatenate(levels, 1)
