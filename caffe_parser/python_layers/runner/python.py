"""What the user's code does where Python 2 and 3, or an old NumPy and today's, would differ.

Until a file or the user says which Python is meant, the code runs as on Python 2, and what it meets is noted.
"""

import builtins
import functools
import math
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import numpy as np

from caffe_parser.python_layers.messages import Line
from caffe_parser.python_layers.tracing.placeholder import Operand, Placeholder, is_unknown, mapped
from caffe_parser.python_layers.tracing.refusals import refuse, user_line
from caffe_parser.python_layers.tracing.sized import FreeSize

ASK = "python-version"
SAY_WHICH = "say which Python the layer was written for, with --python-version 2 or --python-version 3"

_LONGEST_LIST = 1 << 20  # that `range` gives


@dataclass
class Evidence:
    """What is known of the one Python that ran the net."""

    version: int | None  # as the user said, or as a file has proved
    is_portable: bool = False  # some file tests for its Python, so that a call of `xrange` proves nothing
    has_mattered: bool = False  # the code has done something that the two do differently
    remainder: list[Line] | None = None  # the first division of whole numbers that was rounded down on a guess
    unordered: list[Line] | None = None  # the last loop over a dict or a set

    def learn(self, version: int | None, file: str) -> None:
        """From a file's syntax."""
        if version and self.version not in (None, version):
            message = f"the file is written for Python {version}, but the layers run as Python {self.version}"
            refuse(message, "correct --python-version, or give files of one Python", ASK, [Line(file, 0)])
        self.version = self.version or version


