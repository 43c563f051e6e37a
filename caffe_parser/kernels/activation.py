"""Functions of one element at a time."""

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.kernels.registry import computes

computes("Abs")(np.abs)
computes("Tanh")(np.tanh)


@computes("Dropout")
def dropout(x: Array) -> Array:
    return x


@computes("Sigmoid")
def sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


@computes("BNLL")
def softplus(x: Array) -> Array:
    return np.asarray(np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))))


@computes("Mish")
def mish(x: Array) -> Array:
    return np.asarray(x * np.tanh(softplus(x)))


@computes("Swish")
def swish(x: Array, *, beta: float) -> Array:
    return np.asarray(x * sigmoid(beta * x))


@computes("HardSigmoid")
def hard_sigmoid(x: Array, *, alpha: float, beta: float) -> Array:
    return np.clip(alpha * x + beta, 0, 1)


@computes("HardSwish")
def hard_swish(x: Array) -> Array:
    return np.asarray(x * np.clip(x / 6 + 0.5, 0, 1))


@computes("LeakyRelu")
def leaky_relu(x: Array, *, negative_slope: float) -> Array:
    positive: Array = np.maximum(x, 0)
    return positive + negative_slope * np.minimum(x, 0) if negative_slope else positive


@computes("PRelu")
def prelu(x: Array, weight: Array) -> Array:
    slopes = weight.reshape(() if weight.size == 1 else (-1, *[1] * (x.ndim - 2)))
    return np.asarray(np.maximum(x, 0) + slopes * np.minimum(x, 0))


@computes("Elu")
def elu(x: Array, *, alpha: float) -> Array:
    return np.asarray(np.maximum(x, 0) + alpha * np.expm1(np.minimum(x, 0)))


@computes("Clip")
def clip(x: Array, *, low: float, high: float) -> Array:
    return np.clip(x, low, high)


@computes("Threshold")
def threshold(x: Array, *, threshold: float) -> Array:
    return x > np.float32(threshold)
