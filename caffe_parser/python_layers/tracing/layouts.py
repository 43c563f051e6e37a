"""From marks to the ops that put the numbers in those places: slices, transposes and joins, or else one Gather."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from caffe_parser.graph import Array, GraphBuilder
from caffe_parser.python_layers.tracing.steps import PLACE, PLACE_BITS

_MOST_AXES = 6  # of a transpose; many runtimes take no more
_FEW_PIECES = 16  # that are always worth a join


class Layouts:
    """`results` holds each step's result as a value, by its number."""

    def __init__(self, builder: GraphBuilder, results: Mapping[int, Any]) -> None:
        self._builder, self._results = builder, results

    def compact(self, marks: Array, known: Any, dtype: np.dtype[Any]) -> Any:
        """A value, or an array if all is known. It has size 1 along each axis on which nothing changes."""
        for axis in range(marks.ndim):
            first = (*[slice(None)] * axis, slice(1))
            if marks.shape[axis] > 1 and _repeats(marks, axis) and (known is None or _repeats(known, axis)):
                marks, known = marks[first], None if known is None else known[first]
        steps = marks >> PLACE_BITS
        if (step := int(steps.min())) == steps.max():
            if not step:
                return known
            return self._builder.cast(_arranged(self._results[step], (marks & PLACE).ravel()), dtype).reshape(
                marks.shape
            )
        if not (cut := _cut(steps)):
            return self._gathered(marks, known, dtype)
        axis, ends = cut
        parts = [(*[slice(None)] * axis, slice(*pair)) for pair in pairwise(ends)]
        pieces = [self.whole(marks[part], None if known is None else known[part], dtype) for part in parts]
        return np.concatenate(pieces, axis)

    def whole(self, marks: Array, known: Any, dtype: np.dtype[Any]) -> Any:
        """A value in the shape of the marks."""
        return spread(self._builder.cast(self.compact(marks, known, dtype), dtype), marks.shape)

    def _gathered(self, marks: Array, known: Any, dtype: np.dtype[Any]) -> Any:
        """What each step gives, and the known numbers, are joined in a row. The result is picked from that."""
        flat = marks.ravel()
        order = np.argsort(flat >> PLACE_BITS, kind="stable")
        places, pieces, start = np.empty_like(flat), [], 0
        for part in np.split(order, np.flatnonzero(np.diff(flat[order] >> PLACE_BITS)) + 1):
            if step := int(flat[part[0]] >> PLACE_BITS):
                piece, own = _cropped(self._results[step], flat[part] & PLACE)
            else:
                piece, own = np.unique(known.ravel()[part], return_inverse=True)
            pieces.append(self._builder.cast(piece.ravel(), dtype))
            places[part], start = own + start, start + piece.size
        return _arranged(np.concatenate(pieces), places).reshape(marks.shape)


def spread(x: Any, shape: tuple[int, ...]) -> Any:
    """`x`, broadcast if it is smaller."""
    return x.reshape(shape) if x.size == math.prod(shape) else np.broadcast_to(x, shape)


def _repeats(array: Array, axis: int) -> bool:
    along = np.moveaxis(array, axis, 0)
    return along.strides[0] == 0 or bool((along[-1] == along[0]).all() and (along == along[:1]).all())


def _cut(steps: Array) -> tuple[int, list[int]] | None:
    """The axis on which the fewest pieces part what different steps gave, and their ends. None if they are too many."""
    cuts = []
    for axis, size in enumerate(steps.shape):
        along = np.moveaxis(steps, axis, 0)
        changes = np.flatnonzero((along[1:] != along[:-1]).any(tuple(range(1, steps.ndim)))) + 1
        cuts += [(axis, [0, *changes.tolist(), size])] if changes.size else []
    counts = [len(ends) - 1 for _, ends in cuts]
    if math.prod(counts) > _FEW_PIECES * 2 and math.prod(counts) > 2 * len(np.unique(steps)):
        return None
    return cuts[counts.index(min(counts))]


