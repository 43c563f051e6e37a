"""Pooling over any number of spatial axes."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.registry import computes
from caffe_parser.ops.pooling import MAX


@computes("PoolingND")
def pooling_nd(x: Array, *, mode: int, window: Ints, stride: Ints, begins: Ints, ends: Ints) -> Array:
    """An axis at a time, which gives the same maxima and means."""
    x = np.pad(x, [(0, 0), (0, 0), *zip(begins, ends, strict=True)], constant_values=-np.inf if mode == MAX else 0)
    for axis, (size, step) in enumerate(zip(window, stride, strict=True), 2):
        windows = sliding_window_view(x, size, axis)[(slice(None),) * axis + (slice(None, None, step),)]
        x = windows.max(-1) if mode == MAX else windows.mean(-1)
    return x
