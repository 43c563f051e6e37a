"""Sums, products, powers and reductions."""

import math
from functools import reduce

import numpy as np

from caffe_parser.graph import Array, Floats
from caffe_parser.kernels.registry import computes
from caffe_parser.ops.arithmetic import ABSOLUTE_TOTAL, MAXIMUM, MEAN, PRODUCT, SQUARES_TOTAL, SUM


def along(x: Array, operand: Array, axis: int) -> Array:
    """`operand`, shaped to meet the axes of `x` from `axis` on."""
    return operand.reshape(operand.shape + (1,) * (x.ndim - axis - operand.ndim))


@computes("Scale")
def scale(x: Array, scale: Array, bias: Array | None, *, axis: int, **_: object) -> Array:
    y: Array = x * along(x, scale, axis)
    if bias is not None:
        y += along(x, bias, axis)
    return y


@computes("Bias")
def bias(x: Array, bias: Array, *, axis: int, **_: object) -> Array:
    return np.asarray(x + along(x, bias, axis))


@computes("Eltwise")
def eltwise(*x: Array, N: int, mode: int, coeff: Floats) -> Array:
    terms = (weight * term for weight, term in zip(coeff, x, strict=True)) if coeff else x
    operations: dict[int, np.ufunc] = {PRODUCT: np.multiply, SUM: np.add, MAXIMUM: np.maximum}
    return reduce(operations[mode], terms)


@computes("Power")
def power(x: Array, *, power: float, scale: float, shift: float) -> Array:
    return (shift + scale * x) ** power


@computes("Exp")
def exp(x: Array, *, base: float, scale: float, shift: float) -> Array:
    return np.exp((shift + scale * x) * (1.0 if base == -1 else math.log(base)))


@computes("Log")
def log(x: Array, *, base: float, scale: float, shift: float) -> Array:
    return np.log(shift + scale * x) / (1.0 if base == -1 else math.log(base))


@computes("Reduction")
def reduction(x: Array, *, operation: int, axis: int, coeff: float) -> Array:
    terms = np.abs(x) if operation == ABSOLUTE_TOTAL else x * x if operation == SQUARES_TOTAL else x
    total: Array = coeff * terms.sum(tuple(range(axis, x.ndim)), np.float64)
    return total / math.prod(x.shape[axis:]) if operation == MEAN else total


@computes("ArgMax")
def argmax(x: Array, *, axis: int, top_k: int, out_max_val: bool) -> Array:
    backwards = np.flip(x, axis)  # so that a tie goes to the larger index
    if top_k == 1:
        places = backwards.argmax(axis, keepdims=True)
    else:
        places = np.argsort(-backwards, axis, kind="stable").take(range(top_k), axis)
    return np.asarray(np.take_along_axis(backwards, places, axis) if out_max_val else x.shape[axis] - 1 - places)


@computes("ArgMaxFlat")
def argmax_flat(x: Array, *, top_k: int, out_max_val: bool) -> Array:
    items = x.reshape(len(x), 1, math.prod(x.shape[1:]))
    rows = [argmax(items, axis=2, top_k=top_k, out_max_val=values) for values in (False, True)[: 1 + out_max_val]]
    return np.concatenate(rows, 1).reshape(len(x), len(rows), top_k, *[1] * (x.ndim - 3))
