"""Convolutions over (N, C, spatial...). GE has the 2-D ones; the N-D ones lay their attributes out alike.

`pads` holds a (begin, end) pair per spatial axis. `strides` and `dilations` end with the spatial axes.
"""

import math

from caffe_parser.graph import Ints, Shape, defines
from caffe_parser.graph.shape import Dim, fixed, linear, same, with_rank


def _slide(sizes: Shape, kernel: Shape, strides: Ints, pads: Ints, dilations: Ints, *, up: bool = False) -> Shape:
    """The spatial sizes that a sliding window gives or, with `up`, must have had."""
    count, result = len(sizes), list[Dim]()
    for axis, size in enumerate(sizes):
        stride, padding = strides[axis - count], pads[2 * axis] + pads[2 * axis + 1]
        extent = dilations[axis - count] * (fixed(kernel[axis], "the kernel's size") - 1) + 1
        if up:
            result.append(linear(size, times=stride, plus=extent - padding - stride))
        else:
            result.append(linear(size, plus=padding - extent + stride, over=stride))
    return tuple(result)


@defines("Conv2D", "ConvND", cost=lambda y, x, filter, bias: math.prod(y) * math.prod(filter[1:]))
def convolution(
    x: Shape,
    filter: Shape,
    bias: Shape | None,
    *,
    strides: Ints,
    pads: Ints,
    dilations: Ints,
    groups: int = 1,
) -> Shape:
    """`filter` is (O, C / groups, kernel...)."""
    same(with_rank(x, len(filter))[1], linear(filter[1], groups), "the number of channels")
    return (x[0], filter[0], *_slide(x[2:], filter[2:], strides, pads, dilations))


@defines("Deconvolution", "DeconvolutionND", cost=lambda y, x, filter, bias: math.prod(x) * math.prod(filter[1:]))
def deconvolution(
    x: Shape,
    filter: Shape,
    bias: Shape | None,
    *,
    strides: Ints,
    pads: Ints,
    dilations: Ints,
    groups: int = 1,
) -> Shape:
    """`filter` is (C, O / groups, kernel...)."""
    same(with_rank(x, len(filter))[1], filter[0], "the number of channels")
    return (x[0], linear(filter[1], groups), *_slide(x[2:], filter[2:], strides, pads, dilations, up=True))


@defines("Im2col")
def im2col(x: Shape, *, kernel: Ints, strides: Ints, pads: Ints, dilations: Ints) -> Shape:
    """Each window's values as channels: input channel outer, place in the window inner."""
    sizes = _slide(with_rank(x, len(kernel) + 2)[2:], kernel, strides, pads, dilations)
    return (x[0], fixed(x[1], "the number of channels") * math.prod(kernel), *sizes)
