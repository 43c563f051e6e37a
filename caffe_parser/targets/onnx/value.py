"""What mappers take and return. Python's operators on it emit ONNX's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from caffe_parser.graph import FLOAT, Shape, Tensor

if TYPE_CHECKING:
    from caffe_parser.targets.onnx.emitter import Emitter, OnnxNode

LOWEST = float(np.finfo(FLOAT).min)


def _operator(
    op_type: str, neutral: int | None = None, is_reflected: bool = False
) -> Callable[[OnnxValue, Operand], OnnxValue]:
    """A method that emits this op, unless the other operand is the `neutral` number."""

    def method(self: OnnxValue, other: Operand) -> OnnxValue:
        if not isinstance(other, OnnxValue) and other == neutral:
            return self
        return self.g.node(op_type, other, self) if is_reflected else self.g.node(op_type, self, other)

    return method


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

    __add__ = __radd__ = _operator("Add", neutral=0)
    __mul__ = __rmul__ = _operator("Mul", neutral=1)
    __sub__, __rsub__ = _operator("Sub", neutral=0), _operator("Sub", is_reflected=True)
    __truediv__, __rtruediv__ = _operator("Div", neutral=1), _operator("Div", is_reflected=True)
    __gt__, __lt__, __and__, __or__ = _operator("Greater"), _operator("Less"), _operator("And"), _operator("Or")

    def __invert__(self) -> OnnxValue:
        return self.g.node("Not", self)

    def __floordiv__(self, other: Operand) -> OnnxValue:
        """Integers are taken for sizes and indices, which are not negative."""
        return self.g.node("Floor", self / other) if self.dtype.kind == "f" else self / other

    def __rfloordiv__(self, other: float) -> OnnxValue:
        return self.g.const(other, self.dtype) // self


Operand = OnnxValue | float
Size = OnnxValue | int  # a number, or an int64 tensor of one element
