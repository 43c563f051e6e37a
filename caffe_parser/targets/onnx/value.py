"""What mappers take and return. Python's operators on it emit ONNX's."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from caffe_parser.graph import FLOAT, Shape, Tensor

if TYPE_CHECKING:
    from caffe_parser.targets.onnx.emitter import Emitter, OnnxNode

LOWEST = float(np.finfo(FLOAT).min)


@dataclass(eq=False)
class OnnxValue:
    """`name` is only a wish until the model is written. A mapper's inputs and constants know their shapes."""

    g: Emitter = field(repr=False)
    dtype: np.dtype[Any]
    name: str
    known_shape: Shape | None = None
    constant: Tensor | None = None
    producer: OnnxNode | None = field(default=None, repr=False)
    may_be_negative: bool = False  # of a size that a formula worked out

    @property
    def shape(self) -> Shape:
        if self.known_shape is None:
            raise TypeError("only a mapper's inputs and constants know their shapes")
        return self.known_shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    def __add__(self, other: Operand) -> OnnxValue:
        return self if _is(other, 0) else self.g.node("Add", self, other)

    def __sub__(self, other: Operand) -> OnnxValue:
        return self if _is(other, 0) else self.g.node("Sub", self, other)

    def __rsub__(self, other: float) -> OnnxValue:
        return self.g.node("Sub", other, self)

    def __mul__(self, other: Operand) -> OnnxValue:
        return self if _is(other, 1) else self.g.node("Mul", self, other)

    def __truediv__(self, other: Operand) -> OnnxValue:
        return self if _is(other, 1) else self.g.node("Div", self, other)

    def __rtruediv__(self, other: float) -> OnnxValue:
        return self.g.node("Div", other, self)

    def __gt__(self, other: Operand) -> OnnxValue:
        return self.g.node("Greater", self, other)

    def __lt__(self, other: Operand) -> OnnxValue:
        return self.g.node("Less", self, other)

    def __and__(self, other: OnnxValue) -> OnnxValue:
        return self.g.node("And", self, other)

    def __or__(self, other: OnnxValue) -> OnnxValue:
        return self.g.node("Or", self, other)

    def __invert__(self) -> OnnxValue:
        return self.g.node("Not", self)

    def __floordiv__(self, other: Operand) -> OnnxValue:
        """Integers are taken for sizes and indices, which are not negative."""
        return self.g.node("Floor", self / other) if self.dtype.kind == "f" else self / other

    def __rfloordiv__(self, other: float) -> OnnxValue:
        return self.g.const(other, self.dtype) // self

    __radd__, __rmul__ = __add__, __mul__


Operand = OnnxValue | float
Size = OnnxValue | int  # a number, or an int64 tensor of one element


def _is(operand: Operand, number: int) -> bool:
    return not isinstance(operand, OnnxValue) and operand == number