def _cropped(x: Any, places: Array) -> tuple[Any, Array]:
    """`x` without the rows, columns and so on that none of the flat `places` lies in, and the places in that."""
    shape, moved, stride = x.shape, np.zeros_like(places), 1
    slices = [slice(None)] * x.ndim
    for axis in reversed(range(x.ndim)):
        if shape[axis] > 1:
            places, position = np.divmod(places, shape[axis])
            is_used = np.bincount(position, minlength=shape[axis]) > 0
            moved += (np.cumsum(is_used) - 1)[position] * stride
            stride *= len(used := np.flatnonzero(is_used))
            if len(used) < shape[axis]:
                if part := _as_slice(used):
                    slices[axis] = part
                else:
                    x = np.take(x, used, axis)
    return x[tuple(slices)], moved


def _as_slice(positions: Array) -> slice | None:
    step = int(positions[1] - positions[0]) if len(positions) > 1 else 1
    is_even = step > 0 and (np.diff(positions) == step).all()
    return slice(int(positions[0]), int(positions[-1]) + 1, step) if is_even else None


def _arranged(x: Any, places: Array) -> Any:
    """The values at the flat `places` of `x`, in that order and in any shape."""
    if places.size == x.size and _as_slice(places):
        return x
    x, places = _cropped(x, places)
    if (transposed := _transposed(x, places)) is not None:
        return transposed
    # Where each item of the batch or each row moves alike, the table of places is needed only once.
    sizes = [math.prod(x.shape[:axis]) for axis in range(x.ndim + 1)]
    outer = next(n for n in reversed(sizes) if not places.size % n and _is_shifted(places.reshape(n, -1), x.size // n))
    places = places[: places.size // outer]
    inner = next(
        n
        for n in (x.size // size for size in sizes if size >= outer)
        if not places.size % n and not (places[::n] % n).any() and _is_shifted(places.reshape(-1, n).T, 1)
    )
    rows, picks = x.reshape(outer, -1, inner), places[::inner] // inner
    return rows[:, part] if (part := _as_slice(picks)) else np.take(rows, picks, 1)


def _is_shifted(rows: Array, shift: int) -> bool:
    """Whether each row is the one before, plus `shift`."""
    return bool((np.diff(rows, axis=0) == shift).all())


def _transposed(x: Any, places: Array) -> Any:
    """As `_arranged`, if `places` runs through the whole of `x` as nested loops do. Otherwise None."""
    loops: list[tuple[int, int]] = []  # each one's count and stride, the outermost first
    while places.size > 1:
        steps = np.diff(places)
        count = int((steps != steps[0]).argmax()) + 1 if (steps != steps[0]).any() else places.size
        if places.size % count or not _is_shifted(places.reshape(-1, count).T, steps[0]):
            return None
        loops.insert(0, (count, int(steps[0])))
        places = places[::count]
    stored = sorted(range(len(loops)), key=lambda loop: -abs(loops[loop][1]))
    sizes = [loops[loop][0] if loops[loop][1] else 1 for loop in stored]
    is_dense = all(abs(loops[loop][1]) in (0, math.prod(sizes[axis + 1 :])) for axis, loop in enumerate(stored))
    if not is_dense or math.prod(sizes) != x.size or len(loops) > _MOST_AXES:
        return None
    moving = [loop for loop in stored if loops[loop][1]]
    if moving != sorted(moving):
        x = x.reshape(sizes).transpose(np.argsort(stored).tolist())
    if all(stride > 0 for _, stride in loops):
        return x
    x = x.reshape([count if stride else 1 for count, stride in loops])
    if backwards := [axis for axis, (_, stride) in enumerate(loops) if stride < 0]:
        x = np.flip(x, tuple(backwards))
    return spread(x, tuple(count for count, _ in loops))
