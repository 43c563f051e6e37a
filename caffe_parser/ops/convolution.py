"""Convolutions over (N, C, spatial...). GE has the 2-D ones; the N-D ones lay their attributes out alike.

`pads` holds a (begin, end) pair per spatial axis. `strides` and `dilations` end with the spatial axes.
The kernels work as Caffe does: windows laid out as columns, and a matrix product.
"""

import itertools
import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from caffe_parser.graph import Array, Dim, Node, Shape, Tensor, Trait
from caffe_parser.graph.attributes import Count, Counts, Ints, Offsets, require
from caffe_parser.graph.shape import fixed, linear, same, same_shape, with_rank
from caffe_parser.ops.arithmetic import along
from caffe_parser.ops.built_in import call, composes, computes, defines

_COLUMN_ELEMENTS = 1 << 22  # laid out at a time
_ALL = slice(None)


def _slide(sizes: Shape, kernel: Shape, strides: Ints, pads: Ints, dilations: Ints, *, up: bool = False) -> Shape:
    """The spatial sizes that a sliding window gives or, with `up`, must have had."""
    count, result = len(sizes), list[Dim]()
    require(count and len(pads) == 2 * count, "a spatial axis, and two pads for each")
    for steps in (strides, dilations):
        require(len(steps) >= count and set(steps[:-count]) <= {1}, "a stride and a dilation for each spatial axis")
    for axis, size in enumerate(sizes):
        stride, padding = strides[axis - count], pads[2 * axis] + pads[2 * axis + 1]
        extent = dilations[axis - count] * (fixed(kernel[axis], "the kernel's size") - 1) + 1
        if up:
            result.append(linear(size, times=stride, plus=extent - padding - stride))
        else:
            result.append(linear(size, plus=padding - extent + stride, over=stride))
    return tuple(result)


def windows_of(x: Array, kernel: Ints, strides: Ints, pads: Ints, dilations: Ints) -> Array:
    """A view of (N, C, place in the window..., place of the window...)."""
    rank = len(kernel)
    strides, dilations = strides[-rank:], dilations[-rank:]
    if any(pads):
        x = np.pad(x, [(0, 0), (0, 0), *zip(pads[::2], pads[1::2], strict=True)])
    extents = [dilation * (size - 1) + 1 for size, dilation in zip(kernel, dilations, strict=True)]
    view = sliding_window_view(x, extents, tuple(range(2, 2 + rank)))
    view = view[tuple(slice(None, None, step) for step in (1, 1, *strides, *dilations))]
    return np.moveaxis(view, range(-rank, 0), range(2, 2 + rank))


def _cells(node: Node, axis: int) -> tuple[float, float]:
    """A window's result lies at its centre."""
    strides, pads, dilations = (node.attrs[name] for name in ("strides", "pads", "dilations"))
    kernel = fixed(node.operands[1].shape[axis - 2], "the kernel's size")
    return strides[axis - 2], dilations[axis - 2] * (kernel - 1) / 2 - pads[2 * axis]


def _outputs(channels: Dim, groups: int, bias: Shape | None, divided: Dim) -> Dim:
    require(isinstance(divided, int) and divided % groups == 0, "groups that divide the filter's first axis")
    return channels if bias is None else same_shape(bias, (channels,), "the bias")[0]


@defines(
    "Conv2D",
    "ConvND",
    traits=lambda pads, **_: Trait.HALF | (Trait.ANY_SIZE if pads[::2] == pads[1::2] else Trait.NONE),
    cost=lambda y, x, filter, bias: math.prod(y) * math.prod(filter[1:]),
    cells=_cells,
    scaled_weights=lambda node, gain: (filter := node.operands[1].constant).scaled(gain, filter.size // len(gain)),
)
def convolution_shape(
    x: Shape, filter: Shape, bias: Shape | None, *, strides: Counts, pads: Offsets, dilations: Counts, groups: Count = 1
) -> Shape:
    """`filter` is (O, C / groups, kernel...)."""
    same(with_rank(x, len(filter))[1], linear(filter[1], groups), "the number of channels")
    return (x[0], _outputs(filter[0], groups, bias, filter[0]), *_slide(x[2:], filter[2:], strides, pads, dilations))


@computes("Conv2D", "ConvND")
def convolution(
    x: Array, filter: Array, bias: Array | None, *, strides: Ints, pads: Ints, dilations: Ints, groups: int
) -> Array:
    windows = windows_of(x, filter.shape[2:], strides, pads, dilations)
    height, *rest = windows.shape[x.ndim :]
    matrices = filter.reshape(groups, len(filter) // groups, -1)
    depth, width = matrices.shape[2], math.prod(rest)
    y = np.empty((len(x), *matrices.shape[:2], height * width), np.float32)
    rows = max(_COLUMN_ELEMENTS // (groups * depth * width), 1)
    items = max(rows // height, 1)
    for item, row in itertools.product(range(0, len(x), items), range(0, height, rows)):
        slab = windows[(slice(item, item + items), *[_ALL] * (x.ndim - 1), slice(row, row + rows))]
        columns = np.ascontiguousarray(slab).reshape(len(slab), groups, depth, -1)
        np.matmul(matrices, columns, out=y[item : item + items, ..., row * width : (row + rows) * width])
    return _biased(y.reshape(len(x), len(filter), height, *rest), bias)


def _scaled_deconvolution(node: Node, gain: Array) -> Tensor:
    filter, groups = node.operands[1].constant, node.attrs["groups"]
    assert filter
    return filter.scaled(gain.reshape(groups, -1).repeat(filter.shape[0] // groups, 0), math.prod(filter.shape[2:]))


def _deconvolution_cells(node: Node, axis: int) -> tuple[Any, Any]:
    from fractions import Fraction  # few nets get here

    stride, shift = map(Fraction, _cells(node, axis))
    return 1 / stride, -shift / stride


@defines(
    "Deconvolution",
    "DeconvolutionND",
    traits=Trait.HALF | Trait.ANY_SIZE,
    cost=lambda y, x, filter, bias: math.prod(x) * math.prod(filter[1:]),
    cells=_deconvolution_cells,
    scaled_weights=_scaled_deconvolution,
)
def deconvolution_shape(
    x: Shape, filter: Shape, bias: Shape | None, *, strides: Counts, pads: Offsets, dilations: Counts, groups: Count = 1
) -> Shape:
    """`filter` is (C, O / groups, kernel...)."""
    same(with_rank(x, len(filter))[1], filter[0], "the number of channels")
    channels = _outputs(linear(filter[1], groups), groups, bias, filter[0])
    return (x[0], channels, *_slide(x[2:], filter[2:], strides, pads, dilations, up=True))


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


@defines("Im2col", traits=Trait.FOLLOWS)
def im2col_shape(x: Shape, *, kernel: Counts, strides: Counts, pads: Offsets, dilations: Counts) -> Shape:
    """Each window's values as channels: input channel outer, place in the window inner."""
    sizes = _slide(with_rank(x, len(kernel) + 2)[2:], kernel, strides, pads, dilations)
    return (x[0], fixed(x[1], "the number of channels") * math.prod(kernel), *sizes)


@composes("Im2col")
def im2col(x: Array, *, kernel: Ints, **window: Ints) -> Any:
    """A convolution of each channel alone, whose filters each pick one place in the window."""
    picks = np.tile(np.eye(math.prod(kernel), dtype=np.float32), (x.shape[1], 1)).reshape(-1, 1, *kernel)
    return call("ConvND", x, picks, groups=x.shape[1], **window)
