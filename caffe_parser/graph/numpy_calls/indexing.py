"""Slices, and values picked by their indices."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from caffe_parser.graph.attributes import require
from caffe_parser.graph.numpy_calls.table import add, implements
from caffe_parser.graph.shape import END, axis_of, mismatch, replaced
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import Value


@implements("[]")
def subscript(x: Value, index: Any) -> Any:
    """Slices, numbers, None and `...`, or one list or array of indices among slices."""
    parts = spelled_out(index if isinstance(index, tuple) else [index], x.ndim)
    picks = [part for part in parts if part is not None and not isinstance(part, slice)]
    is_alone = len(picks) == 1 or all(isinstance(pick, int | np.integer | Size) for pick in picks)
    require(is_alone, "an array of indices goes only with slices: index in two steps, or use np.take_along_axis")

    y = _sliced(x, [part if isinstance(part, slice) else slice(None) for part in parts if part is not None])
    axis, new_axes = 0, list[int]()
    for part in parts:
        if part is None:
            new_axes.append(axis + len(new_axes))
        elif isinstance(part, slice):
            axis += 1
        else:
            before, y = y.ndim, take(y, part, axis)
            axis += y.ndim - before + 1
    return np.expand_dims(y, new_axes)


def spelled_out(index: Sequence[Any], rank: int) -> list[Any]:
    """The parts of an index, with a slice for each axis that it leaves out or that `...` stands for."""
    named = sum(part is not None and part is not ... for part in index)
    require(named <= rank, f"a value of {rank} axes takes no more indices than that")
    gap = next((place for place, part in enumerate(index) if part is ...), len(index))
    return [*index[:gap], *[slice(None)] * (rank - named), *index[gap + 1 :]]


def _sliced(x: Value, slices: list[slice]) -> Any:
    cuts = {axis: s for axis, s in enumerate(slices) if not (s.start is None and s.stop is None and s.step is None)}
    steps = [1 if part.step is None else operator.index(part.step) for part in cuts.values()]
    begins, ends = [], []
    for part, step in zip(cuts.values(), steps, strict=True):
        begins.append((0 if step > 0 else -1) if part.start is None else part.start)
        ends.append((END if step > 0 else -END) if part.stop is None else part.stop)
    return add("StridedSlice", x, axes=list(cuts), begins=begins, ends=ends, steps=steps) if cuts else x


def _from_the_front(indices: Any, size: Any) -> Any:
    """NumPy counts a negative index from the end, which not every target does."""
    if isinstance(indices, Size):
        indices = indices.value()
    elif not isinstance(indices, Value):
        indices = np.asarray(indices)
    require(indices.dtype.kind in "iu", "indices are whole numbers: use `astype(int)`, or np.where for truth values")
    if isinstance(indices, np.ndarray):
        if isinstance(size, int) and not ((-size <= indices) & (indices < size)).all():
            raise mismatch(f"an index lies outside an axis of size {size}")
        if (indices >= 0).all():
            return indices
    return indices + (indices < 0) * (size if isinstance(size, int) else size.value())


@implements(np.take)
def take(a: Any, indices: Any, axis: int | None = None) -> Any:
    a = np.ravel(a) if axis is None else a
    return add("GatherV2", a, _from_the_front(indices, a.shape[axis_of(a.shape, axis or 0)]), axis=axis or 0)


@implements(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: int) -> Any:
    """The two are broadcast together on every other axis."""
    builder, axis = (arr if isinstance(arr, Value) else indices).builder, axis_of(arr.shape, axis)
    arr, indices = builder.cast(arr, arr.dtype), builder.cast(_from_the_front(indices, arr.shape[axis]), int)
    require(arr.ndim == indices.ndim, "np.take_along_axis takes indices with as many axes as the array")
    both = tuple(theirs if ours == 1 else ours for ours, theirs in zip(arr.shape, indices.shape, strict=True))
    shapes: list[Any] = [replaced(both, axis, x.shape[axis]) for x in (arr, indices)]
    inputs = (
        x if x.shape == shape else np.broadcast_to(x, shape) for x, shape in zip((arr, indices), shapes, strict=True)
    )
    return add("GatherElements", *inputs, axis=axis)
