"""Scale, Bias, Eltwise and reductions."""

from typing import Any

from caffe_parser.graph import Edge, Floats
from caffe_parser.targets.air.mapping import AirBuilder, maps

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
