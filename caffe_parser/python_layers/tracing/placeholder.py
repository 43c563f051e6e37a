"""What all placeholders share: an array's methods, the way from NumPy's functions to them, and what they refuse."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from caffe_parser.graph.value import packed
from caffe_parser.python_layers.tracing.refusals import refuse

KNOWN = "any function, where nothing depends on the data"
# Functions that are said in others, for any kind of placeholder. `rewrites.py` fills it.
REWRITES: dict[Any, Callable[..., Any]] = {}

_METHODS = {
    *("all", "any", "argmax", "argmin", "argsort", "clip", "cumprod", "cumsum", "diagonal", "dot", "max", "mean"),
    *("min", "nonzero", "prod", "ravel", "repeat", "round", "squeeze", "std", "sum", "swapaxes", "take", "trace"),
    "var",
}
_ADD_UP = (np.cumsum, np.mean, np.prod, np.sum)


class Operand:
    """Anything that may answer a NumPy call. Of several in one call, the one of the highest `precedence` does."""

    precedence = 0
    is_known = False  # whether its numbers are the same whatever the net is given

    @classmethod
    def answer(cls, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """The result of one of NumPy's functions."""
        raise NotImplementedError


def leaves(tree: Any) -> Iterator[Any]:
    """The items of nested lists and tuples."""
    if isinstance(tree, list | tuple):
        for item in tree:
            yield from leaves(item)
    else:
        yield tree


def mapped(function: Callable[[Any], Any], tree: Any) -> Any:
    """Nested lists and tuples, with `function` of each item."""
    if isinstance(tree, list):
        return [mapped(function, item) for item in tree]
    if isinstance(tree, tuple):
        return tuple(mapped(function, item) for item in tree)
    return function(tree)


def is_unknown(x: Any) -> bool:
    """Whether it, or any item of it, depends on the net's inputs."""
    return any(isinstance(item, Operand) and not item.is_known for item in leaves(x))


def call(function: Any, /, *arguments: Any, **options: Any) -> Any:
    """Call one of NumPy's functions on placeholders, arrays or both."""
    unknown = [x for x in leaves((*arguments, *options.values())) if isinstance(x, Operand) and not x.is_known]
    if not unknown:
        return REWRITES[KNOWN](function, arguments, options)
    if isinstance(function, np.ufunc) and len(arguments) > function.nin:
        arguments, options["out"] = arguments[: function.nin], arguments[function.nin :]
    if (out := options.pop("out", None)) is not None:
        out = out[0] if isinstance(out, tuple) else out
        out[...] = call(function, *arguments, **options)
        return out
    is_converted = options.get("dtype") is not None and np.dtype(options["dtype"]).kind != "b"
    if is_converted and (isinstance(function, np.ufunc) or function in _ADD_UP):
        dtype = options.pop("dtype")  # which NumPy converts to before it computes
        count = getattr(function, "nin", 1)
        converted = (call(np.asarray, x, dtype) for x in arguments[:count])
        return call(np.asarray, call(function, *converted, *arguments[count:], **options), dtype)[()]
    if function in REWRITES and (result := REWRITES[function](*arguments, **options)) is not NotImplemented:
        return result
    return type(max(unknown, key=operator.attrgetter("precedence"))).answer(function, arguments, options)


def unchanged(x: Any) -> Any:
    """The function of a step that only changes the dtype."""
    return x


def is_elementwise(function: Any) -> bool:
    """Whether all its arguments are broadcast together."""
    is_ufunc = isinstance(function, np.ufunc) and function.signature is None
    return is_ufunc or function in (np.where, np.clip, unchanged)


def name_of(function: Any) -> str:
    """As the user would write it."""
    owner = getattr(function, "__self__", None)
    module = owner.__name__ if isinstance(owner, np.ufunc) else getattr(function, "__module__", "").partition(".")[2]
    return ".".join(filter(None, ("np", "" if module.startswith("_") else module, function.__name__)))


