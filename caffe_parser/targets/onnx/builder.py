"""What a mapper works with: the ops whose form differs between opsets, and sizes that may be dynamic."""

import math
from collections.abc import Sequence

import numpy as np

from caffe_parser.graph import FLOAT, INT
from caffe_parser.graph.formula import ARITHMETIC
from caffe_parser.targets.onnx.emitter import Emitter
from caffe_parser.targets.onnx.value import OnnxValue, Operand, Size


class OnnxBuilder(Emitter):
    def entering(self, x: OnnxValue) -> OnnxValue:
        """An input as the net reads it. A target may put a check in between."""
        return x

    # Sizes

    def size(self, x: OnnxValue, axis: int) -> Size:
        """A number where the size is static, so that arithmetic on it costs nothing."""
        if x.known_shape is not None and isinstance(dim := x.shape[axis], int):
            return dim
        return self.node("Gather", self.node("Shape", x), self.ints([axis]))

    def sizes(self, x: OnnxValue) -> list[Size]:
        return [self.size(x, axis) for axis in range(x.rank)]

    def vector(self, sizes: Sequence[Size]) -> OnnxValue:
        parts = [size if isinstance(size, OnnxValue) else self.ints([size]) for size in sizes]
        return self.concat(parts or [self.ints([])], 0)

    def arithmetic(self, left: Size, right: Size, sign: str) -> Size:
        """A step of a size's formula. ONNX's Div serves as long as nothing can be negative."""
        is_signed = any(x < 0 if isinstance(x, int) else x.may_be_negative for x in (left, right))
        if sign == "//" and is_signed and not (isinstance(left, int) and isinstance(right, int)):
            result: Size = self.floor_divide(self.vector([left]), self.vector([right]))
        else:
            result = ARITHMETIC[sign](left, right)
        if isinstance(result, OnnxValue):
            result.may_be_negative |= is_signed or sign == "-"
        return result

    def floor_divide(self, left: OnnxValue, right: OnnxValue) -> OnnxValue:
        """ONNX divides integers towards 0, and NumPy downwards."""
        if left.dtype != INT:
            return left // right
        self.need(9)  # to compare integers
        quotient = left / right
        return quotient - self.cast((left - quotient * right) * right < 0, INT)

    def least(self, first: Size, second: Size) -> Size:
        if isinstance(first, int) and isinstance(second, int):
            return min(first, second)
        first, second = self.vector([first]), self.vector([second])
        return self.node("Where", first < second, first, second)  # Min takes integers only from opset 12

    def arange(self, count: Size) -> OnnxValue:
        if isinstance(count, int):
            self.reserve(count)
            return self.ints(np.arange(count))
        return self.node("Range", 0, self.reshape(count, []), 1)

    def full(self, sizes: Sequence[Size], value: float) -> OnnxValue:
        return self.node("Expand", self.const(value), self.vector(sizes))

    # Layout

    def reshape(self, x: OnnxValue, sizes: Sequence[Size]) -> OnnxValue:
        """As in ONNX, -1 is inferred and 0 copies the size at that place."""
        numbers = [size for size in sizes if isinstance(size, int) and size]
        if x.constant and len(numbers) == len(sizes):
            rest = x.constant.size // abs(math.prod(numbers))
            return self.const(x.constant.reshaped(tuple(rest if n == -1 else n for n in numbers)), name=x.name)
        if x.known_shape == tuple(sizes):
            return x
        return self.node("Reshape", x, self.vector(sizes))

    def unsqueeze(self, x: OnnxValue, *axes: int) -> OnnxValue:
        """With new axes of size 1 at these places."""
        if not axes:
            return x
        if x.constant:
            return self.reshape(x, np.expand_dims(np.broadcast_to(0, x.constant.shape), axes).shape)
        for axis in sorted(axes):  # OpenCV 4 takes one at a time
            x = self._with_axes("Unsqueeze", x, [axis], 13)
        return x

    def squeeze(self, x: OnnxValue, axis: int) -> OnnxValue:
        """Without that axis, whose size is 1."""
        return self._with_axes("Squeeze", x, [axis], 13)

    def transpose(self, x: OnnxValue, *order: int) -> OnnxValue:
        """Output axis i is input axis `order[i]`."""
        return self.node("Transpose", x, perm=order)

    def concat(self, parts: Sequence[OnnxValue], axis: int) -> OnnxValue:
        """The parts, joined along an axis."""
        if len(parts) == 1:
            return parts[0]
        if len(tensors := [part.constant for part in parts if part.constant]) == len(parts):
            self.reserve(sum(tensor.size for tensor in tensors))
            return self.const(np.concatenate([tensor.numpy() for tensor in tensors], axis), parts[0].dtype)
        return self.node("Concat", *parts, axis=axis)

    def slice(self, x: OnnxValue, axis: int, start: Size, end: Size) -> OnnxValue:
        """From `start` up to `end`, along one axis."""
        if x.constant and isinstance(start, int) and isinstance(end, int):
            self.reserve(x.constant.size)
            return self.const(x.constant.numpy()[(slice(None),) * axis + (slice(start, end),)], x.dtype)
        return self.slices(x, [axis], [start], [end])

    def slices(
        self, x: OnnxValue, axes: Sequence[int], begins: Sequence[Size], ends: Sequence[Size], steps: Sequence[int] = ()
    ) -> OnnxValue:
        strides = [self.ints(steps)] if set(steps) - {1} else []
        if self.opset < 10 and not strides and all(isinstance(bound, int) for bound in (*begins, *ends)):
            return self.node("Slice", x, axes=axes, starts=begins, ends=ends)
        self.need(10)
        return self.node("Slice", x, self.vector(begins), self.vector(ends), self.ints(axes), *strides)

    def split(self, x: OnnxValue, axis: int, sizes: Sequence[int]) -> list[OnnxValue]:
        if self.opset < 13:
            return self.nodes("Split", [x], [x.dtype] * len(sizes), axis=axis, split=sizes)
        return self.nodes("Split", [x, self.ints(sizes)], [x.dtype] * len(sizes), axis=axis)

    def gather(self, x: OnnxValue, indices: OnnxValue, axis: int = 0) -> OnnxValue:
        return self.node("Gather", x, indices, axis=axis)

    def flip(self, x: OnnxValue, axis: int, size: Size) -> OnnxValue:
        """By Gather, since Ascend's Slice takes no other step than 1 on the last axis."""
        return self.gather(x, size - 1 - self.arange(size), axis)

    def pad(
        self, x: OnnxValue, begins: Sequence[Size], ends: Sequence[Size], value: float = 0.0, mode: str = "constant"
    ) -> OnnxValue:
        """The mode is always written, since ncnn has no default for it."""
        if self.opset < 11 and all(isinstance(pad, int) for pad in (*begins, *ends)):
            return self.node("Pad", x, pads=[*begins, *ends], value=value, mode=mode)
        self.need(11)
        return self.node("Pad", x, self.vector([*begins, *ends]), *[value] * bool(value), mode=mode)

    # Arithmetic

    def clip(self, x: OnnxValue, low: float, high: float) -> OnnxValue:
        if x.constant:
            return self.node("Min", self.node("Max", x, low), high)
        return (
            self.node("Clip", x, min=float(low), max=float(high))
            if self.opset < 11
            else self.node("Clip", x, low, high)
        )

    def between(self, x: OnnxValue, low: Operand, high: Operand) -> OnnxValue:
        """Clip to bounds that may be tensors. `low` wins where they cross."""
        self.need(8)  # for broadcasting
        return self.node("Max", self.node("Min", x, high), low)

    def reduce(self, op_type: str, x: OnnxValue, axes: Sequence[int], keepdims: bool = True) -> OnnxValue:
        """One of ONNX's reductions, such as "ReduceSum", in the form that the opset has."""
        return self._with_axes(op_type, x, axes, 13 if op_type == "ReduceSum" else 18, keepdims=int(keepdims))

    def top_k(self, x: OnnxValue, count: Size, axis: int) -> list[OnnxValue]:
        """The largest values in falling order, and their indices. A tie goes to the lower index."""
        if self.opset < 10 and isinstance(count, int):
            return self.nodes("TopK", [x], [x.dtype, INT], axis=axis, k=count)
        self.need(10)
        return self.nodes("TopK", [x, self.vector([count])], [x.dtype, INT], axis=axis)

    def real(self, x: Operand) -> OnnxValue:
        """A size, an index or a truth value as float32."""
        return self.cast(x, FLOAT)

    def _with_axes(
        self, op_type: str, x: OnnxValue, axes: Sequence[int], as_input_from: int, **attributes: int
    ) -> OnnxValue:
        if self.opset < as_input_from:
            return self.node(op_type, x, axes=list(axes), **attributes)
        return self.node(op_type, x, self.ints(list(axes)), **attributes)
