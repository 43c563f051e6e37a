"""Activations that GE's Caffe ops lack, composed from those that they have."""

from caffe_parser.graph import Edge
from caffe_parser.ops.arithmetic import PRODUCT
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.registry import maps


@maps("Dropout")
def dropout(g: AirBuilder, x: Edge) -> Edge:
    return x


@maps("Clip")
def clip(g: AirBuilder, x: Edge, *, low: float, high: float) -> Edge:
    return g.op("Relu6", x) if (low, high) == (0, 6) else g.op("ClipByValue", x, g.const(low), g.const(high))


@maps("HardSigmoid")
def hard_sigmoid(g: AirBuilder, x: Edge, *, alpha: float, beta: float) -> Edge:
    return g.power(g.op("Relu6", g.power(x, scale=6 * alpha, shift=6 * beta)), scale=1 / 6)


@maps("HardSwish")
def hard_swish(g: AirBuilder, x: Edge) -> Edge:
    return g.eltwise(PRODUCT, x, hard_sigmoid(g, x, alpha=1 / 6, beta=0.5))


@maps("Swish")
def swish(g: AirBuilder, x: Edge, *, beta: float) -> Edge:
    return g.eltwise(PRODUCT, x, g.op("Sigmoid", x if beta == 1 else g.power(x, scale=beta)))
