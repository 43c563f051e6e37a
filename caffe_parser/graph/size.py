"""A dynamic size in a `Value`'s shape."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from caffe_parser.graph.formula import Formula
from caffe_parser.graph.shape import pinned


@dataclass(frozen=True, eq=False)
class Size:
    """Sums, products and `//` with whole numbers give another size, which can stand in a shape, a slice or a padding.

    Any other arithmetic takes it as a `Value`. Whatever needs the number now reports that the layer pins the size.
    """

    builder: Any
    formula: Formula  # of edges, where a node's is of ports
    name: str | None = None

    def value(self) -> Any:
        """The size as a `Value` of no axes."""
        return self.builder.add("Sizes", sizes=[self]).reshape(())

    def _combined(self, left: Any, right: Any, sign: str, ufunc: np.ufunc) -> Any:
        other = right if left is self else left
        if not isinstance(other, Size | numbers.Integral):
            return ufunc(*(self.value() if side is self else side for side in (left, right)))
        if other == (1 if sign in "*//" else 0) and (left is self or sign in "+*"):
            return self
        sides = (side.formula if isinstance(side, Size) else int(side) for side in (left, right))
        return Size(self.builder, Formula(next(sides), next(sides), sign))

    def __add__(self, other: Any) -> Any:
        return self._combined(self, other, "+", np.add)

    def __sub__(self, other: Any) -> Any:
        return self._combined(self, other, "-", np.subtract)

    def __rsub__(self, other: Any) -> Any:
        return self._combined(other, self, "-", np.subtract)

    def __mul__(self, other: Any) -> Any:
        return self._combined(self, other, "*", np.multiply)

    def __floordiv__(self, other: Any) -> Any:
        return self._combined(self, other, "//", np.floor_divide)

    def __rfloordiv__(self, other: Any) -> Any:
        return self._combined(other, self, "//", np.floor_divide)

    def __mod__(self, other: Any) -> Any:
        return self - self // other * other

    def __neg__(self) -> Any:
        return 0 - self

    def __truediv__(self, other: Any) -> Any:
        return self.value() / other

    def __rtruediv__(self, other: Any) -> Any:
        return other / self.value()

    def __pow__(self, other: Any) -> Any:
        return self.value() ** other

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        signs = {np.add: "+", np.subtract: "-", np.multiply: "*", np.floor_divide: "//"}
        if ufunc in signs and method == "__call__" and not options:
            return self._combined(inputs[0], inputs[1], signs[ufunc], ufunc)
        return getattr(ufunc, method)(*(self.value() if x is self else x for x in inputs), **options)

    def _needs_a_number(self, *_: Any, **__: Any) -> NoReturn:
        raise pinned(f"the size {self.name}" if self.name else "a size that it works out")

    __radd__, __rmul__ = __add__, __mul__
    __index__ = __float__ = __bool__ = __lt__ = __le__ = __gt__ = __ge__ = __array__ = _needs_a_number

    def __eq__(self, other: object) -> bool:
        """As in a shape rule, a size equals its name, and no number. One with no name equals only itself."""
        if self.name is None:
            return isinstance(other, Size) and self.formula == other.formula
        return self.name == (other.name if isinstance(other, Size) else other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name or "?"
