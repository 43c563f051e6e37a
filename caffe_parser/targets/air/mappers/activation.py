"""Activations. Those that GE's Caffe ops lack are composed from those that they have."""

from typing import Any

from caffe_parser.graph import Edge
from caffe_parser.targets.air.mapping import AirBuilder, maps_any_rank


@maps_any_rank("Clip")
def clip(g: AirBuilder, x: Edge, *, low: float, high: float) -> Edge:
    return g.op("Relu6", x) if (low, high) == (0, 6) else g.op("ClipByValue", x, g.const(low), g.const(high))


@maps_any_rank("BNLL", "Elu", "LeakyRelu", "Mish", "PRelu")
def unchanged(g: AirBuilder, x: Edge, *weights: Edge, **attrs: Any) -> Edge:
    return g.in_four_axes(x, lambda x: g.op(g.source.type, x, *weights, **attrs))


@maps_any_rank("HardSigmoid")
def hard_sigmoid(g: AirBuilder, x: Edge, *, alpha: float, beta: float) -> Edge:
    return g.in_four_axes(x, lambda x: g.power(g.op("Relu6", g.power(x, scale=6 * alpha, shift=6 * beta)), scale=1 / 6))
