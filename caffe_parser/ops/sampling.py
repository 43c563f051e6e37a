"""Bilinear samples of a map, at points that the net computes. They are in NumPy's words, for values and arrays."""

from functools import reduce
from typing import Any

import numpy as np

from caffe_parser.ops.selection import looked_up

Taps = list[tuple[Any, Any]]  # along one axis: pixels, each with its share


def neighbours(points: Any, size: Any) -> Taps:
    """The two pixels around each point. One that lies outside the map has no share."""
    before = np.floor(points)
    both = (before, before + 1 - points), (before + 1, points - before)
    return [(np.clip(at, 0, size - 1).astype(np.int64), share * ((at > -1) & (at < size))) for at, share in both]


def blended(x: Any, images: Any, rows: Taps, columns: Taps) -> Any:
    """Samples (M, C, h, w) of `x` (N, C, H, W). The other arguments broadcast to (M, 1, h, w)."""
    _, channels, height, width = x.shape
    table = x.transpose(0, 2, 3, 1).reshape(-1, channels)
    terms = (
        looked_up(table, ((images * height + row) * width + column)[:, 0]) * (down * across)[:, 0, :, :, None]
        for row, down in rows
        for column, across in columns
    )
    return reduce(np.add, terms).transpose(0, 3, 1, 2)


def rounded(x: Any) -> Any:
    """C's rounding: halves go away from zero."""
    return np.sign(x) * np.floor(abs(x) + np.float32(0.5))
