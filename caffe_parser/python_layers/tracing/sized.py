"""The placeholders for a layer whose bottoms have dynamic sizes.

The code never gets a number for such a size, so what it does holds at every size. Each call goes straight into the
graph. An array is a value that a write replaces, and a view is read from its parent again whenever that has changed.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Value
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import CALLS
from caffe_parser.python_layers.tracing import picking
from caffe_parser.python_layers.tracing.placeholder import Operand, Placeholder, call, leaves, mapped, unchanged
from caffe_parser.python_layers.tracing.sizes import is_positive, is_same_shape, is_same_size, pin
from caffe_parser.python_layers.tracing.splicing import is_full_slice, written

_RESHAPES = (np.expand_dims, np.ravel, np.reshape, np.squeeze)
_OTHER_VIEWS = (np.broadcast_to, np.flip, np.moveaxis, np.split, np.swapaxes, np.transpose)
_AS_ARRAY = (np.asanyarray, np.asarray, np.ascontiguousarray)


class FreeSize(Operand, Size):
    """A dynamic size. It equals itself, a bottom's is not 0, and any other question pins it."""

    precedence = 2

    @classmethod
    def answer(cls, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """As `Operand.answer`."""
        return Sized.answer(function, arguments, options)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if all(isinstance(x, Size | int | float | np.number) and not isinstance(x, Placeholder) for x in inputs):
            return _wrapped(super().__array_ufunc__(ufunc, method, *inputs, **options))
        if options.get("out", [None])[0] is self:
            del options["out"]
        return call(ufunc if method == "__call__" else getattr(ufunc, method), *inputs, **options)

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Placeholder):
            return NotImplemented
        if other is None or (isinstance(other, int) and other <= 0 and is_positive(self)):
            return False
        return is_same_size(self, other) or pin()

    _needs_a_number = __index__ = __float__ = __bool__ = __array__ = __hash__ = __str__ = pin


