"""Libraries as the user's code sees them: with the names that they once had and, in a trace, with placeholders.

What the code assigns to such a module stays in its overlay.
"""

import functools
import math
import operator
import os
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from caffe_parser.python_layers.runner.python import Python, truncated
from caffe_parser.python_layers.tracing.building import DRAWS, drawn
from caffe_parser.python_layers.tracing.placeholder import call
from caffe_parser.python_layers.tracing.refusals import refuse
from caffe_parser.python_layers.tracing.traced import Traced

RENAMED = {
    "__builtin__": "builtins",
    "ConfigParser": "configparser",
    "cPickle": "pickle",
    "cStringIO": "io",
    "Queue": "queue",
    "StringIO": "io",
}

_OLD_NUMPY = {
    **{kind.__name__: kind for kind in (complex, float, int, object, str)},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), np.inf),
    **dict.fromkeys(("NaN", "NAN"), np.nan),
    "bool8": np.bool_,
    "float_": np.float64,
    "int0": np.intp,
    "long": int,
    "math": math,
    "NINF": -np.inf,
}
_OLD_FUNCTIONS = {"alltrue": "all", "product": "prod", "round_": "round", "row_stack": "vstack", "sometrue": "any"}
_SEEDS = ("seed", "RandomState", "default_rng", "get_state", "set_state", "getstate", "setstate")


class Overlay(ModuleType):
    """`own` has the names that differ. Any other is the library's, after `adapt`."""

    def __init__(self, library: ModuleType, own: dict[str, Any], adapt: Callable[[Any], Any] = lambda x: x) -> None:
        super().__init__(library.__name__)
        vars(self).update(own, __getattr__=lambda name: vars(self).setdefault(name, adapt(getattr(library, name))))
        vars(self).setdefault("__all__", getattr(library, "__all__", [n for n in vars(library) if n[0] != "_"]))


class Overlays:
    """Those of one run."""

    def __init__(self, python: Python, is_traced: bool) -> None:
        self._python, self._is_traced = python, is_traced
        self._is_running = self._is_seeded = False
        self.of = functools.cache(self._of)

    def begin(self, is_forward: bool) -> None:
        """Before a layer's `setup` or `forward`. Caffe's other layers may draw in between, so no seed lasts."""
        self._is_running, self._is_seeded = is_forward, False

    def _of(self, library: ModuleType) -> ModuleType:
        """The library, or its overlay."""
        name, python = library.__name__, self._python
        if library is np:
            return self._numpy()
        if self._is_traced and name.startswith("numpy.random"):
            return Overlay(library, {}, lambda x: self._drawing(x, lambda: self._is_seeded))
        if self._is_traced and name in ("random", "secrets"):  # Python's own differ between its versions, seeded or not
            return Overlay(library, {}, lambda x: self._drawing(x, lambda: False))
        if self._is_traced and library is os:
            return Overlay(os, {"urandom": lambda size: refuse(DRAWS)})
        if name.startswith("numpy."):
            return Overlay(library, {}, self._adapted)
        if library is math:
            return Overlay(math, {f.__name__: python.floor_or_ceil(f) for f in (math.ceil, math.floor)})
        if name == "itertools":
            return Overlay(library, {"ifilter": filter, "imap": map, "izip": zip, "izip_longest": library.zip_longest})
        if name == "operator":
            return Overlay(operator, {"div": python.divide})
        if name == "yaml":
            return Overlay(library, {"load": lambda stream, Loader=library.FullLoader: library.load(stream, Loader)})
        return library

    def _numpy(self) -> ModuleType:
        numpy = Overlay(np, _OLD_NUMPY, self._adapted)
        zeros, ones, floor_divide = numpy.zeros, numpy.ones, numpy.floor_divide

        def divide(a: Any, b: Any, *rest: Any, **options: Any) -> Any:
            return (floor_divide if self._python.rounds_down(a, b) else numpy.true_divide)(a, b, *rest, **options)

        def shaped(function: Any) -> Any:
            return lambda shape, *rest, **options: function(truncated(shape), *rest, **options)

        def stacking(function: Any) -> Any:
            return lambda items, *rest, **options: function(
                list(items) if isinstance(items, Iterator) else items, *rest, **options
            )

        vars(numpy).update(
            {old: getattr(numpy, new) for old, new in _OLD_FUNCTIONS.items()},
            **{name: stacking(getattr(numpy, name)) for name in ("dstack", "hstack", "stack", "vstack")},
            asscalar=lambda a: a.item(),
            divide=divide,
            empty=shaped(zeros),  # so that each run finds the same in it
            empty_like=numpy.zeros_like,
            ones=shaped(ones),
            zeros=shaped(zeros),
            __all__=[name for name in np.__all__ if name not in ("abs", "bool", "max", "min", "pow", "round")],
        )
        return numpy

    def _adapted(self, x: Any) -> Any:
        """Something of NumPy's. In a trace, every array that it makes is a placeholder."""
        if isinstance(x, ModuleType):
            return self.of(x)
        return _Function(x) if self._is_traced and callable(x) and not isinstance(x, type) else x

    def _drawing(self, function: Any, is_seeded: Callable[[], bool]) -> Any:
        """Something of a module or generator of random numbers.

        Before `forward`, NumPy's seeded numbers are constants, and weights may overwrite an array of others.
        """
        if isinstance(function, ModuleType):
            return self.of(function)
        if not callable(function):
            return function

        def draw(*arguments: Any, **options: Any) -> Any:
            result = call(function, *arguments, **options)
            if (name := function.__name__) in _SEEDS:
                has_seed = next(iter((*arguments, *options.values())), None) is not None
                if name == "seed" and function is np.random.seed:
                    self._is_seeded = has_seed
                is_generator = isinstance(result, np.random.RandomState | np.random.Generator)
                return (
                    _Generator(lambda name: self._drawing(getattr(result, name), lambda: has_seed))
                    if is_generator
                    else result
                )
            if self._is_running or not (is_seeded() or isinstance(result, Traced)):
                refuse(DRAWS)
            return result if is_seeded() else Traced.made_by(drawn, (), {}, np.array(result))

        return draw


class _Function:
    """One of NumPy's, in a trace. A ufunc's methods are such too."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return call(self._function, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._function, name)
        return _Function(found) if callable(found) else found


class _Generator:
    """A generator of random numbers, in a trace."""

    def __init__(self, attribute: Callable[[str], Any]) -> None:
        self._attribute = attribute

    def __getattr__(self, name: str) -> Any:
        return self._attribute(name)
