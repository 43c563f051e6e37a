"""Resampling of (N, C, H, W)."""

import numpy as np

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.arithmetic import along
from caffe_parser.kernels.registry import computes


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


@computes("Upsample")
def upsample(x: Array, *, scale: float, stride_h: int, stride_w: int) -> Array:
    return (scale * x).repeat(stride_w, 3).repeat(stride_h, 2)
