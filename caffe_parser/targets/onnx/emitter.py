"""The list of ONNX nodes being made. Arithmetic on constants is done here, and emits nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser import limits
from caffe_parser._generated.onnx_model_pb2 import DataType
from caffe_parser.diagnostics import LayerError, Place
from caffe_parser.graph import BOOL, FLOAT, INT, Array, Shape, Tensor
from caffe_parser.targets.onnx.value import OnnxValue, Operand

# Ops that came after opset 7. Those whose form changed have a method in the builder.
_FIRST_OPSET = {
    "Expand": 8,
    **dict.fromkeys(("ConstantOfShape", "NonZero", "Scatter", "Sign", "Where"), 9),
    **dict.fromkeys(("NonMaxSuppression", "Resize", "ReverseSequence", "RoiAlign"), 10),
    **dict.fromkeys(("CumSum", "GatherElements", "Range", "Round", "ScatterElements"), 11),
}
_RESULT_TYPES = {
    **dict.fromkeys(("Equal", "Greater", "Less"), BOOL),
    **dict.fromkeys(("ArgMax", "NonMaxSuppression", "NonZero", "Shape"), INT),
}
_FOLDS: dict[str, Callable[..., Array]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": lambda a, b: a // b if a.dtype == INT else a / b,
    "Max": np.maximum,
    "Min": np.minimum,
}
_SMALL = 64  # elements in a constant that is worth looking for among the earlier ones


@cache
def data_type(dtype: np.dtype[Any]) -> DataType.ValueType:
    """ONNX's number for a dtype."""
    return DataType.Value(dtype.name.upper())


class OpsetTooLow(Exception):
    pass


@dataclass(eq=False, repr=False)
class OnnxNode:
    """A node whose values have no final names yet."""

    op_type: str
    scope: str  # the name of the op that it comes from
    place: Place
    inputs: Sequence[OnnxValue | None]
    outputs: Sequence[OnnxValue]
    attributes: dict[str, Any]
    domain: str = ""

    @property
    def operands(self) -> list[OnnxValue]:
        return [x for x in self.inputs if x]


class Emitter:
    def __init__(self, opset: int, budget: limits.Budget) -> None:
        self.opset, self._budget = opset, budget
        self.emitted: list[OnnxNode] = []
        self.output_shapes: Sequence[Shape] = ()  # of the op being mapped
        self.scope, self._place = "", Place()  # of the op being mapped
        self._small: dict[tuple[object, ...], OnnxValue] = {}
        self._casts: dict[tuple[OnnxValue, np.dtype[Any]], OnnxValue] = {}

    def begin(self, name: str, place: Place, output_shapes: Sequence[Shape] = ()) -> None:
        """What follows is named after this op of the compute graph."""
        self.scope, self._place, self.output_shapes = name, place, output_shapes

    def need(self, opset: int) -> None:
        """Say that what follows does not exist before `opset`."""
        if self.opset < opset:
            raise OpsetTooLow

    def node(self, op_type: str, /, *inputs: Operand | None, **attributes: Any) -> OnnxValue:
        """A node with one output. A number among the inputs takes the type of the data."""
        data = [value for value in inputs[op_type == "Where" :] if isinstance(value, OnnxValue)]
        dtype = data[0].dtype if data else FLOAT
        values = [x if x is None or isinstance(x, OnnxValue) else self.const(x, dtype) for x in inputs]
        tensors = [value.constant for value in values if value and value.constant]
        if op_type in _FOLDS and len(tensors) == len(values) == 2:
            self.reserve(math.prod(np.broadcast_shapes(*(tensor.shape for tensor in tensors))))
            with np.errstate(all="ignore"):
                return self.const(_FOLDS[op_type](*(tensor.numpy() for tensor in tensors)), dtype)
        return self.nodes(op_type, values, [_RESULT_TYPES.get(op_type, dtype)], **attributes)[0]

    def nodes(
        self, op_type: str, inputs: Sequence[OnnxValue | None], dtypes: Sequence[np.dtype[Any]], /, **attributes: Any
    ) -> list[OnnxValue]:
        """A node with an output for each of `dtypes`."""
        self.need(_FIRST_OPSET.get(op_type, 0))
        return self.emit(op_type, inputs, dtypes, attributes)

    def emit(
        self,
        op_type: str,
        inputs: Sequence[OnnxValue | None],
        dtypes: Sequence[np.dtype[Any]],
        attributes: dict[str, Any],
        domain: str = "",
    ) -> list[OnnxValue]:
        """A node of any domain."""
        self._budget.spend("ONNX nodes", 1, self._place)
        outputs = [OnnxValue(self, dtype, f"{self.scope}/{op_type}") for dtype in dtypes]
        self.emitted.append(OnnxNode(op_type, self.scope, self._place, inputs, outputs, attributes, domain))
        for y in outputs:
            y.producer = self.emitted[-1]
        return outputs

    def const(self, values: ArrayLike | Tensor, dtype: DTypeLike = FLOAT, name: str = "") -> OnnxValue:
        """A constant. Equal small ones are written once."""
        if not isinstance(tensor := values, Tensor):
            with np.errstate(over="ignore"):  # float32's lowest number is float16's minus infinity
                tensor = Tensor.of(tensor, dtype)
        value = OnnxValue(self, tensor.dtype, name or f"{self.scope}/const", tensor.shape, tensor)
        if tensor.size > _SMALL or (tensor is values and tensor.shape):  # weights are not read here
            return value
        return self._small.setdefault((tensor.dtype, tensor.shape, tensor.numpy().tobytes()), value)

    def ints(self, values: ArrayLike) -> OnnxValue:
        return self.const(values, INT)

    def reserve(self, elements: int) -> None:
        """Call before computing a constant in memory."""
        if elements > limits.FOLDED_ELEMENTS:
            message = f"a constant of {elements:,} values is past the limit of {limits.FOLDED_ELEMENTS:,}"
            raise LayerError(message, code="too-large", help="use a smaller input, or a dynamic size")
        self._budget.spend("values in constants", elements, self._place)

    def cast(self, x: Operand, dtype: np.dtype[Any]) -> OnnxValue:
        if not isinstance(x, OnnxValue):
            return self.const(x, dtype)
        if x.dtype == dtype:
            return x
        if (x, dtype) not in self._casts:
            if x.constant is None:
                (result,) = self.nodes("Cast", [x], [dtype], to=data_type(dtype))
            else:
                result = OnnxValue(self, dtype, x.name, constant=x.constant.astype(dtype))
            result.known_shape = x.known_shape
            self._casts[x, dtype] = result
            if x.dtype == INT and dtype.kind == "f":  # a later op may want the index itself
                self._casts[result, INT] = x
        return self._casts[x, dtype]
