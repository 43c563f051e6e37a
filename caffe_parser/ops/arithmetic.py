"""Sums, products, powers and reductions."""

from caffe_parser.graph import Floats, Shape, defines
from caffe_parser.graph.shape import Dim, at_least, mismatch, product, replaced, same_shape

PRODUCT, SUM, MAXIMUM = 0, 1, 2  # Eltwise's `mode`
TOTAL, ABSOLUTE_TOTAL, SQUARES_TOTAL, MEAN = 1, 2, 3, 4  # Reduction's `operation`


def _along(x: Shape, operand: Shape, axis: int) -> Shape:
    """An operand's axes equal those of `x` from `axis` on: a size of 1 does not broadcast."""
    end = axis + len(operand)
    return (*x[:axis], *same_shape(operand, x[axis:end], "the operand"), *x[end:])


@defines("Scale")
def scale(
    x: Shape,
    scale: Shape,
    bias: Shape | None,
    *,
    axis: int = 1,
    num_axes: int = 1,
    scale_from_blob: bool = True,
) -> Shape:
    if bias is not None:
        same_shape(bias, scale, "the bias")
    return _along(x, scale, axis)


@defines("Bias")
def bias(x: Shape, bias: Shape, *, axis: int = 1, num_axes: int = 1, bias_from_blob: bool = True) -> Shape:
    return _along(x, bias, axis)


@defines("Eltwise")
def eltwise(*x: Shape, N: int, mode: int = SUM, coeff: Floats = ()) -> Shape:
    """`coeff`, if any, weights a sum."""
    shape = x[0]
    for index, other in enumerate(x[1:], 2):
        shape = same_shape(other, shape, f"bottom {index}")
    return shape


@defines("Power")
def power(x: Shape, *, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Shape:
    return x


@defines("Exp", "Log")
def exp_or_log(x: Shape, *, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Shape:
    """Of `shift + scale * x`. A base of -1 means e."""
    return x


@defines("Reduction")
def reduction(x: Shape, *, operation: int = TOTAL, axis: int = 0, coeff: float = 1.0) -> Shape:
    """Over all axes from `axis` on."""
    return x[:axis]


def _ranking(size: Dim, top_k: int) -> int:
    if isinstance(size, int) and top_k > size:
        raise mismatch(f"top_k is {top_k}, but there are only {size} values to rank")
    return top_k


@defines("ArgMax")
def argmax(x: Shape, *, axis: int, top_k: int = 1, out_max_val: bool = False) -> Shape:
    """The indices of the largest values, or those values. A tie goes to the larger index."""
    return replaced(x, axis, _ranking(x[axis], top_k))


@defines("ArgMaxFlat")
def argmax_flat(x: Shape, *, top_k: int = 1, out_max_val: bool = False) -> Shape:
    """ArgMax over each whole item: the indices, and after them the values if asked for."""
    size = product(at_least(x, 1)[1:])
    return (x[0], 1 + out_max_val, _ranking(size, top_k), *(1,) * (len(x) - 3))