class Python:
    """The code calls its methods, as `syntax.py` arranges.

    A run that only serves to see whether a doubt matters has another `version`, or takes dicts in `reverse`.
    """

    def __init__(self, evidence: Evidence, version: int | None = None, reverse: bool = False) -> None:
        self.evidence, self._version, self._reverse = evidence, version, reverse

    @property
    def is_2(self) -> bool:
        """Whether it behaves as Python 2. Ask only where that could change a result."""
        self.evidence.has_mattered = True
        return (self._version or self.evidence.version) != 3

    def builtins(self) -> dict[str, Any]:
        """The built-in names that Python 2 has otherwise, or alone."""
        if self._version == 3 or self.evidence.version == 3:
            return {}
        return {
            **{function.__name__: self._listing(function) for function in (filter, map, zip)},
            "basestring": str,
            "cmp": lambda a, b: (a > b) - (a < b),
            "file": open,
            "long": int,
            "range": self._range,
            "reduce": functools.reduce,
            "reload": lambda module: module,
            "round": self._round,
            "StandardError": Exception,
            "unichr": chr,
            "unicode": str,
            "xrange": self._xrange,
        }

    def divide(self, a: Any, b: Any) -> Any:
        """`a / b`."""
        return a // b if self.rounds_down(a, b) else a / b

    def divide_in_place(self, a: Any, b: Any) -> Any:
        """`a /= b`."""
        if self.rounds_down(a, b):
            a //= b
        else:
            a /= b
        return a

    def rounds_down(self, a: Any, b: Any) -> bool:
        """Whether the division is one of whole numbers, in Python 2."""
        if not (_is_whole(a) and _is_whole(b) and self.is_2):
            return False
        is_guess = self.evidence.version is None and self.evidence.remainder is None
        if is_guess and (is_unknown((a, b)) or np.any(np.remainder(a, b))):
            self.evidence.remainder = user_line()
        return True

    def each(self, items: Any) -> Any:
        """What a loop over `items` goes through. Python 2 has an order of its own for a dict or a set."""
        if not (isinstance(items, dict | set) and len(items) > 1 and self.is_2) or isinstance(items, OrderedDict):
            return items
        self.evidence.unordered = user_line()
        return list(items)[:: -1 if self._reverse else 1]

    def method(self, owner: Any, name: str) -> Any:
        """`owner.name`, for the names of the methods that list a dict."""
        if not (isinstance(owner, dict) and self.is_2):
            return getattr(owner, name)
        if name == "has_key":
            return owner.__contains__
        item: dict[str, Any] = {
            "keys": lambda key: key,
            "values": owner.__getitem__,
            "items": lambda key: (key, owner[key]),
        }
        made = iter if name.startswith("iter") else list
        return lambda: made([item[name.removeprefix("iter").removeprefix("view")](key) for key in self.each(owner)])

    def leaked(self, value: Any, name: str) -> Any:
        """A variable that a list comprehension has used since it was set."""
        if self.is_2:
            message = f"in Python 2, the list comprehension before this line overwrites `{name}`"
            refuse(message, "rename the variable in the comprehension, or give --python-version 3 if that is meant")
        return value

    def floor_or_ceil(self, function: Callable[[Any], int]) -> Callable[[Any], Any]:
        """Python 2's gives a float, which `/` then does not round."""
        return lambda x: float(function(x)) if self.is_2 else function(x)

    @staticmethod
    def convert(kind: Any, x: Any) -> Any:
        """`kind(x)`, as in `int(x)` or `np.float32(x)`. These need no number of an array or a dynamic size."""
        if isinstance(x, Operand) and isinstance(kind, type):
            if isinstance(x, FreeSize):
                return x if issubclass(kind, int | np.integer) else x * 1.0
            if issubclass(kind, np.generic) and isinstance(x, Placeholder):
                return x.astype(kind, copy=False)
        if kind in (int, float) and type(x) is np.ndarray and x.size == 1:
            x = x.item()  # as NumPy did before 2.4
        return kind(x)

    @staticmethod
    def item(owner: Any, index: Any) -> Any:
        """`owner[index]`. An index that today's NumPy refuses is tried again, as old NumPy took it."""
        try:
            return owner[index]
        except (IndexError, TypeError):
            if not isinstance(owner, np.ndarray):
                raise
        return owner[_old(index)]

    @staticmethod
    def assigned(owner: Any) -> Any:
        """What takes the place of `owner` in `owner[index] = value`."""
        return _OldArray(owner) if isinstance(owner, np.ndarray) else owner

    slice = slice

    def _listing(self, function: Any) -> Callable[..., Any]:
        return lambda *arguments, **options: (list if self.is_2 else iter)(function(*arguments, **options))

    def _range(self, *arguments: Any) -> Any:
        numbers = range(*arguments)
        return list(numbers) if self.evidence.version != 3 and len(numbers) <= _LONGEST_LIST else numbers

    def _xrange(self, *arguments: Any) -> range:
        if not self.evidence.is_portable:
            self.evidence.version = self.evidence.version or 2
        return range(*arguments)

    def _round(self, number: Any, *digits: int) -> Any:
        if not self.is_2:
            return builtins.round(number, *digits)
        if not math.isfinite(number := float(number)):
            return number
        scaled = Decimal(number).scaleb(places := digits[0] if digits else 0)
        return float(scaled.to_integral_value(ROUND_HALF_UP).scaleb(-places))


def _is_whole(x: Any) -> bool:
    if isinstance(x, np.ndarray | np.generic | Placeholder):
        return x.dtype.kind in "biu"
    return all(map(_is_whole, x)) if isinstance(x, list | tuple) else isinstance(x, int | FreeSize)


def truncated(sizes: Any) -> Any:
    """NumPy before 1.12 took a float for a size or an index."""

    def whole(x: Any) -> Any:
        if isinstance(x, slice):
            return slice(*map(whole, (x.start, x.stop, x.step)))
        return int(x) if isinstance(x, float | np.floating) else x

    return mapped(whole, sizes)


class _OldArray:
    """It is written into as old NumPy allowed."""

    __slots__ = ("_array",)

    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, index: Any) -> Any:
        return Python.item(self._array, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self._array[index] = value
        except (IndexError, TypeError, ValueError):
            is_one_number = isinstance(value, np.ndarray) and value.size == 1
            self._array[_old(index)] = value.reshape(()) if is_one_number else value


def _old(index: Any) -> Any:
    """A list with a slice in it stood for a tuple."""
    is_tuple = isinstance(index, list) and any(x is None or x is ... or isinstance(x, slice | list) for x in index)
    return truncated(tuple(index) if is_tuple else index)