class Placeholder(Operand, NDArrayOperatorsMixin):
    """It passes for a NumPy array in Python, and for none in compiled code."""

    shape: Any
    ndim: Any
    dtype: Any

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return np.ndarray  # `isinstance` asks this, once the true type has not matched

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return call(ufunc if method == "__call__" else getattr(ufunc, method), *inputs, **options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: dict[str, Any]) -> Any:
        return call(function, *arguments, **options)

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError

    def __setitem__(self, index: Any, value: Any) -> None:
        raise NotImplementedError

    def astype(
        self, dtype: Any, order: Any = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> Any:
        """As an array's method."""
        return self if not copy and np.dtype(dtype) == self.dtype else self.converted(np.dtype(dtype))

    def converted(self, dtype: np.dtype[Any]) -> Any:
        """A copy of another dtype."""
        raise NotImplementedError

    def identity(self) -> Any:
        """Two placeholders with equal identities hold equal numbers, whatever the net is given."""
        raise NotImplementedError

    def reshape(self, *shape: Any, **options: Any) -> Any:
        """As an array's method."""
        return call(np.reshape, self, packed(shape), **options)

    def transpose(self, *axes: Any) -> Any:
        """As an array's method."""
        return call(np.transpose, self, packed(axes) if axes else None)

    def copy(self, order: str = "C") -> Any:
        """As an array's method."""
        return call(np.copy, self, order=order)

    def flatten(self, *order: Any, **options: Any) -> Any:
        """As an array's method."""
        return call(np.ravel, self, *order, **options).copy()

    def fill(self, value: Any) -> None:
        """As an array's method."""
        self[...] = value

    def sort(self, *arguments: Any, **options: Any) -> None:
        """As an array's method."""
        self[...] = call(np.sort, self, *arguments, **options)

    T = property(transpose)
    size = property(lambda self: call(np.size, self))
    flat = property(lambda self: _Flat(self), lambda self, value: _Flat(self).__setitem__(slice(None), value))

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return lambda *arguments, **options: call(getattr(np, name), self, *arguments, **options)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute `{name}`")
        return self.other_attribute(name)

    def other_attribute(self, name: str) -> Any:
        """One of an array's rarer attributes."""
        return getattr(self.numbers(f"its `{name}`"), name)

    def numbers(self, wanted: str) -> Any:
        """The real array, for code that asks for `wanted`. There is none if it depends on the data."""
        refuse(f"the code asks the data for {wanted}, which is known only when the model runs")

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("len() of unsized object")
        return operator.index(self.shape[0])

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, item: Any) -> bool:
        return item in self.numbers("a truth value")

    def __bool__(self) -> bool:
        return bool(self.numbers("a truth value"))

    def __float__(self) -> float:
        return float(self.numbers("a number").item())

    def __int__(self) -> int:
        return int(self.numbers("a number").item())

    def __index__(self) -> int:
        return operator.index(self.numbers("a number").item())

    def __round__(self, *digits: Any) -> Any:
        return round(float(self), *digits)

    def __hash__(self) -> int:
        return hash(self.numbers("a number"))

    def __repr__(self) -> str:
        return str(self.numbers("its numbers as text"))

    def __format__(self, form: str) -> str:
        return format(self.numbers("its numbers as text"), form)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        real = self.numbers("a plain array, as a library or compiled code needs")
        return np.array(real, dtype) if copy else np.asarray(real, dtype)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.numbers("its numbers").__reduce_ex__(protocol)

    def __copy__(self) -> Any:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy("K")


def unsupported(what: str) -> NoReturn:
    """Refuse something that the graph has no ops for."""
    refuse(f"{what} cannot be converted where it works on the data")


class _Flat:
    """An array's `flat`."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return operator.index(self._array.size)

    def __iter__(self) -> Iterator[Any]:
        yield from self._array.ravel()

    def __getitem__(self, index: Any) -> Any:
        return self._array.ravel()[index].copy()

    def __setitem__(self, index: Any, value: Any) -> None:
        places = index % len(self) if isinstance(index, int) else np.arange(len(self))[index]
        values = call(np.resize, value[:] if isinstance(value, _Flat) else value, np.shape(places))
        self._array[np.unravel_index(places, self._array.shape)] = values
