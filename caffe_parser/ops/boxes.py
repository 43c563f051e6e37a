"""Ranking and suppressing boxes, which are rows of (xmin, ymin, xmax, ymax)."""

from typing import Any

import numpy as np

from caffe_parser.graph import Array


def best_first(scores: Array, most: int) -> Array:
    """The indices of the `most` best scores, or of all if that is not positive. The lower index wins a tie."""
    return np.argsort(-scores, kind="stable")[: most if most > 0 else None]


def survivors(boxes: Array, threshold: float, most: int, *, pixel: int = 0, eta: float = 1.0) -> Array:
    """Greedy NMS over ranked boxes: the indices of those that overlap no kept one by more than `threshold`.

    `pixel` is added to every side. After each kept box, a threshold above 0.5 is multiplied by `eta`.
    """
    left, top, right, bottom = np.ascontiguousarray(boxes.T)
    areas = (right - left + pixel) * (bottom - top + pixel)
    overlaps = np.zeros(len(boxes), np.float32)  # each box's largest with a kept one
    limit, kept, start = np.float32(threshold), list[int](), 0
    while (most <= 0 or len(kept) < most) and (free := overlaps[start:] <= limit).any():
        best = start + int(free.argmax())
        kept.append(best)
        start = best + 1
        width = np.minimum(right[start:], right[best]) - np.maximum(left[start:], left[best]) + pixel
        height = np.minimum(bottom[start:], bottom[best]) - np.maximum(top[start:], top[best]) + pixel
        shared = width * height
        ratios = np.where((width > 0) & (height > 0), shared / (areas[start:] + areas[best] - shared), 0)
        np.maximum(overlaps[start:], ratios, out=overlaps[start:])
        if limit > 0.5:
            limit *= np.float32(eta)
    return np.array(kept, np.intp)


def random_corners(rng: Any, count: int, width: float, height: float) -> Array:
    """Seeded boxes within a picture of that size."""
    starts = rng.uniform(0, 0.6, (count, 2))
    return np.asarray(np.hstack([starts, starts + rng.uniform(0.1, 0.4, (count, 2))]) * (width, height, width, height))
