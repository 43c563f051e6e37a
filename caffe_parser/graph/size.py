"""A dynamic size in a `Value`'s shape."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from caffe_parser.graph.formula import Formula
from caffe_parser.graph.shape import pinned

_SIGNS = {np.add: "+", np.subtract: "-", np.multiply: "*", np.floor_divide: "//"}
_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal)


class Size(NDArrayOperatorsMixin):
    """Sums, products, `//` and `%` with whole numbers give a size, which can stand in a shape, a slice or a padding.

    Any other arithmetic takes it as a `Value`. Whatever needs the number now, as `if size % 2 == 0` does, reports that
    the layer pins the size. Shapes can be compared: there a size equals its name, or None if it has none, and no
    number.
    """

    def __init__(self, builder: Any, formula: Formula, name: str | None = None) -> None:
        self.builder, self.name = builder, name
        self.formula = formula  # of edges, where a node's is of ports

    def value(self) -> Any:
        """The size as a `Value` of no axes."""
        return self.builder.add("Sizes", sizes=[self]).reshape(())

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Python's operators come here too."""
        if options.get("out", [None])[0] is self:  # `size += 1` gives a new size, as it gives a new number
            del options["out"]
        if ufunc in _COMPARISONS and all(isinstance(x, Size | Real) for x in inputs):
            self._needs_a_number()
        if method == "__call__" and not options and all(isinstance(x, Size | Integral) for x in inputs):
            if ufunc in _SIGNS:
                return self._combined(inputs[0], inputs[1], _SIGNS[ufunc])
            if ufunc is np.remainder:
                return inputs[0] - inputs[0] // inputs[1] * inputs[1]
            if ufunc is np.negative:
                return 0 - self
        return getattr(ufunc, method)(*(x.value() if isinstance(x, Size) else x for x in inputs), **options)

    def _combined(self, left: Any, right: Any, sign: str) -> Size:
        left, right = (side.formula if isinstance(side, Size) else int(side) for side in (left, right))
        neutral = 0 if sign in ("+", "-") else 1
        if right == neutral or (left == neutral and sign in ("+", "*")):
            return self
        return Size(self.builder, Formula(left, right, sign))

    def _needs_a_number(self, *_: Any, **__: Any) -> NoReturn:
        raise pinned(f"the size {self.name}" if self.name else "a size that it works out")

    __index__ = __float__ = __bool__ = __array__ = _needs_a_number

    def __eq__(self, other: object) -> Any:
        if isinstance(other, NDArrayOperatorsMixin) and not isinstance(other, Size):
            return NotImplemented  # a value, which compares when the model runs
        is_computed = self.formula.sign or (isinstance(other, Size) and other.formula.sign)
        if is_computed and isinstance(other, Size | Real):
            self._needs_a_number()
        return self.name == (other.name if isinstance(other, Size) else other)

    def __ne__(self, other: object) -> Any:
        return NotImplemented if (is_equal := self.__eq__(other)) is NotImplemented else not is_equal

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name or "?"
