"""Caffe keeps indices in blobs of floats."""

from collections.abc import Callable
from typing import Any

import numpy as np

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Array


def as_indices(values: Array, count: int, what: str) -> Array:
    """The values, truncated. NumPy would read a negative one from the end, where Caffe aborts."""
    outside = ~((values > -1) & (values < count))
    if outside.any():
        message = f"{what} is {values[outside].flat[0]:g}, which is outside 0 to {count - 1}"
        raise LayerError(message, code="bad-input", help="give inputs that keep it in that range")
    return values.astype(np.intp)


def rows_of(port: str) -> Callable[..., Any]:
    """Seeded indices into the input at `port`, along the op's `axis` or else the first."""
    return lambda rng, attrs, shapes, shape: rng.integers(shapes[port][attrs.get("axis", 0)], size=shape)
