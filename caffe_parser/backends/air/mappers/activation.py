"""Activations that GE's Caffe ops lack, composed from those that they have."""

from caffe_parser.backends.air.builder import AirBuilder
from caffe_parser.backends.air.registry import maps
from caffe_parser.graph import Value
from caffe_parser.ops.arithmetic import PRODUCT


@maps("Dropout")
def dropout(g: AirBuilder, x: Value) -> Value:
    return x


@maps("Clip")
def clip(g: AirBuilder, x: Value, *, low: float, high: float) -> Value:
    return g.op("Relu6", x) if (low, high) == (0, 6) else g.op("ClipByValue", x, g.const(low), g.const(high))


@maps("HardSigmoid")
def hard_sigmoid(g: AirBuilder, x: Value, *, alpha: float, beta: float) -> Value:
    return g.power(g.op("Relu6", g.power(x, scale=6 * alpha, shift=6 * beta)), scale=1 / 6)


@maps("HardSwish")
def hard_swish(g: AirBuilder, x: Value) -> Value:
    return g.eltwise(PRODUCT, x, hard_sigmoid(g, x, alpha=1 / 6, beta=0.5))


@maps("Swish")
def swish(g: AirBuilder, x: Value, *, beta: float) -> Value:
    return g.eltwise(PRODUCT, x, g.op("Sigmoid", x if beta == 1 else g.power(x, scale=beta)))
