"""The ops behind NumPy's functions on a `Value`. Each computes what its NumPy namesake does."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from caffe_parser.graph import BOOL, INT, Array, Dim, Shape, Trait, mismatch, show, static
from caffe_parser.graph.attributes import Axes, Axis, Ints, Sizes, require
from caffe_parser.graph.shape import END, at_least, broadcast, left_over, linear, replaced, same_shape, with_rank
from caffe_parser.ops.built_in import computes, defines, elementwise
from caffe_parser.ops.indices import as_indices, rows_of


def _unary(op_type: str, function: np.ufunc, **facts: Any) -> None:
    def kernel(x: Array) -> Any:
        return function(x)

    kernel.__doc__ = f"`np.{function.__name__}(x)`."
    elementwise(op_type, **facts)(kernel)


def _binary(op_type: str, function: np.ufunc, **facts: Any) -> None:
    def kernel(x1: Array, x2: Array) -> Any:
        return function(x1, x2)

    kernel.__doc__ = f"`np.{function.__name__}(x1, x2)`."
    elementwise(op_type, **facts)(kernel)


def _reduction(op_type: str, function: Callable[..., Any], **facts: Any) -> None:
    def shape(x: Shape, *, axes: Axes, keep_dims: bool = False) -> Shape:
        require(axes, "at least one axis")
        return tuple(1 if axis in axes else dim for axis, dim in enumerate(x) if keep_dims or axis not in axes)

    shape.__doc__ = f"`np.{function.__name__}(x, axes)`."
    defines(op_type, **facts)(shape)
    # In float64, since NumPy adds up one by one along every axis but the last, and would lose digits.
    wide = {"dtype": np.float64} if function in (np.sum, np.mean) else {}
    computes(op_type)(lambda x, axes, keep_dims: function(x, axes, keepdims=keep_dims, **wide))


_unary("Abs", np.abs, kinds="if", traits=Trait.FOLLOWS)
_unary("Neg", np.negative, kinds="if", traits=Trait.FOLLOWS)
_unary("Tanh", np.tanh, traits=Trait.FOLLOWS)
_unary("Sqrt", np.sqrt)
_unary("Sin", np.sin)
_unary("Cos", np.cos)
_unary("Floor", np.floor, discrete=["y"])
_unary("Ceil", np.ceil, discrete=["y"])
_unary("Rint", np.rint, discrete=["y"])
_unary("Sign", np.sign, discrete=["y"])
_unary("LogicalNot", np.logical_not, kinds="b")

_binary("Add", np.add, kinds="if", traits=Trait.FOLLOWS)
_binary("Sub", np.subtract, kinds="if", traits=Trait.FOLLOWS)
_binary("Mul", np.multiply, kinds="if", traits=Trait.FOLLOWS)
_binary("Maximum", np.maximum, kinds="if", traits=Trait.FOLLOWS)
_binary("Minimum", np.minimum, kinds="if", traits=Trait.FOLLOWS)
_binary("RealDiv", np.true_divide)
_binary("FloorDiv", np.floor_divide, kinds="if", discrete=["y"])
_binary("Pow", np.power)
_binary("Greater", np.greater, kinds="if", gives=BOOL)
_binary("Equal", np.equal, kinds="if", gives=BOOL)
_binary("LogicalAnd", np.logical_and, kinds="b")
_binary("LogicalOr", np.logical_or, kinds="b")

_reduction("ReduceSum", np.sum, kinds="if")
_reduction("ReduceProd", np.prod, kinds="if")
_reduction("ReduceMean", np.mean)
_reduction("ReduceMax", np.max, kinds="if", traits=Trait.FOLLOWS)
_reduction("ReduceMin", np.min, kinds="if", traits=Trait.FOLLOWS)


@elementwise("Cast", kinds="bif", gives=lambda dtype: np.dtype(dtype))
def cast(x: Array, *, dtype: Literal["float32", "float16", "int64", "bool"]) -> Array:
    """`x.astype(dtype)`."""
    return x.astype(dtype)


@elementwise("SelectV2", kinds="if", indices=["condition"], traits=Trait.FOLLOWS)
def select(condition: Array, then: Array, otherwise: Array) -> Array:
    """`np.where(condition, then, otherwise)`."""
    return np.where(condition, then, otherwise)


@defines("ArgMaxV2", gives=INT)
def first_largest_shape(x: Shape, *, axis: Axis) -> Shape:
    """`np.argmax(x, axis)`: a tie goes to the lower index."""
    return x[:axis] + x[axis + 1 :]


@defines("Cumsum", kinds="if")
def running_sum_shape(x: Shape, *, axis: Axis) -> Shape:
    """`np.cumsum(x, axis)`."""
    return x


@defines("BatchMatMul", traits=Trait.HALF, cost=lambda y, x1, x2: math.prod(y) * x1[-1])
def matmul_shape(x1: Shape, x2: Shape) -> Shape:
    """`x1 @ x2`, of two axes or more."""
    if len(inner := {dim for dim in (at_least(x1, 2)[-1], at_least(x2, 2)[-2]) if isinstance(dim, int)}) > 1:
        raise mismatch(f"a matrix product's inner sizes differ: {show(inner)}")
    return (*broadcast(x1[:-2], x2[:-2]), x1[-2], x2[-1])


@defines("GatherV2", kinds="bif", indices=["indices"], traits=Trait.FOLLOWS, samples={"indices": rows_of("x")})
def take_shape(x: Shape, indices: Shape, *, axis: Axis = 0) -> Shape:
    """`np.take(x, indices, axis)`. An index is not negative, and a float is truncated."""
    return (*x[:axis], *indices, *x[axis + 1 :])


@computes("GatherV2")
def take(x: Array, indices: Array, *, axis: int) -> Any:
    return x.take(as_indices(indices, x.shape[axis], "an index"), axis)


@defines("GatherElements", kinds="bif", indices=["indices"], traits=Trait.FOLLOWS, samples={"indices": rows_of("x")})
def take_along_shape(x: Shape, indices: Shape, *, axis: Axis) -> Shape:
    """`np.take_along_axis(x, indices, axis)`, with equal sizes on the other axes. An index is not negative."""
    return same_shape(with_rank(indices, len(x), "the indices"), replaced(x, axis, indices[axis]), "the indices")


@computes("GatherElements")
def take_along(x: Array, indices: Array, *, axis: int) -> Array:
    return np.take_along_axis(x, as_indices(indices, x.shape[axis], "an index"), axis)


@defines("ReshapeTo", kinds="bif", traits=Trait.VIEW)
def reshape_to_shape(x: Shape, *, shape: Sizes) -> Shape:
    """`x.reshape(shape)`, for sizes that are worked out when the model runs."""
    require(shape.count(-1) <= 1, "at most one size of -1")
    rest = left_over(x, [dim for dim in shape if dim != -1])
    if rest == 0 or (-1 not in shape and isinstance(rest, int) and rest != 1):
        raise mismatch(f"{show(x)} cannot be reshaped to {show(shape)}")
    return tuple(rest if dim == -1 else dim for dim in shape)


@defines("BroadcastTo", kinds="bif", traits=Trait.MOVES)
def broadcast_to_shape(x: Shape, *, shape: Sizes) -> Shape:
    """`np.broadcast_to(x, shape)`."""
    pairs = zip(broadcast(x, shape), shape, strict=False)
    if len(x) > len(shape) or any(isinstance(wanted, int) and dim not in (wanted, None) for dim, wanted in pairs):
        raise mismatch(f"{show(x)} cannot be broadcast to {show(shape)}")
    return shape


@defines("StridedSlice", kinds="bif", traits=Trait.MOVES)
def slice_shape(x: Shape, *, axes: Axes, begins: Sizes, ends: Sizes, steps: Ints) -> Shape:
    """`x[begin:end:step]` along each of `axes`."""
    require(len(axes) == len(begins) == len(ends) == len(steps) and all(steps), "a begin, end and step for each axis")
    shape = list(x)
    for axis, begin, end, step in zip(axes, begins, ends, steps, strict=True):
        if not (isinstance(begin, int) and isinstance(end, int)):
            shape[axis] = None
        elif isinstance(size := x[axis], int):
            shape[axis] = len(range(size)[begin:end:step])
        elif (begin < 0) == (end < 0) and not range(begin, end, step):
            shape[axis] = 0  # at any size, as in `x[edge:-edge]` with an edge of 0
        elif (begin, end, step) not in ((0, END, 1), (-1, -END, -1)):
            shape[axis] = None
    return tuple(shape)


@computes("StridedSlice")
def strided_slice(x: Array, *, axes: Ints, begins: Ints, ends: Ints, steps: Ints) -> Array:
    parts = dict(zip(axes, map(slice, begins, ends, steps), strict=True))
    return x[tuple(parts.get(axis, slice(None)) for axis in range(x.ndim))]


@defines("Pad", traits=Trait.FOLLOWS)
def pad_shape(
    x: Shape,
    *,
    begins: Sizes,
    ends: Sizes,
    mode: Literal["constant", "edge", "reflect"] = "constant",
    value: float = 0.0,
) -> Shape:
    """`np.pad`, with a width before and after each axis. A reflection is narrower than its axis."""
    require(len(x) == len(begins) == len(ends), "a width before and after each axis")
    shape = list[Dim]()
    for dim, *widths in zip(x, begins, ends, strict=True):
        for width in static(widths) or ():
            require(width >= 0, "no negative width")
            require(mode != "reflect" or not isinstance(dim, int) or width < dim, "a reflection narrower than its axis")
        shape.append(None if (known := static(widths)) is None else linear(dim, plus=sum(known)))
    return tuple(shape)


@computes("Pad")
def pad(x: Array, *, begins: Ints, ends: Ints, mode: Any, value: float) -> Any:
    return np.pad(
        x, list(zip(begins, ends, strict=True)), mode, **{"constant_values": value} if mode == "constant" else {}
    )


@defines("Sizes", gives=INT)
def sizes_shape(*, sizes: Sizes) -> Shape:
    """The sizes themselves, as a vector."""
    return (len(sizes),)


@defines("Range", gives=INT)
def range_shape(*, count: Sizes) -> Shape:
    """`np.arange` of the one size in `count`."""
    require(len(count) == 1, "one count")
    return count


computes("ArgMaxV2")(np.argmax)
computes("Cumsum")(np.cumsum)
computes("BatchMatMul")(np.matmul)
computes("ReshapeTo")(lambda x, shape: x.reshape(shape))
computes("BroadcastTo")(np.broadcast_to)
computes("Sizes")(lambda sizes: np.array(sizes))
computes("Range")(lambda count: np.arange(*count))
