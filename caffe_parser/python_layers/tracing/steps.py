"""The record of what a layer computes.

Each number that depends on the data has a mark: which step made it, and where it lies in that step's result. Code that
only moves numbers moves their marks, and records nothing.
"""

import hashlib
import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.python_layers.messages import Line
from caffe_parser.python_layers.tracing.refusals import refuse, user_line

MOST_STEPS = 500_000

PLACE_BITS = 32  # a mark's low bits are the place, and its high bits the step. A known number has the mark 0
PLACE = (1 << PLACE_BITS) - 1

_SMALL = 256  # numbers, below which it does not pay to store marks as strides


class Snapshot:
    """An array as it was when a step read it: its marks, and the numbers of those elements that have none."""

    def __init__(self, real: Any, marks: Any) -> None:
        self.shape, self.dtype = real.shape, real.dtype
        self._strides = None if marks is None or marks.size < _SMALL else _strides_of(marks)
        self._marks = None if marks is None else np.array(marks if self._strides is None else marks.flat[0])
        is_all_marked = marks is not None and (self._strides is not None or np.count_nonzero(marks) == marks.size)
        self.known: Any = None if is_all_marked else np.array(real)
        if self.known is not None and marks is not None:
            self.known[marks != 0] = 0

    @property
    def marks(self) -> Any:
        if self._marks is None:
            return np.broadcast_to(np.int64(0), self.shape)
        return self._marks if self._strides is None else _spread(self._marks, self.shape, self._strides)

    @cached_property
    def sources(self) -> set[int]:
        """The numbers of the steps that it comes from."""
        if self._marks is None:
            return set()
        steps = self._marks.ravel() >> PLACE_BITS
        return set((steps if steps.size < _SMALL else np.unique(steps)).tolist()) - {0}

    def key(self) -> tuple[Any, ...]:
        """Equal for snapshots that hold the same."""
        return self.shape, self.dtype, self._strides, _digest(self._marks), _digest(self.known)


@dataclass(eq=False)
class Step:
    """A call of `function`, with snapshots in place of arrays. One with no function stands for a bottom."""

    number: int
    function: Any
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    lines: list[Line]

    @property
    def snapshots(self) -> list[Snapshot]:
        return [x for x in (*self.arguments, *self.options.values()) if isinstance(x, Snapshot)]

    def marks(self) -> Array:
        """Of its result."""
        first = self.number << PLACE_BITS
        return np.arange(first, first + math.prod(self.shape), dtype=np.int64).reshape(self.shape)


class Record:
    """The steps of the layer that is being traced. Their numbers are never used again, so an old mark shows."""

    def __init__(self) -> None:
        self.steps: dict[int, Step] = {}
        self._by_call: dict[Any, Step] = {}
        self._numbers = itertools.count(1)

    def clear(self) -> None:
        """Before each layer."""
        self.steps, self._by_call = {}, {}

    def add(self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any], result: Any) -> Step:
        """A call that is made again gives the same step. One with no arguments is always new."""
        key = function, result.dtype, *map(_key, arguments), *((name, _key(x)) for name, x in options.items())
        if not arguments or key not in self._by_call:
            if len(self.steps) == MOST_STEPS:
                help = "compute on whole arrays in place of single numbers, or use a smaller input"
                refuse(f"the layer is past the limit of {MOST_STEPS:,} calls that compute", help, "too-large")
            step = Step(next(self._numbers), function, arguments, options, result.shape, result.dtype, user_line())
            self.steps[step.number] = self._by_call[key] = step
        return self._by_call[key]


RECORD = Record()


def _key(argument: Any) -> Any:
    return argument.key() if isinstance(argument, Snapshot) else repr(argument)


def _digest(array: Array | None) -> bytes | None:
    if array is None:
        return None
    return array.tobytes() if array.size < _SMALL else hashlib.sha256(np.ascontiguousarray(array).data).digest()


def _strides_of(marks: Array) -> tuple[int, ...] | None:
    """How the marks grow along each axis, if they all come from one step and grow evenly."""
    first = marks.flat[0]
    neighbours = np.eye(marks.ndim, dtype=int) * (np.array(marks.shape) > 1)
    strides = tuple(int(marks[tuple(place)] - first) for place in neighbours)
    is_one_step = first and all(abs(stride) < 1 << (PLACE_BITS - 1) for stride in strides)
    return strides if is_one_step and np.array_equal(marks, _spread(first, marks.shape, strides)) else None


def _spread(first: Any, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    for size, stride in zip(shape, strides, strict=True):
        first = first[..., None] + np.arange(size if stride else 1, dtype=np.int64) * stride
    return np.broadcast_to(first, shape)
