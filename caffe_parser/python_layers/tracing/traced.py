"""The placeholder for an array of a static shape.

It wraps a real array of sample numbers, so NumPy itself decides shapes, dtypes, errors, and what is a view of what.
Beside each block of memory lies a block of marks in the same layout, which say where each number came from.
"""

import inspect
import weakref
from functools import cache
from typing import Any

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.graph.value import CALLS
from caffe_parser.python_layers.tracing import picking
from caffe_parser.python_layers.tracing.placeholder import (
    Operand,
    Placeholder,
    call,
    is_elementwise,
    is_unknown,
    leaves,
    mapped,
    name_of,
    unchanged,
    unsupported,
)
from caffe_parser.python_layers.tracing.steps import RECORD, Snapshot

# Functions that only move numbers, and which of their arguments hold those.
_MOVES: dict[Any, slice] = {
    **dict.fromkeys((np.append, np.block), slice(2)),
    **dict.fromkeys((np.atleast_1d, np.atleast_2d, np.atleast_3d, np.broadcast_arrays, np.meshgrid), slice(None)),
    **dict.fromkeys((np.array, np.asanyarray, np.asarray, np.ascontiguousarray, np.asfortranarray, np.copy), slice(1)),
    **dict.fromkeys((np.column_stack, np.concatenate, np.dstack, np.hstack, np.stack, np.vstack), slice(1)),
    **dict.fromkeys((np.array_split, np.dsplit, np.hsplit, np.split, np.vsplit, np.delete, np.take), slice(1)),
    **dict.fromkeys((np.expand_dims, np.moveaxis, np.ravel, np.reshape, np.rollaxis, np.squeeze), slice(1)),
    **dict.fromkeys((np.swapaxes, np.transpose, np.flip, np.fliplr, np.flipud, np.roll, np.rot90), slice(1)),
    **dict.fromkeys((np.broadcast_to, np.pad, np.repeat, np.resize, np.take_along_axis, np.tile), slice(1)),
    **dict.fromkeys((np.diag, np.diagflat, np.diagonal, np.tril, np.triu), slice(1)),
    **dict.fromkeys((np.lib.stride_tricks.as_strided, np.lib.stride_tricks.sliding_window_view), slice(1)),
    np.insert: slice(0, 3, 2),
    np.where: slice(1, 3),
}
_PADS_THAT_MOVE = ("constant", "edge", "reflect", "symmetric", "wrap")
# Functions that do not read the numbers of their first argument.
_READ_NO_NUMBERS = {np.empty_like, np.full_like, np.ndim, np.ones_like, np.shape, np.size, np.zeros_like}
_LAYOUT_ATTRIBUTES = ("flags", "itemsize", "nbytes", "strides")


