"""Resampling of (N, C, H, W)."""

import numpy as np

from caffe_parser.graph import Array, Shape, Trait
from caffe_parser.graph.attributes import Count, Ints, Offsets, require
from caffe_parser.graph.shape import linear, mismatch, with_rank
from caffe_parser.ops.arithmetic import along
from caffe_parser.ops.built_in import computes, defines
from caffe_parser.ops.layout import keeps_known_shape


@defines(
    "Interp",
    traits=Trait.FOLLOWS | Trait.KEEPS_GAIN,
    shape_only=["like"],
    is_identity=lambda node: keeps_known_shape(node) and not any(node.attrs["crop"]),
)
def interp_shape(
    x: Shape, like: Shape | None, *, size: Ints = (), shrink: Count = 1, zoom: Count = 1, crop: Offsets = (0, 0)
) -> Shape:
    """Bilinear, with aligned corners, after `crop` (begin, end) is cut from both axes.

    The size is that of `like`, or `size`, or `(e - 1) // shrink * zoom + 1` of the cropped size e.
    """
    require(len(size) in (0, 2) and len(crop) == 2, "two values in `size`, if any, and in `crop`")
    kept = [linear(dim, plus=-sum(crop)) for dim in with_rank(x, 4)[2:]]
    if any(isinstance(dim, int) and dim < 1 for dim in kept):
        raise mismatch("the negative padding leaves nothing of the input")
    if like is not None:
        return (*x[:2], *with_rank(like, 4, "the second bottom")[2:])
    shrunk = [linear(dim, plus=shrink - 1, over=shrink) for dim in kept]
    return (*x[:2], *(size or [linear(dim, zoom, 1 - zoom) for dim in shrunk]))


def _stretched(x: Array, axis: int, size: int) -> Array:
    last = x.shape[axis] - 1
    sources = np.float32(last / (size - 1) if size > 1 else 0) * np.arange(size, dtype=np.float32)
    before = sources.astype(np.intp)
    share = along(x, sources - np.floor(sources), axis)
    return np.asarray(x.take(before, axis) * (1 - share) + x.take(np.minimum(before + 1, last), axis) * share)


@computes("Interp")
def interp(x: Array, like: Array | None, *, size: Ints, shrink: int, zoom: int, crop: Ints) -> Array:
    x = x[:, :, crop[0] : x.shape[2] - crop[1], crop[0] : x.shape[3] - crop[1]]
    scaled = [(extent - 1) // shrink * zoom + 1 for extent in x.shape[2:]]
    height, width = (size or scaled) if like is None else like.shape[2:]
    return _stretched(_stretched(x, 3, width), 2, height)


def _upsample_traits(*, scale: float, **_: int) -> Trait:
    return Trait.FOLLOWS | Trait.ANY_SIZE | Trait.KEEPS_GAIN | (Trait.PICKS if scale == 1 else Trait.NONE)


@defines("Upsample", traits=_upsample_traits)
def upsample_shape(x: Shape, *, scale: float = 1.0, stride_h: Count = 2, stride_w: Count = 2) -> Shape:
    """Nearest neighbour. `scale` multiplies the values."""
    return (*with_rank(x, 4)[:2], linear(x[2], stride_h), linear(x[3], stride_w))


@computes("Upsample")
def upsample(x: Array, *, scale: float, stride_h: int, stride_w: int) -> Array:
    return (scale * x).repeat(stride_w, 3).repeat(stride_h, 2)
