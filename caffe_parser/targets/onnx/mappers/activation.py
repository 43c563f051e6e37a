"""Functions of one element at a time."""

from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps, maps_to

maps_to("BNLL", "Softplus")
maps_to("Elu", "Elu")
maps_to("HardSigmoid", "HardSigmoid")
maps_to("HardSwish", "HardSwish", since=14)
maps_to("Sigmoid", "Sigmoid")


@maps("Mish")
def mish(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    return x * g.node("Tanh", g.node("Softplus", x))


@maps("LeakyRelu")
def leaky_relu(g: OnnxBuilder, x: OnnxValue, *, negative_slope: float) -> OnnxValue:
    return g.node("LeakyRelu", x, alpha=negative_slope) if negative_slope else g.node("Relu", x)


@maps("PRelu")
def prelu(g: OnnxBuilder, x: OnnxValue, weight: OnnxValue) -> OnnxValue:
    return g.node("PRelu", x, g.unsqueeze(weight, *range(1, x.rank - 1)))


@maps("Clip")
def clip(g: OnnxBuilder, x: OnnxValue, *, low: float, high: float) -> OnnxValue:
    return g.clip(x, low, high)
