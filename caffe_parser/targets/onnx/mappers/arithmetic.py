"""Caffe's arithmetic, where it is no composite or ONNX has one op for it."""

import math
from typing import Any

from caffe_parser.graph import Node, Tensor
from caffe_parser.graph.shape import static
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps

_EPSILON = 2.0**-10  # with a variance of 1 less this, both exact in float16, a normalization divides by 1


def _is_gain_and_offset(node: Node) -> bool:
    _, *operands = node.inputs.values()
    return node.attrs["axis"] == 1 and all(x and x.constant and x.rank == 1 for x in operands)


@maps("Scale", when=_is_gain_and_offset)
def scale(g: OnnxBuilder, x: OnnxValue, scale: OnnxValue, bias: OnnxValue, **_: Any) -> OnnxValue:
    shape = static(scale.shape) or ()
    mean, variance = (g.const(Tensor.full(shape, value).astype(x.dtype)) for value in (0, 1 - _EPSILON))
    return g.node("BatchNormalization", x, scale, bias, mean, variance, epsilon=_EPSILON)


@maps("Exp")
def exp(g: OnnxBuilder, x: OnnxValue, *, base: float, scale: float, shift: float) -> OnnxValue:
    log_base = 1 if base == -1 else math.log(base)
    return g.node("Exp", x * (scale * log_base) + shift * log_base)


@maps("Log")
def log(g: OnnxBuilder, x: OnnxValue, *, base: float, scale: float, shift: float) -> OnnxValue:
    return g.node("Log", x * scale + shift) * (1 if base == -1 else 1 / math.log(base))


@maps("ArgMax")
def argmax(g: OnnxBuilder, x: OnnxValue, *, axis: int, top_k: int, out_max_val: bool) -> OnnxValue:
    """Caffe gives a tie to the larger index, and ONNX to the smaller."""
    if top_k == 1 and g.opset >= 12:
        return g.reduce("ReduceMax", x, [axis]) if out_max_val else g.node("ArgMax", x, axis=axis, select_last_index=1)
    size = g.size(x, axis)
    values, from_end = g.top_k(g.flip(x, axis, size), top_k, axis)
    return values if out_max_val else size - 1 - from_end