class Sized(Placeholder):
    """An array that owns its numbers."""

    precedence = 2

    def __init__(self, value: Any, is_dense: bool = True, shape: Any = None) -> None:
        self._value, self._shape = value, shape or _wrapped(value.shape)
        self.is_dense = is_dense  # whether it lies in memory in its own order, so that a reshape is a view

    def read(self) -> Any:
        """What it holds now."""
        return self._value

    def write(self, value: Any) -> None:
        """Replace all that it holds, by a value of its shape."""
        self._value = value

    shape = property(operator.attrgetter("_shape"), pin)
    ndim = property(lambda self: self._value.ndim)
    dtype = property(lambda self: self._value.dtype)

    @classmethod
    def answer(cls, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """As `Operand.answer`."""
        first = arguments[0] if arguments else options.get("shape")
        if function in _FROM_SIZES and not isinstance(first, Placeholder):
            return _FROM_SIZES[function](*arguments, **options)
        if not isinstance(first, Sized):
            return _wrapped(_on_values(function, *arguments, **options))
        if function in (np.shape, np.size):
            return first.shape if function is np.shape else math.prod(first.shape)
        if function in (*_AS_ARRAY, np.array, np.copy):
            if function is np.ascontiguousarray and not first.is_dense:
                return _View(first, unchanged)
            is_view = function in _AS_ARRAY or (function is np.array and options.get("copy", True) is not True)
            return first if is_view else Sized(first.read(), first.is_dense)
        if function in _RESHAPES + _OTHER_VIEWS:
            return first._viewed(function, arguments[1:], options)
        is_dense = all(x.is_dense for x in leaves(arguments) if isinstance(x, Sized))
        return _wrapped(_on_values(function, *arguments, **options), is_dense)

    def _viewed(self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        def view(x: Any) -> Any:
            return _on_values(function, x, *arguments, **options)

        if function is np.split:
            return [_View(self, lambda x, part=part: view(x)[part]) for part in range(len(view(self.read())))]  # type: ignore[misc]
        if function in _RESHAPES and self.is_dense:
            return _View(self, view, lambda old, new: new.reshape(self.shape), is_dense=True)
        return _View(self, view)

    def converted(self, dtype: np.dtype[Any]) -> Any:
        """As `Placeholder.converted`."""
        return Sized(_on_values(_cast, self, dtype), self.is_dense)

    def identity(self) -> Any:
        """As `Placeholder.identity`."""
        return self.read().edge

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if picking.has_mask(parts):
            return picking.picked(self, index)
        if not all(map(_is_basic, parts)):
            return Sized(_on_values(operator.getitem, self, index), is_dense=False)
        view = _View(self, lambda x: _on_values(operator.getitem, x, parts), partial(written, parts=parts))
        view.is_dense = self.is_dense and all(map(is_full_slice, parts))
        is_number = not view.ndim and not any(part is ... for part in parts)
        return Sized(view.read()) if is_number else view

    def __setitem__(self, index: Any, value: Any) -> None:
        if picking.has_mask(index if isinstance(index, tuple) else (index,)):
            return picking.assign(self, index, value)
        if not all(map(_is_basic, index if isinstance(index, tuple) else (index,))):
            pin()
        index = index if isinstance(index, tuple) else (index,)
        target = self[index if any(part is ... for part in index) else (*index, ...)]
        value = call(np.array, value) if isinstance(value, list | tuple) else value
        new = _on_values(self._value.builder.cast, value, self.dtype)
        while new.ndim > target.ndim:
            new = new.squeeze(0)
        return target.write(new if is_same_shape(new.shape, target.shape) else np.broadcast_to(new, target.shape))  # type: ignore[no-any-return]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if not self.ndim and options.get("out", [None])[0] is self:
            del options["out"]  # `total += x` gives a new number
        return super().__array_ufunc__(ufunc, method, *inputs, **options)


class _View(Sized):
    """`view(parent)`. `back(old parent, new view)` gives the new parent.

    Without `back`, it is not known here whether NumPy makes a view or a copy, so neither may change while it is in use.
    """

    def __init__(
        self, parent: Sized, view: Callable[[Any], Any], back: Callable[..., Any] | None = None, is_dense: bool = False
    ) -> None:
        self._parent, self._view, self._back, self._seen = parent, view, back, parent.read()
        super().__init__(view(self._seen), is_dense)
        if self._value is self._seen:
            self._shape = parent.shape

    def read(self) -> Any:
        if (now := self._parent.read()) is not self._seen:
            self._value, self._seen = self._view(now) if self._back else pin(), now
        return self._value

    def write(self, value: Any) -> None:
        self._parent.write(self._back(self._parent.read(), value) if self._back else pin())


def _is_basic(part: Any) -> bool:
    is_number = isinstance(part, int | np.integer | Size) and not isinstance(part, Placeholder)
    return is_number or part is None or part is ... or isinstance(part, slice)


def _cast(x: Any, dtype: np.dtype[Any]) -> Any:
    return x.astype(dtype)


def _filled(fill: int) -> Callable[..., Sized]:
    def filled(shape: Any, dtype: Any = float) -> Sized:
        builder = next(size for size in leaves(shape) if isinstance(size, Size)).builder
        return Sized(np.broadcast_to(builder.cast(fill, dtype), shape))

    return filled


def _stacked(items: Any, **_: Any) -> Any:
    if isinstance(items, list | tuple):
        return call(np.stack, [_stacked(item) for item in items])
    return Sized(items.value()) if isinstance(items, Size) else items


def _range(stop: Size, dtype: Any = int) -> Sized:
    return Sized(np.arange(stop, dtype=dtype, like=stop.value()))  # type: ignore[call-overload]


# What the code may make from sizes, or from a list of arrays.
_FROM_SIZES: dict[Any, Callable[..., Any]] = {
    np.arange: _range,
    np.array: lambda items, dtype=None: _stacked(items),
    np.asarray: lambda items, dtype=None: _stacked(items),
    np.ones: _filled(1),
    np.prod: math.prod,
    np.zeros: _filled(0),
}

# A call that is made again gives the same value, so that two masks can be seen to be one.
RESULTS: dict[Any, Any] = {}


def _on_values(function: Any, *arguments: Any, **options: Any) -> Any:
    def value(x: Any) -> Any:
        return x.read() if isinstance(x, Sized) else np.array(x) if isinstance(x, Placeholder) else x

    def key(x: Any) -> Any:
        if isinstance(x, slice):
            return "slice", key(x.start), key(x.stop), key(x.step)
        if isinstance(x, np.ndarray):
            return x.shape, x.dtype, x.tobytes()
        return x.edge if isinstance(x, Value) else x.formula if isinstance(x, Size) else repr(x)

    def frozen(tree: Any) -> Any:
        return (type(tree), *map(frozen, tree)) if isinstance(tree, list | tuple) else key(tree)

    arguments, options = mapped(value, arguments), {name: mapped(value, x) for name, x in options.items()}
    if (known := (function, frozen((arguments, list(options.items()))))) not in RESULTS:
        try:
            RESULTS[known] = CALLS.get(function, function)(*arguments, **options)
        except LayerError:
            pin()
    return RESULTS[known]


def _wrapped(result: Any, is_dense: bool = True) -> Any:
    def wrap(x: Any) -> Any:
        if isinstance(x, Size):
            return FreeSize(x.builder, x.formula, x.name)
        return Sized(x, is_dense) if isinstance(x, Value) else x

    return mapped(wrap, result)
