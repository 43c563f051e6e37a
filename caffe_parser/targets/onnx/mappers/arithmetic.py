"""Sums, products, powers and reductions."""

import math
from functools import reduce
from typing import Any

from caffe_parser.graph import Floats, Tensor
from caffe_parser.ops.arithmetic import ABSOLUTE_TOTAL, MAXIMUM, MEAN, PRODUCT, SQUARES_TOTAL, TOTAL
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import OnnxValue, Size

_REDUCTIONS = {
    TOTAL: "ReduceSum",
    ABSOLUTE_TOTAL: "ReduceL1",
    SQUARES_TOTAL: "ReduceSumSquare",
    MEAN: "ReduceMean",
}
_EPSILON = 2.0**-10  # with a variance of 1 less this, both exact in float16, a normalization divides by 1


def _aligned(g: OnnxBuilder, operand: OnnxValue, x: OnnxValue, axis: int) -> OnnxValue:
    """Caffe lines an operand up from `axis`, and ONNX from the last axis."""
    return g.unsqueeze(operand, *range(operand.rank, x.rank - axis)) if operand.rank else operand


@maps("Scale", precision="follow")
def scale(g: OnnxBuilder, x: OnnxValue, scale: OnnxValue, bias: OnnxValue | None, *, axis: int, **_: Any) -> OnnxValue:
    if bias and bias.constant and scale.constant and axis == scale.rank == 1:
        # ONNX's one op for a gain and an offset.
        mean, variance = (g.const(Tensor.full(scale.constant.shape, value), x.dtype) for value in (0, 1 - _EPSILON))
        return g.node("BatchNormalization", x, scale, bias, mean, variance, epsilon=_EPSILON)
    y = x * _aligned(g, scale, x, axis)
    return y + _aligned(g, bias, x, axis) if bias else y


@maps("Bias", precision="follow")
def bias(g: OnnxBuilder, x: OnnxValue, bias: OnnxValue, *, axis: int, **_: Any) -> OnnxValue:
    return x + _aligned(g, bias, x, axis)


@maps("Eltwise", precision="follow")
def eltwise(g: OnnxBuilder, *x: OnnxValue, N: int, mode: int, coeff: Floats) -> OnnxValue:
    if mode in (MAXIMUM, PRODUCT):
        return reduce(lambda a, b: g.node("Max" if mode == MAXIMUM else "Mul", a, b), x)
    weights = coeff or (1,) * N
    total = x[0] * weights[0]
    for term, weight in zip(x[1:], weights[1:], strict=True):
        total = total - term if weight == -1 else total + term * weight
    return total


@maps("Power")
def power(g: OnnxBuilder, x: OnnxValue, *, power: float, scale: float, shift: float) -> OnnxValue:
    base = x * scale + shift
    if power == 2:
        return base * base
    return base if power == 1 else g.node("Sqrt", base) if power == 0.5 else g.node("Pow", base, power)


@maps("Exp")
def exp(g: OnnxBuilder, x: OnnxValue, *, base: float, scale: float, shift: float) -> OnnxValue:
    log_base = 1 if base == -1 else math.log(base)
    return g.node("Exp", x * (scale * log_base) + shift * log_base)


@maps("Log")
def log(g: OnnxBuilder, x: OnnxValue, *, base: float, scale: float, shift: float) -> OnnxValue:
    return g.node("Log", x * scale + shift) * (1 if base == -1 else 1 / math.log(base))


@maps("Reduction")
def reduction(g: OnnxBuilder, x: OnnxValue, *, operation: int, axis: int, coeff: float) -> OnnxValue:
    return g.reduce(_REDUCTIONS[operation], x, range(axis, x.rank), keepdims=False) * coeff


def _ranked(g: OnnxBuilder, x: OnnxValue, axis: int, size: Size, top_k: int) -> tuple[OnnxValue, OnnxValue]:
    """The largest values and their indices. Caffe gives a tie to the larger index, and ONNX to the smaller."""
    if top_k == 1 and g.opset >= 12:
        return g.reduce("ReduceMax", x, [axis]), g.node("ArgMax", x, axis=axis, select_last_index=1)
    values, from_end = g.top_k(g.flip(x, axis, size), top_k, axis)
    return values, size - 1 - from_end


@maps("ArgMax")
def argmax(g: OnnxBuilder, x: OnnxValue, *, axis: int, top_k: int, out_max_val: bool) -> OnnxValue:
    values, indices = _ranked(g, x, axis, g.size(x, axis), top_k)
    return values if out_max_val else indices


@maps("ArgMaxFlat")
def argmax_flat(g: OnnxBuilder, x: OnnxValue, *, top_k: int, out_max_val: bool) -> OnnxValue:
    values, indices = _ranked(g, g.node("Flatten", x), 1, g.count(g.sizes(x)[1:]), top_k)
    rows = g.concat([g.real(indices), values], 1) if out_max_val else indices
    return g.reshape(rows, [-1, 1 + out_max_val, top_k, *[1] * (x.rank - 3)])
