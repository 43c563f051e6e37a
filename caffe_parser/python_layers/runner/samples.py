"""Inputs and sizes to try a layer on."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape
from caffe_parser.python_layers.messages import Request

Inputs = Mapping[str, Array]

# Each sample's least and greatest number, and whether its numbers are whole, as labels are and as ties need.
SAMPLES = ((0.01, 0.99, False), (-128, 255, False), (-2, 2, False), (0, 3, True), (-3000, 3000, False), (0, 0, True))


def shape_of(given: Shape | Array) -> Shape:
    """Of one of a request's inputs."""
    return given.shape if isinstance(given, np.ndarray) else given


def sample(request: Request, index: int = 0) -> Inputs:
    """Seeded numbers for the bottoms of a request with static sizes."""
    (low, high, is_whole), rng = SAMPLES[index], np.random.default_rng(index)

    def values(shape: Any) -> Array:
        numbers = low + (high - low) * rng.random(shape, np.float32)
        return np.asarray(np.floor(numbers) if is_whole else numbers)

    return {name: x if isinstance(x, np.ndarray) else values(x) for name, x in request.inputs.items()}


def at_some_sizes(request: Request) -> Iterator[Request]:
    """The request with numbers for its dynamic sizes, in several ways, since the code may not take every size."""
    dynamic = {_key(x, axis): None for x in map(shape_of, request.inputs.values()) for axis in range(len(x))}
    keys = [key for key in dynamic if not isinstance(key, int)]
    for first, step in ((4, 4), (3, 2), (8, 0), (5, 0), (12, 12), (32, 0), (1, 0)):
        sizes = {key: first + step * index for index, key in enumerate(keys)}
        inputs = {
            name: x if isinstance(x, np.ndarray) else tuple(sizes.get(_key(x, n), x[n]) for n in range(len(x)))
            for name, x in request.inputs.items()
        }
        yield request._replace(inputs=inputs)


def _key(shape: Shape, axis: int) -> object:
    """Sizes with no name are taken to be alike if they lie on the same axis."""
    return ("axis", axis) if shape[axis] is None else shape[axis]