class _Memory:
    """An array that owns its numbers, and their marks. It has none until the data reaches it."""

    def __init__(self, owner: Array) -> None:
        self.owner = owner
        self.marks: Array | None = None

    @classmethod
    def of(cls, array: Array) -> "_Memory | None":
        """None if NumPy does not own the memory, or sees it as another dtype."""
        owner: Any = array
        while getattr(owner, "base", None) is not None:
            owner = owner.base
        if type(owner) is not np.ndarray or owner.dtype != array.dtype:
            return None
        return _MEMORIES.get(id(owner)) or _MEMORIES.setdefault(id(owner), cls(owner))

    def marks_of(self, view: Array) -> Array:
        """The marks, seen as `view` sees the numbers."""
        if self.marks is None:
            self.marks = np.zeros(self.owner.size, np.int64)
        if not view.size:
            return np.zeros(view.shape, np.int64)
        start = view.__array_interface__["data"][0] - self.owner.__array_interface__["data"][0]
        offset, *strides = (size // view.itemsize * self.marks.itemsize for size in (start, *view.strides))
        return np.ndarray(view.shape, np.int64, self.marks, offset, strides)


_MEMORIES = weakref.WeakValueDictionary[int, _Memory]()  # by the `id` of the owner


class Traced(Placeholder):
    """An array, or with no memory a single number. Even a known array is one, since the data may be written into it."""

    precedence = 1

    def __init__(self, real: Any, memory: _Memory | None, marks: Any = None) -> None:
        self._real, self._memory, self._marks = real, memory, marks

    @staticmethod
    def made_by(function: Any, arguments: tuple[Any, ...], options: dict[str, Any], real: Any) -> Any:
        """The result of a new step, with `real` as its sample numbers."""
        if real.dtype.kind not in "biuf":
            unsupported(f"an array of {real.dtype}")
        return _marked(real, RECORD.add(function, arguments, options, real).marks())

    @staticmethod
    def as_numpy_does(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """The result of a call that reads none of the data."""
        return wrapped(_on_real(function, arguments, options))

    @classmethod
    def answer(cls, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """As `Operand.answer`."""
        if function in _READ_NO_NUMBERS and not is_unknown((*arguments[1:], *options.values())):
            return cls.as_numpy_does(function, arguments, options)
        moved = range(len(arguments))[_MOVES.get(function, slice(0))]
        if moved and not is_unknown([*(x for n, x in enumerate(arguments) if n not in moved), *options.values()]):
            return _moved(function, arguments, options, moved)
        return _computed(function, arguments, options)

    @property
    def marks(self) -> Any:
        """None if the data has not reached its memory."""
        if self._marks is None and self._memory and self._memory.marks is not None:
            self._marks = self._memory.marks_of(self._real)
        return self._marks

    @property
    def is_known(self) -> bool:  # type: ignore[override]
        marks = self.marks
        return marks is None or not marks.size or not (marks.item(0) or marks.any())

    @property
    def shape(self) -> Any:
        return self._real.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        reshaped = self._real.reshape(mapped(_real, shape))
        if self._real.size and not np.may_share_memory(reshaped, self._real):
            raise AttributeError("the array cannot take that shape without a copy")
        self._real, self._marks = reshaped, None

    ndim = property(lambda self: self._real.ndim)
    dtype = property(lambda self: self._real.dtype)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(self._real)

    def snapshot(self) -> Snapshot:
        """What it holds now."""
        return Snapshot(self._real, None if self.is_known else self.marks)

    def identity(self) -> Any:
        """As `Placeholder.identity`."""
        return self.snapshot().key()

    def numbers(self, wanted: str) -> Any:
        """As `Placeholder.numbers`."""
        return self._real if self.is_known else super().numbers(wanted)

    def other_attribute(self, name: str) -> Any:
        """As `Placeholder.other_attribute`."""
        if name in _LAYOUT_ATTRIBUTES:
            return getattr(self._real, name)
        return super().other_attribute(name)

    def view(self, *dtype: Any) -> Any:
        """As an array's method."""
        return self.numbers("its bytes").view(*dtype) if dtype else Traced(self._real, self._memory, self.marks)

    def converted(self, dtype: np.dtype[Any]) -> Any:
        """As `Placeholder.converted`."""
        real = self._real.astype(dtype)
        if self.is_known:
            return wrapped(real)
        if _keeps_numbers(self.dtype, dtype):
            return _marked(real, self.marks)
        return self.made_by(unchanged, (self.snapshot(),), {}, real)

    def __getitem__(self, index: Any) -> Any:
        if not (is_plain := _is_plain(index)):
            if is_unknown(index):
                return picking.picked(self, index)
            index = mapped(_real, index)
        real, marks = self._real[index], self.marks
        if isinstance(real, np.generic):
            return Traced(real, None, mark) if marks is not None and (mark := marks[index]) else real
        if self._memory and (is_plain or _Memory.of(real) is self._memory):
            return Traced(real, self._memory, None if marks is None else marks[index])
        return wrapped(real) if marks is None else _marked(real, marks[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(value, list | tuple) and is_unknown(value):
            value = call(np.array, value)
        if not _is_plain(index):
            if is_unknown(index):
                return picking.assign(self, index, value)
            index = mapped(_real, index)
        if isinstance(value, Traced) and not _keeps_numbers(value.dtype, self.dtype):
            value = value.converted(self.dtype)
        self._real[index] = _real(value)
        marks = value.marks if isinstance(value, Traced) else None
        if self._memory and self._marks is None and (marks is not None or self._memory.marks is not None):
            self._marks = self._memory.marks_of(self._real)
        if self._marks is not None:
            self._marks[index] = 0 if marks is None else marks
        return None

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if self._memory is None and options.get("out", [None])[0] is self:
            del options["out"]  # `total += x` gives a new number
        return super().__array_ufunc__(ufunc, method, *inputs, **options)


def wrapped(result: Any) -> Any:
    """What NumPy gave, with a placeholder for each array of numbers."""
    if type(result) is np.ndarray and result.dtype.kind in "biuf" and (memory := _Memory.of(result)):
        return Traced(result, memory)
    if type(result) in (list, tuple):
        return type(result)(map(wrapped, result))
    return result


def _marked(real: Any, marks: Any) -> Any:
    """A new array or number, with these marks."""
    if isinstance(real, np.generic):
        return Traced(real, None, marks[()]) if marks else real
    if real.dtype.kind not in "biuf" or not (memory := _Memory.of(real)):
        unsupported(f"an array of {real.dtype}")
    own = memory.marks_of(real)
    own[...] = marks
    return Traced(real, memory, own)


def _is_plain(index: Any) -> bool:
    """Whether it is only Python's own whole numbers, as in a loop over single values, which has to be quick."""
    return type(index) is int or (type(index) is tuple and set(map(type, index)) == {int})


def _real(x: Any) -> Any:
    if isinstance(x, Traced):
        return x._real
    return np.asarray(x) if isinstance(x, Operand) else x  # which refuses: this is no array of a static shape


def _on_real(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return function(*mapped(_real, arguments), **{name: mapped(_real, x) for name, x in options.items()})


def _marks(x: Any) -> Any:
    return x.marks if isinstance(x, Traced) and x.marks is not None else np.zeros(np.shape(_real(x)), np.int64)


@cache
def _keeps_numbers(old: np.dtype[Any], new: np.dtype[Any]) -> bool:
    """Whether the graph needs no op for the change. It has one kind of float, and takes a narrower kind as it is."""
    return old == new or (new.itemsize >= 4 if new.kind == "f" else np.can_cast(old, new) and new.kind in "iu")


def _moved(function: Any, arguments: tuple[Any, ...], options: dict[str, Any], moved: range) -> Any:
    """The same call moves the marks."""
    mode = arguments[2] if len(arguments) > 2 else options.get("mode", "constant")
    if function is np.pad and (mode not in _PADS_THAT_MOVE or options.get("reflect_type") == "odd"):
        unsupported(f"np.pad in the mode `{mode}`")
    result = _on_real(function, arguments, options)
    parts = list(result) if isinstance(result, list | tuple) else [result]
    given = {x._memory for x in leaves(arguments) if isinstance(x, Traced)} - {None}
    is_view = [isinstance(part, np.ndarray) and _Memory.of(part) in given for part in parts]
    if all(is_view):
        return wrapped(result)
    marked = tuple(mapped(_marks, x) if n in moved else x for n, x in enumerate(arguments))
    marks = _on_real(function, marked, {name: x for name, x in options.items() if name != "constant_values"})
    marks = marks if isinstance(result, list | tuple) else [marks]
    parts = [wrapped(x) if view else _marked(x, own) for x, own, view in zip(parts, marks, is_view, strict=True)]
    return type(result)(parts) if isinstance(result, list | tuple) else parts[0]


def _computed(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """A new step."""
    kept = {name: x for name, x in options.items() if name not in ("dtype", "casting", "order")}
    if function not in CALLS:
        unsupported(f"`{name_of(function)}`")
    if not _takes(function, len(arguments), tuple(kept)):
        unsupported(f"`{name_of(function)}`, with these arguments,")

    def frozen(x: Any) -> Any:
        if isinstance(x, list | tuple) and (is_elementwise(function) or any(map(np.ndim, x)) or is_unknown(x)):
            x = call(np.array, x)
        if isinstance(x, Traced):
            return x.snapshot()
        return Snapshot(np.asarray(x), None) if isinstance(x, np.ndarray | np.generic) else mapped(_real, x)

    snapshots, named = tuple(map(frozen, arguments)), {name: frozen(x) for name, x in kept.items()}
    real = _on_real(function, arguments, options)
    first, *others = (x for x in leaves((*arguments, *options.values())) if is_unknown(x))
    if not others and isinstance(real, np.ndarray) and np.may_share_memory(real, first._real):
        return wrapped(real)  # a view, as np.einsum gives where it only transposes
    if any(np.may_share_memory(real, x._real) for x in arguments if isinstance(x, Traced) and x._memory):
        real = real.copy()
    return Traced.made_by(function, snapshots, named, real)


@cache
def _takes(function: Any, count: int, names: tuple[str, ...]) -> bool:
    try:
        inspect.signature(CALLS[function]).bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True
