"""Pooling over any number of spatial axes."""

from caffe_parser.graph import Ints, Shape, defines
from caffe_parser.graph.shape import linear, with_rank


@defines("PoolingND")
def pooling_nd(x: Shape, *, mode: int, window: Ints, stride: Ints, begins: Ints, ends: Ints) -> Shape:
    """`begins` and `ends` pad each spatial axis, and sizes round down. An average counts the padding."""
    axes = zip(with_rank(x, len(window) + 2)[2:], window, stride, begins, ends, strict=True)
    return (*x[:2], *(linear(size, plus=begin + end - k + s, over=s) for size, k, s, begin, end in axes))
