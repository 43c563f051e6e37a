"""Constant values that are read, or computed, a block at a time."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
DType = np.dtype[Any]

FLOAT, HALF, INT, BOOL = (np.dtype(name) for name in ("float32", "float16", "int64", "bool"))

BLOCK = 1 << 18  # elements: few enough to stay in the processor's cache from read to write


class Tensor:
    """`read(start, stop)` gives that range of the flattened values.

    Any thread may call it. It gives a new array, or a view of values that are kept, which nobody may write into.
    """

    def __init__(self, shape: tuple[int, ...], dtype: DType, read: Callable[[int, int], Array]) -> None:
        self.shape, self.dtype, self.read = shape, dtype, read
        self.size = math.prod(shape)

    @classmethod
    def of(cls, values: ArrayLike, dtype: DTypeLike = np.float32) -> Tensor:
        array = np.asarray(values, dtype)
        flat = array.reshape(-1)
        return cls(array.shape, array.dtype, lambda start, stop: flat[start:stop])

    @classmethod
    def full(cls, shape: tuple[int, ...], value: float) -> Tensor:
        return cls(shape, np.dtype(np.float32), lambda start, stop: np.full(stop - start, value, np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Tensor]) -> Tensor:
        """The parts' values, one after another, as a flat tensor."""
        if len(parts) == 1:
            return parts[0].reshaped((parts[0].size,))
        starts = [0, *accumulate(part.size for part in parts)]

        def read(start: int, stop: int) -> Array:
            pieces, index = [], bisect_right(starts, start) - 1
            while start < stop:
                end = min(stop, starts[index + 1])
                pieces.append(parts[index].read(start - starts[index], end - starts[index]))
                start, index = end, index + 1
            return np.concatenate(pieces)

        return cls((starts[-1],), parts[0].dtype, read)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def blocks(self) -> Iterator[Array]:
        """The flattened values, a block at a time."""
        return (block.numpy() for block in self.in_blocks())

    def in_blocks(self) -> list[Tensor]:
        """The same blocks, not yet read."""
        return [self.part(start, min(BLOCK, self.size - start)) for start in range(0, self.size, BLOCK)]

    def numpy(self) -> Array:
        """All the values, in memory."""
        return (self.read(0, self.size) if self.size else np.empty(0, self.dtype)).reshape(self.shape)

    def reshaped(self, shape: tuple[int, ...]) -> Tensor:
        if math.prod(shape) != self.size:
            raise ValueError(f"cannot view {self.shape} as {shape}")
        return self if shape == self.shape else Tensor(shape, self.dtype, self.read)

    def part(self, first: int, count: int) -> Tensor:
        """`count` of the flattened values, from `first` on."""
        return Tensor((count,), self.dtype, lambda start, stop: self.read(first + start, first + stop))

    def astype(self, dtype: DTypeLike) -> Tensor:
        if self.dtype == dtype:
            return self
        return Tensor(self.shape, np.dtype(dtype), lambda start, stop: self.read(start, stop).astype(dtype))

    def scaled(self, factors: Array, run: int) -> Tensor:
        """Each `run` values in a row multiplied by the next of `factors`, which repeat when they run out."""
        factors = factors.astype(self.dtype).reshape(-1)

        def read(start: int, stop: int) -> Array:
            values = self.read(start, stop)
            values = values if values.base is None else values.copy()  # a new array is scaled in place
            row_factors = factors.take(np.arange(start // run, -(-stop // run)) % factors.size)
            # A block may begin and end in the middle of a run.
            head = min(-start % run, values.size)
            end = values.size - (values.size - head) % run
            if head:
                values[:head] *= row_factors[0]
            rows = values[head:end].reshape(-1, run)
            rows *= row_factors[int(head > 0) :][: len(rows), None]
            if end < values.size:
                values[end:] *= row_factors[-1]
            return values

        return Tensor(self.shape, self.dtype, read)
