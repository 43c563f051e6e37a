"""Indexing by the data: with a mask that depends on it, or with positions that it gives."""

import math
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from caffe_parser.graph.numpy_calls.indexing import spelled_out
from caffe_parser.python_layers.tracing.placeholder import Placeholder, call, is_elementwise, is_unknown, unsupported
from caffe_parser.python_layers.tracing.refusals import refuse

_MOST_PAIRS = 1 << 24  # of a place and a written value, which the graph compares to find what lands where


def _has_no_size(*_: Any, **__: Any) -> NoReturn:
    refuse("the code selects values by the data, so their number is known only when the model runs")


class _Selection(Placeholder):
    """An array whose length depends on the data. It can be used only to write back through the same mask."""

    precedence = 3
    shape = ndim = property(_has_no_size)
    __getitem__ = answer = converted = numbers = _has_no_size

    def __setitem__(self, index: Any, value: Any) -> None:
        _has_no_size()


class Positions(_Selection):
    """One item of `np.nonzero(mask)`."""

    def __init__(self, mask: Any, axis: int) -> None:
        self.mask, self.axis = mask, axis


class Masked(_Selection):
    """`whole[mask]`. It is computed on as a whole, and the mask is applied when it is written."""

    def __init__(self, whole: Any, mask: Any, trailing: int) -> None:
        self.whole, self.mask, self.trailing = whole, mask, trailing  # so many axes follow those of the mask
        self.dtype = whole.dtype

    @classmethod
    def answer(cls, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """As `Operand.answer`."""
        first, *_ = [x for x in arguments if isinstance(x, Masked)] or _has_no_size()
        if is_elementwise(function) or function is np.copy:
            return Masked(call(function, *map(first.lined_up, arguments), **options), first.mask, first.trailing)
        if function not in (np.sum, np.mean) or len(arguments) > 1 or options:
            _has_no_size()
        total = first.chosen(first.whole, 0).sum()
        return total if function is np.sum else total / first.chosen(call(np.ones_like, first.whole), 0).sum()

    def converted(self, dtype: np.dtype[Any]) -> Any:
        """As `Placeholder.converted`."""
        return Masked(self.whole.astype(dtype), self.mask, self.trailing)

    def __setitem__(self, index: Any, value: Any) -> None:
        if index is not ...:
            _has_no_size()
        self.whole = self.whole.copy()
        self.whole[...] = self.lined_up(value)

    def lined_up(self, x: Any) -> Any:
        """What to compute with in place of `x`, which is selected in the same way or is the same for each selected."""
        if not isinstance(x, Masked):
            if call(np.ndim, x) > self.trailing and call(np.size, x) != 1:
                _has_no_size()
            return x
        if x.trailing != self.trailing or x.mask.identity() != self.mask.identity():
            _has_no_size()
        return x.whole

    def chosen(self, selected: Any, others: Any) -> Any:
        """`selected` where the mask holds, and `others` elsewhere."""
        return call(np.where, self.mask[(..., *[None] * self.trailing)], selected, others)


def picked(array: Any, index: Any) -> Any:
    """`array[index]`."""
    parts = _parts(array, index)
    if masked := _masked(array, parts):
        return masked[1]
    array, parts = _narrowed(array, parts)
    unknown = [place for place, part in enumerate(parts) if is_unknown(part)]
    if len(unknown) == 1 and all(isinstance(part, slice) for place, part in enumerate(parts) if place != unknown[0]):
        (axis,) = unknown
        return call(np.take, array[(*parts[:axis], slice(None), *parts[axis + 1 :])], parts[axis], axis)
    return call(np.take, array.ravel(), _flat_positions(array.shape, parts))


def assign(array: Any, index: Any, value: Any) -> None:
    """`array[index] = value`."""
    parts = _parts(array, index)
    if masked := _masked(array, parts):
        view, old = masked
        view[...] = old.chosen(old.lined_up(value), old.whole)
        return
    array, parts = _narrowed(array, parts)
    positions = _flat_positions(array.shape, parts)
    if positions.size * array.size > _MOST_PAIRS:
        unsupported(f"a write of {positions.size:,} values to computed places among {array.size:,}")
    if positions.size == 1:
        is_chosen = positions.reshape(()) == np.arange(array.size).reshape(array.shape)
        array[...] = call(np.where, is_chosen, call(np.reshape, value, ()), array)
        return
    # Of several writes to one place, the last stays.
    turns = np.arange(1, positions.size + 1)[:, None]
    last = ((positions.reshape(-1, 1) == np.arange(array.size)) * turns).max(0).reshape(array.shape)
    values = call(np.broadcast_to, value, positions.shape).ravel()
    array[...] = call(np.where, last > 0, call(np.take, values, call(np.maximum, last - 1, 0)), array)


def has_mask(parts: Sequence[Any]) -> bool:
    """Whether the parts of an index select by truth values."""
    return any(isinstance(part, Positions) or _is_mask(part) for part in parts)


def _is_mask(part: Any) -> bool:
    return isinstance(part, np.ndarray | Placeholder) and part.dtype == bool


def _parts(array: Any, index: Any) -> list[Any]:
    """The index with slices for `...`, an array for each list, and a mask for the whole of its `np.nonzero`."""
    parts: list[Any] = []
    given = list(index) if isinstance(index, tuple) else [index]
    while given:
        if isinstance(part := given.pop(0), Positions):
            run, given = [part, *given[: part.mask.ndim - 1]], given[part.mask.ndim - 1 :]
            axes = [x.axis for x in run if isinstance(x, Positions) and x.mask is part.mask]
            part = part.mask if axes == list(range(part.mask.ndim)) else _has_no_size()
        parts.append(call(np.array, part) if isinstance(part, list | tuple | range) else part)
    return spelled_out(parts, array.ndim - sum(part.ndim - 1 for part in parts if _is_mask(part)))


def _narrowed(array: Any, parts: list[Any]) -> tuple[Any, list[Any]]:
    """`array[i, j, places]` as `array[i, j][places]`, so that a loop does not work on the whole array at each turn."""
    count = next(place for place, part in enumerate(parts) if type(part) is not int)
    return (array[tuple(parts[:count])], parts[count:]) if count and is_unknown(parts[count]) else (array, parts)


def _masked(array: Any, parts: list[Any]) -> tuple[Any, Masked] | None:
    """If the index has a mask: the view that it selects from, and the selection."""
    if not has_mask(parts):
        return None
    arrays = [place for place, part in enumerate(parts) if isinstance(part, np.ndarray | Placeholder)]
    if len(arrays) > 1:
        unsupported("an index with a mask and another array")
    before, mask, after = parts[: arrays[0]], parts[arrays[0]], parts[arrays[0] + 1 :]
    view = array[(*before, *[slice(None)] * mask.ndim, *after)]
    return view, Masked(view.copy(), mask.copy(), sum(part is None or isinstance(part, slice) for part in after))


def _flat_positions(shape: tuple[int, ...], parts: list[Any]) -> Any:
    """Where in the flattened array each picked value lies. NumPy shows how the parts of the index line up."""
    shape = tuple(map(int, shape))
    zeroed = [np.zeros(part.shape, int) if is_unknown(part) else part for part in parts]
    positions = np.arange(math.prod(shape)).reshape(shape)[tuple(zeroed)]
    for axis, place in enumerate(place for place, part in enumerate(parts) if part is not None):
        if is_unknown(part := parts[place]):
            counter = np.arange(part.size).reshape(-1, *[1] * (len(shape) - axis - 1))
            probe = np.broadcast_to(counter, (*shape[:axis], part.size, *shape[axis + 1 :]))
            which = probe[(*zeroed[:place], counter.reshape(part.shape), *zeroed[place + 1 :])]
            from_the_front = part.astype(int) + (part < 0) * shape[axis]
            positions = positions + from_the_front.ravel()[which] * math.prod(shape[axis + 1 :])
    return positions
