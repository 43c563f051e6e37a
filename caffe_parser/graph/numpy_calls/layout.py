"""New shapes and new places for the same values, and values made from a shape."""

import math
import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from caffe_parser.graph.attributes import require
from caffe_parser.graph.formula import Formula
from caffe_parser.graph.numpy_calls.table import add, axes_of, implements, sequence
from caffe_parser.graph.shape import axis_of, mismatch, replaced, static
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import Value

implements(np.shape)(lambda a: a.shape)
implements(np.ndim)(lambda a: a.ndim)
implements(np.copy)(lambda a: a)


def _is_size_of(size: Any, x: Value, axis: int) -> bool:
    """Whether a dynamic size is known to be that of an axis of `x`."""
    is_named_alike = isinstance(size, Size) and size.name is not None and (size.name,) == x.edge.shape[axis : axis + 1]
    return is_named_alike or (isinstance(size, Size) and size.formula == Formula(x.edge, axis))


@implements(np.reshape)
def reshape(a: Value, shape: Any) -> Any:
    """Caffe's Reshape serves where each dynamic size keeps its axis. It costs nothing to run."""
    sizes = [size if isinstance(size, Size) else operator.index(size) for size in sequence(shape)]
    numbers = [size for size in sizes if isinstance(size, int)]
    require(numbers.count(-1) <= 1 and all(n > 0 or n == -1 for n in numbers), "a shape has positive sizes and one -1")
    dims: list[Any] = [0 if _is_size_of(size, a, axis) else size for axis, size in enumerate(sizes)]
    if static(dims) is None:
        return add("ReshapeTo", a, shape=sizes)
    if dims == [dim if isinstance(dim, int) else 0 for dim in a.edge.shape]:
        return a
    if a.edge.constant and -1 not in dims and math.prod(dims) == a.size:
        return a.builder.const("const", a.edge.constant.reshaped(tuple(dims)))
    return add("Reshape", a, a.builder.const("shape", dims, np.int64), shape=dims)


@implements(np.ravel)
def ravel(a: Value) -> Any:
    return a.reshape(-1)


@implements(np.expand_dims)
def expand_dims(a: Value, axis: Any) -> Any:
    shape, added = list(a.shape), sequence(axis)
    for place in sorted(axis_of((1,) * (a.ndim + len(added)), each) for each in added):
        shape.insert(place, 1)
    return a.reshape(shape)


@implements(np.squeeze)
def squeeze(a: Value, axis: Any = None) -> Any:
    sizes = {each: int(a.shape[each]) for each in axes_of(a, axis)}
    require(axis is None or set(sizes.values()) <= {1}, "np.squeeze removes only axes of size 1")
    return a.reshape([size for each, size in enumerate(a.shape) if sizes.get(each) != 1])


@implements(np.transpose)
def transpose(a: Value, axes: Any = None) -> Any:
    return add("Permute", a, order=range(a.ndim)[::-1] if axes is None else sequence(axes))


@implements(np.swapaxes)
def swapaxes(a: Value, axis1: int, axis2: int) -> Any:
    first, second = axes_of(a, (axis1, axis2))
    return transpose(a, [{first: second, second: first}.get(axis, axis) for axis in range(a.ndim)])


@implements(np.moveaxis)
def moveaxis(a: Value, source: Any, destination: Any) -> Any:
    return transpose(a, np.moveaxis(np.broadcast_to(0, range(a.ndim)), source, destination).shape)


@implements(np.flip)
def flip(m: Value, axis: Any = None) -> Any:
    return add("ReverseV2D", m, axis=axes_of(m, axis)) if m.ndim else m


@implements(np.concatenate)
def concatenate(arrays: Sequence[Any], axis: int = 0) -> Any:
    return add("ConcatD", *arrays, concat_dim=axis, N=len(arrays))


@implements(np.stack)
def stack(arrays: Sequence[Any], axis: int = 0) -> Any:
    return concatenate([np.expand_dims(x, axis) for x in arrays], axis)


@implements(np.hstack)
def hstack(tup: Sequence[Any]) -> Any:
    return concatenate([x if np.ndim(x) else np.reshape(x, 1) for x in tup], int(np.ndim(tup[0]) > 1))


@implements(np.vstack)
def vstack(tup: Sequence[Any]) -> Any:
    return concatenate([x if np.ndim(x) > 1 else np.reshape(x, (1, -1)) for x in tup])


@implements(np.split)
def split(ary: Value, indices_or_sections: Any, axis: int = 0) -> Any:
    if isinstance(indices_or_sections, int | np.integer):
        return ary.builder.add_many("SplitVD", ary, size_splits=(), split_dim=axis, num_split=indices_or_sections)
    before = (slice(None),) * axis_of(ary.shape, axis)
    return [ary[(*before, slice(*ends))] for ends in pairwise([None, *indices_or_sections, None])]


@implements(np.broadcast_to)
def broadcast_to(array: Value, shape: Any) -> Any:
    return add("BroadcastTo", array, shape=sequence(shape)) if sequence(shape) or array.ndim else array


@implements(np.tile)
def tile(A: Value, reps: Any) -> Any:
    counts = sequence(reps)
    y: Any = np.expand_dims(A, tuple(range(len(counts) - A.ndim)))
    for axis, count in enumerate(counts, y.ndim - len(counts)):
        y = y if count == 1 else add("TileWithAxis", y, axis=axis, tiles=operator.index(count))
    return y


@implements(np.repeat)
def repeat(a: Value, repeats: Any, axis: int | None = None) -> Any:
    require(len(sequence(repeats)) == 1, "np.repeat takes one count for all values: otherwise use np.take")
    a, (count,) = a.ravel() if axis is None else a, sequence(repeats)
    axis = axis_of(a.shape, axis or 0)
    spread = np.broadcast_to(np.expand_dims(a, axis + 1), (*a.shape[: axis + 1], count, *a.shape[axis + 1 :]))
    return spread.reshape(replaced(a.shape, axis, a.shape[axis] * count))


@implements(np.pad)
def pad(array: Value, pad_width: Any, mode: str = "constant", constant_values: float = 0) -> Any:
    """The widths are one number, one pair, or a pair for each axis."""
    pairs = [sequence(each) for each in sequence(pad_width)]
    if all(isinstance(each, int | np.integer | Size) for each in sequence(pad_width)):
        pairs = [sequence(pad_width)]
    if len(pairs) not in (1, array.ndim) or not {len(pair) for pair in pairs} <= {1, 2}:
        raise mismatch(f"the padding has no pair of widths for each of {array.ndim} axes")
    pairs *= array.ndim // len(pairs)
    begins, ends = ([pair[side] for pair in pairs] for side in (0, -1))
    if all(isinstance(width, int) and not width for width in (*begins, *ends)):
        return array
    y = add("Pad", array, begins=begins, ends=ends, mode=mode, value=constant_values)
    return y.astype(array.dtype)


@implements(np.arange)
def arange(like: Value, stop: Any, *, dtype: Any = int) -> Any:
    y = like.builder.add("Range", count=[stop]) if isinstance(stop, Size) else np.arange(stop)
    return like.builder.cast(y, dtype)


@implements(np.full_like)
def full_like(a: Value, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> Any:
    return broadcast_to(a.builder.cast(fill_value, dtype or a.dtype), a.shape if shape is None else shape)


implements(np.zeros_like)(lambda a, dtype=None, *, shape=None: full_like(a, 0, dtype, shape=shape))
implements(np.ones_like)(lambda a, dtype=None, *, shape=None: full_like(a, 1, dtype, shape=shape))
