"""Scale, Bias, Eltwise and reductions."""

from typing import Any

from caffe_parser.graph import FLOAT, Edge, Floats
from caffe_parser.graph.shape import replaced
from caffe_parser.targets.air.mappers.indices import index_range
from caffe_parser.targets.air.mapping import INT32, AirBuilder, TypeCode, at_most, maps

_OPERANDS = 32  # of one Eltwise


@maps("Scale", "Bias")
def scale_or_bias(g: AirBuilder, x: Edge, operand: Edge, *rest: Edge | None, **attrs: Any) -> Edge:
    """GE checks `axis` even for a scalar, which has none."""
    attrs["num_axes"] = operand.rank
    y = g.op(g.source.type, g.with_rank(x, max(x.rank, 1)), operand, *rest, **attrs)
    return g.with_rank(y, x.rank)


@maps("Eltwise")
def eltwise(g: AirBuilder, *x: Edge, N: int, mode: int, coeff: Floats) -> Edge:
    y = x[0]
    for start in range(1, max(N, 2), _OPERANDS - 1):
        run = slice(start, start + _OPERANDS - 1)
        weights: dict[str, Any] = {"coeff": (coeff[0] if start == 1 else 1.0, *coeff[run])} if coeff else {}
        y = g.op("Eltwise", y, *x[run], N=1 + len(x[run]), mode=mode, **weights)
    return y


@maps("Reduction")
def reduction(g: AirBuilder, x: Edge, *, operation: int, axis: int, coeff: float) -> Edge:
    """Where Caffe gives a scalar, GE gives shape (1)."""
    y = g.op("Reduction", x, out=x.shape[:axis] or (1,), operation=operation, axis=axis, coeff=coeff)
    return g.with_rank(y, axis)


def _largest_value(g: AirBuilder, x: Edge, axis: int) -> Edge:
    return g.op("ReduceMax", x, g.ints([axis]), out=replaced(x.shape, axis, 1), keep_dims=True)


def _place_of_largest(g: AirBuilder, x: Edge, axis: int) -> Edge:
    """Caffe takes the last of equal values. ArgMaxV2 takes the first, and ArgMaxWithK does not say."""
    last = g.ints(index_range(x.shape[axis]) - 1)
    backwards, shape = g.op("ReverseV2D", x, axis=[axis]), x.shape[:axis] + x.shape[axis + 1 :]
    from_end = g.op("ArgMaxV2", backwards, g.ints(axis), out=shape, out_type=INT32, dtype=TypeCode.INT32)
    places = g.cast(g.op("Sub", last, from_end, out=shape), FLOAT)
    return g.reshape_by(places, [1], replaced(x.shape, axis, 1), axis=axis, num_axes=0)


@maps("ArgMax")
def argmax(g: AirBuilder, x: Edge, *, axis: int, top_k: int, out_max_val: bool) -> Edge:
    at_most(1, "top_k", top_k)
    return (_largest_value if out_max_val else _place_of_largest)(g, x, axis)
