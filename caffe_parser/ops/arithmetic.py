"""Caffe's sums, products, powers and reductions."""

import math
from enum import IntEnum
from functools import reduce
from typing import Annotated, Any

import numpy as np

from caffe_parser.graph import Array, Edge, Node, Shape, Trait
from caffe_parser.graph.attributes import Axis, Count, Floats, Holds, require
from caffe_parser.graph.shape import mismatch, replaced, same_shape
from caffe_parser.ops.built_in import call, composes, computes, defines, elementwise


class Combine(IntEnum):
    """Eltwise's `mode`. These numbers, like those of the other choices, are GE's and Caffe's."""

    PROD, SUM, MAX = 0, 1, 2


class Reduce(IntEnum):
    """Reduction's `operation`: of the values, their magnitudes or their squares."""

    SUM, ASUM, SUMSQ, MEAN = 1, 2, 3, 4


def along(x: Array, operand: Array, axis: int) -> Array:
    """`operand`, shaped to meet the axes of `x` from `axis` on."""
    return operand.reshape(operand.shape + (1,) * (x.ndim - axis - operand.ndim)) if operand.ndim else operand


def _along_shape(x: Shape, operand: Shape, axis: int) -> Shape:
    """An operand's axes equal those of `x` from `axis` on: a size of 1 does not broadcast."""
    require(axis >= 0, "an axis that counts from the front")
    end = axis + len(operand)
    return (*x[:axis], *same_shape(operand, x[axis:end], "the operand"), *x[end:])


def _by_channel(node: Node) -> tuple[Any, Any] | None:
    operand = node.operands[1]
    if (operand.rank, node.attrs["axis"]) != (1, 1) and set(operand.shape) - {1}:
        return None
    return vector(node.inputs.get("scale"), 1), vector(node.inputs["bias"], 0)


def vector(constant: Edge | None, default: float) -> Array:
    """A constant's values in a row, in float64."""
    tensor = constant and constant.constant
    return tensor.read(0, tensor.size).astype(np.float64) if tensor else np.array([default], np.float64)


@defines("Scale", traits=Trait.ELEMENTWISE | Trait.FOLLOWS, affine=_by_channel)
def scale_shape(
    x: Shape, scale: Shape, bias: Shape | None, *, axis: int = 1, num_axes: int = 1, scale_from_blob: bool = True
) -> Shape:
    """`x * scale + bias`, whose axes are those of `x` from `axis` on. Only GE reads the other attributes."""
    if bias is not None:
        same_shape(bias, scale, "the bias")
    return _along_shape(x, scale, axis)


@composes("Scale")
def scale(x: Array, scale: Array, bias: Array | None, *, axis: int, **_: object) -> Any:
    y = x * along(x, scale, axis)
    return y if bias is None else y + along(x, bias, axis)


@defines("Bias", traits=Trait.ELEMENTWISE | Trait.FOLLOWS, affine=_by_channel)
def bias_shape(x: Shape, bias: Shape, *, axis: int = 1, num_axes: int = 1, bias_from_blob: bool = True) -> Shape:
    """`x + bias`, lined up as in Scale."""
    return _along_shape(x, bias, axis)


@composes("Bias")
def bias(x: Array, bias: Array, *, axis: int, **_: object) -> Any:
    return x + along(x, bias, axis)


@defines(
    "Eltwise",
    traits=lambda mode, **_: (
        Trait.ELEMENTWISE | Trait.FOLLOWS | (Trait.NONE if mode == Combine.PROD else Trait.KEEPS_GAIN)
    ),
)
def eltwise_shape(*x: Shape, N: Count, mode: Combine = Combine.SUM, coeff: Floats = ()) -> Shape:
    """Of `N` inputs of one shape. `coeff`, if any, weights a sum."""
    require(len(x) == N and (not coeff or (len(coeff), mode) == (N, Combine.SUM)), "N inputs, and for a sum N coeff")
    shape = x[0]
    for index, other in enumerate(x[1:], 2):
        shape = same_shape(other, shape, f"bottom {index}")
    return shape


@composes("Eltwise")
def eltwise(*x: Array, N: int, mode: Combine, coeff: Floats) -> Any:
    if not coeff:
        operations: list[np.ufunc] = [np.multiply, np.add, np.maximum]
        return reduce(operations[mode], x)
    total = x[0] * coeff[0]
    for term, weight in zip(x[1:], coeff[1:], strict=True):
        total = total - term if weight == -1 else total + term * weight
    return total


@elementwise(
    "Power",
    is_composite=True,
    is_identity=lambda node: node.attrs == {"power": 1, "scale": 1, "shift": 0},
    affine=lambda node: np.array([[node.attrs["scale"]], [node.attrs["shift"]]]) if node.attrs["power"] == 1 else None,
)
def power(x: Array, *, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Array:
    """`(scale * x + shift) ** power`."""
    y: Array = (x * scale + shift) ** power
    return y


Base = Annotated[float, Holds("float above 0, or -1 for e", lambda base: base > 0 or base == -1)]
LogBase = Annotated[float, Holds("float above 0 but not 1, or -1 for e", lambda base: 0 < base != 1 or base == -1)]


@elementwise("Exp")
def exp(x: Array, *, base: Base = -1.0, scale: float = 1.0, shift: float = 0.0) -> Array:
    """`base ** (scale * x + shift)`."""
    y: Array = np.exp((shift + scale * x) * (1.0 if base == -1 else math.log(base)))
    return y


@elementwise("Log")
def log(x: Array, *, base: LogBase = -1.0, scale: float = 1.0, shift: float = 0.0) -> Array:
    """The logarithm of `scale * x + shift`."""
    return np.log(shift + scale * x) / (1.0 if base == -1 else math.log(base))


@defines("Reduction")
def reduction_shape(x: Shape, *, operation: Reduce = Reduce.SUM, axis: Axis = 0, coeff: float = 1.0) -> Shape:
    """Over all axes from `axis` on, times `coeff`."""
    return x[:axis]


@composes("Reduction")
def reduction(x: Array, *, operation: Reduce, axis: int, coeff: float) -> Any:
    terms = abs(x) if operation == Reduce.ASUM else x * x if operation == Reduce.SUMSQ else x
    return call("ReduceMean" if operation == Reduce.MEAN else "ReduceSum", terms, axes=range(axis, x.ndim)) * coeff


@defines("ArgMax", discrete=lambda out_max_val, **_: [] if out_max_val else ["y"])
def argmax_shape(x: Shape, *, axis: Axis, top_k: Count = 1, out_max_val: bool = False) -> Shape:
    """The indices of the `top_k` largest values, or those values. A tie goes to the larger index."""
    if isinstance(size := x[axis], int) and top_k > size:
        raise mismatch(f"top_k is {top_k}, but there are only {size} values to rank")
    return replaced(x, axis, top_k)


@computes("ArgMax")
def argmax(x: Array, *, axis: int, top_k: int, out_max_val: bool) -> Array:
    backwards = np.flip(x, axis)  # so that a tie goes to the larger index
    if top_k == 1:
        places = backwards.argmax(axis, keepdims=True)
    else:
        places = np.argsort(-backwards, axis, kind="stable").take(range(top_k), axis)
    return np.asarray(np.take_along_axis(backwards, places, axis) if out_max_val else x.shape[axis] - 1 - places)
