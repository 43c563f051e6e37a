"""Functions of one element at a time."""

from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import OnnxValue


def _same_op(op_type: str, onnx_type: str) -> None:
    maps(op_type, precision="follow")(lambda g, x, **attributes: g.node(onnx_type, x, **attributes))


for _op_type in ("Abs", "Elu", "HardSigmoid", "Sigmoid", "Tanh"):
    _same_op(_op_type, _op_type)
maps("Dropout", precision="any")(lambda g, x: g.node("Identity", x))


@maps("BNLL")
def softplus(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    """In Caffe's own form, since OpenCV's Softplus overflows on large values."""
    return g.node("Relu", x) + g.node("Softplus", g.node("Neg", g.node("Abs", x)))


@maps("Mish")
def mish(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    return x * g.node("Tanh", g.node("Softplus", x))


@maps("HardSwish", precision="follow")
def hard_swish_by_parts(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    return x * g.node("HardSigmoid", x, alpha=1 / 6, beta=0.5)


@maps("HardSwish", since=14, precision="follow")
def hard_swish(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    return g.node("HardSwish", x)


@maps("LeakyRelu", precision="follow")
def leaky_relu(g: OnnxBuilder, x: OnnxValue, *, negative_slope: float) -> OnnxValue:
    return g.node("LeakyRelu", x, alpha=negative_slope) if negative_slope else g.node("Relu", x)


@maps("PRelu", precision="follow")
def prelu(g: OnnxBuilder, x: OnnxValue, weight: OnnxValue) -> OnnxValue:
    return g.node("PRelu", x, g.unsqueeze(weight, *range(1, x.rank - 1)))


@maps("Clip", precision="follow")
def clip(g: OnnxBuilder, x: OnnxValue, *, low: float, high: float) -> OnnxValue:
    return g.clip(x, low, high)


@maps("Swish", precision="follow")
def swish(g: OnnxBuilder, x: OnnxValue, *, beta: float) -> OnnxValue:
    return x * g.node("Sigmoid", x * beta)


@maps("Threshold")
def threshold(g: OnnxBuilder, x: OnnxValue, *, threshold: float) -> OnnxValue:
    return g.real(x > threshold)
