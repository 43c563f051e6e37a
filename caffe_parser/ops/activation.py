"""Functions of one element at a time."""

from caffe_parser.graph import Shape, defines
from caffe_parser.graph.shape import at_least, same


@defines("Abs", "BNLL", "Dropout", "HardSwish", "Mish", "Sigmoid", "Tanh")
def unary(x: Shape) -> Shape:
    """BNLL is softplus, Dropout the identity, and HardSwish `x * clip(x / 6 + 0.5, 0, 1)`."""
    return x


@defines("LeakyRelu")
def leaky_relu(x: Shape, *, negative_slope: float = 0.0) -> Shape:
    return x


@defines("PRelu")
def prelu(x: Shape, weight: Shape) -> Shape:
    """`weight` is (C), a slope per channel of axis 1, or (1), a slope for all."""
    if weight != (1,):
        same(at_least(x, 2)[1], weight[0], "the number of channels")
    return x


@defines("Elu")
def elu(x: Shape, *, alpha: float = 1.0) -> Shape:
    return x


@defines("Clip")
def clip(x: Shape, *, low: float, high: float) -> Shape:
    return x


@defines("HardSigmoid")
def hard_sigmoid(x: Shape, *, alpha: float = 0.2, beta: float = 0.5) -> Shape:
    return x


@defines("Swish")
def swish(x: Shape, *, beta: float = 1.0) -> Shape:
    return x


@defines("Threshold")
def threshold(x: Shape, *, threshold: float = 0.0) -> Shape:
    """1 where `x > threshold`, and 0 elsewhere."""
    return x
