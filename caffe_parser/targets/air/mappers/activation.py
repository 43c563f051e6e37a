"""Activations that GE's Caffe ops lack, composed from those that they have."""

from caffe_parser.graph import Edge
from caffe_parser.targets.air.mapping import AirBuilder, maps, maps_any_rank


@maps_any_rank("Clip")
def clip(g: AirBuilder, x: Edge, *, low: float, high: float) -> Edge:
    return g.op("Relu6", x) if (low, high) == (0, 6) else g.op("ClipByValue", x, g.const(low), g.const(high))


@maps("HardSigmoid")
def hard_sigmoid(g: AirBuilder, x: Edge, *, alpha: float, beta: float) -> Edge:
    return g.power(g.op("Relu6", g.power(x, scale=6 * alpha, shift=6 * beta)), scale=1 / 6)
