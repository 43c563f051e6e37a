"""Convolutions as Caffe computes them: windows laid out as columns, and a matrix product."""

import math
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.arithmetic import along
from caffe_parser.kernels.registry import computes

_COLUMN_ELEMENTS = 1 << 22  # laid out at a time
_ALL = slice(None)


def _windows(x: Array, kernel: Ints, strides: Ints, pads: Ints, dilations: Ints) -> Array:
    """A view of (N, C, place in the window..., place of the window...)."""
    rank = len(kernel)
    strides, dilations = strides[-rank:], dilations[-rank:]
    if any(pads):
        x = np.pad(x, [(0, 0), (0, 0), *zip(pads[::2], pads[1::2], strict=True)])
    extents = [dilation * (size - 1) + 1 for size, dilation in zip(kernel, dilations, strict=True)]
    view = sliding_window_view(x, extents, tuple(range(2, 2 + rank)))
    view = view[tuple(slice(None, None, step) for step in (1, 1, *strides, *dilations))]
    return np.moveaxis(view, range(-rank, 0), range(2, 2 + rank))


@computes("Im2col")
def im2col(x: Array, *, kernel: Ints, strides: Ints, pads: Ints, dilations: Ints) -> Array:
    windows = _windows(x, kernel, strides, pads, dilations)
    return windows.reshape(len(x), x.shape[1] * math.prod(kernel), *windows.shape[x.ndim :])


@computes("Conv2D", "ConvND")
def convolution(
    x: Array, filter: Array, bias: Array | None, *, strides: Ints, pads: Ints, dilations: Ints, groups: int
) -> Array:
    windows = _windows(x, filter.shape[2:], strides, pads, dilations)
    height, *rest = windows.shape[x.ndim :]
    matrices = filter.reshape(groups, len(filter) // groups, -1)
    depth, width = matrices.shape[2], math.prod(rest)
    y = np.empty((len(x), *matrices.shape[:2], height * width), np.float32)
    rows = max(_COLUMN_ELEMENTS // (groups * depth * width), 1)
    items = max(rows // height, 1)
    for item, row in product(range(0, len(x), items), range(0, height, rows)):
        slab = windows[(slice(item, item + items), *[_ALL] * (x.ndim - 1), slice(row, row + rows))]
        columns = np.ascontiguousarray(slab).reshape(len(slab), groups, depth, -1)
        np.matmul(matrices, columns, out=y[item : item + items, ..., row * width : (row + rows) * width])
    return _biased(y.reshape(len(x), len(filter), height, *rest), bias)


@computes("Deconvolution", "DeconvolutionND")
def deconvolution(
    x: Array, filter: Array, bias: Array | None, *, strides: Ints, pads: Ints, dilations: Ints, groups: int
) -> Array:
    """Each place in the kernel adds a strided copy of the input, its channels mixed, to the output."""
    sizes, kernel = x.shape[2:], filter.shape[2:]
    steps, gaps = np.array(strides[-len(sizes) :]), np.array(dilations[-len(sizes) :])
    reach = steps * (np.array(sizes) - 1) + 1
    channels = groups * filter.shape[1]
    y = np.zeros((len(x), channels, *(reach + gaps * (np.array(kernel) - 1))), np.float32)
    grouped = x.reshape(len(x), groups, len(filter) // groups, math.prod(sizes))
    for place in np.ndindex(kernel):
        matrices = np.ascontiguousarray(filter[(..., *place)]).reshape(groups, -1, filter.shape[1]).swapaxes(1, 2)
        mixed = matrices * grouped if len(filter) == groups else matrices @ grouped
        first = gaps * place
        y[(_ALL, _ALL, *map(slice, first, first + reach, steps))] += mixed.reshape(len(x), channels, *sizes)
    kept = map(slice, pads[::2], np.subtract(y.shape[2:], pads[1::2]))
    return _biased(y[(_ALL, _ALL, *kept)], bias)


def _biased(y: Array, bias: Array | None) -> Array:
    if bias is not None:
        y += along(y, bias, 1)
    return y
