"""Resampling of (N, C, H, W)."""

from caffe_parser.graph import Ints, Shape, defines
from caffe_parser.graph.shape import linear, mismatch, with_rank


@defines("Interp", shape_only=("like",))
def interp(
    x: Shape, like: Shape | None, *, size: Ints = (), shrink: int = 1, zoom: int = 1, crop: Ints = (0, 0)
) -> Shape:
    """Bilinear, with aligned corners, after `crop` (begin, end) is cut from both axes.

    The size is that of `like`, or `size`, or `(e - 1) // shrink * zoom + 1` of the cropped size e.
    """
    kept = [linear(dim, plus=-sum(crop)) for dim in with_rank(x, 4)[2:]]
    if any(isinstance(dim, int) and dim < 1 for dim in kept):
        raise mismatch("the negative padding leaves nothing of the input")
    if like is not None:
        return (*x[:2], *with_rank(like, 4, "the second bottom")[2:])
    shrunk = [linear(dim, plus=shrink - 1, over=shrink) for dim in kept]
    return (*x[:2], *(size or [linear(dim, zoom, 1 - zoom) for dim in shrunk]))


@defines("Upsample")
def upsample(x: Shape, *, scale: float = 1.0, stride_h: int = 2, stride_w: int = 2) -> Shape:
    """Nearest neighbour. `scale` multiplies the values."""
    return (*with_rank(x, 4)[:2], linear(x[2], stride_h), linear(x[3], stride_w))
