"""Normalizations. Under --fp16 their sums and variances stay in float32."""

from typing import Any, Literal

import numpy as np

from caffe_parser.graph import Array, Node, Shape, Trait
from caffe_parser.graph.attributes import Axes, Ints, require
from caffe_parser.graph.shape import at_least, same, with_rank
from caffe_parser.ops.arithmetic import along, vector
from caffe_parser.ops.built_in import call, composes, computes, defines


def _standardizing(node: Node) -> tuple[Array, Array]:
    mean, variance, (momentum,), gain, offset = map(vector, list(node.inputs.values())[1:], (0, 1, 1, 1, 0))
    share = 1 / momentum if momentum else 0
    gain = gain / np.sqrt(variance * share + node.attrs["epsilon"])
    return gain, offset - gain * mean * share


@defines("BNInference", traits=Trait.ELEMENTWISE, affine=_standardizing)
def bn_inference_shape(
    x: Shape,
    mean: Shape,
    variance: Shape,
    momentum: Shape,
    scale: Shape | None,
    offset: Shape | None,
    *,
    epsilon: float = 1e-5,
) -> Shape:
    """`mean` and `variance` are first divided by the one value of `momentum`, or zeroed if that is 0."""
    require(len(mean) == 1 and {variance, scale, offset} <= {mean, None}, "a value for each channel in its inputs")
    require(momentum == (1,), "a momentum of shape [1]")
    same(at_least(x, 2)[1], mean[0], "the number of channels")
    return x


@computes("BNInference")
def bn_inference(
    x: Array, mean: Array, variance: Array, momentum: Array, *affine: Array | None, epsilon: float
) -> Array:
    factor, (scale, offset) = 1 / momentum.item() if momentum.item() else 0.0, affine
    y: Array = x - along(x, factor * mean, 1)
    y /= along(x, np.sqrt(factor * variance + epsilon), 1)
    if scale is not None:
        y *= along(x, scale, 1)
    if offset is not None:
        y += along(x, offset, 1)
    return y


@defines("BatchStandardize", outputs=("y", "mean", "variance"), traits=Trait.ELEMENTWISE)
def batch_standardize_shape(x: Shape, *, epsilon: float) -> list[Shape]:
    """Normalize each channel by the present batch's mean and biased variance."""
    statistic = (1, at_least(x, 2)[1], *(1,) * (len(x) - 2))
    return [x, statistic, statistic]


@composes("BatchStandardize")
def batch_standardize(x: Array, *, epsilon: float) -> list[Array]:
    axes = (0, *range(2, x.ndim))
    mean = _mean(x, axes)
    centred = x - mean
    variance = _mean(centred * centred, axes)
    return [centred / np.sqrt(variance + epsilon), mean, variance]


def _mean(x: Array, axes: Ints) -> Any:
    return call("ReduceMean", x, axes=axes, keep_dims=True)


@defines("LRN", traits=Trait.ELEMENTWISE)
def lrn_shape(
    x: Shape,
    *,
    depth_radius: int = 5,
    bias: float = 1.0,
    alpha: float = 1.0,
    beta: float = 0.5,
    norm_region: Literal["ACROSS_CHANNELS", "WITHIN_CHANNEL"] = "ACROSS_CHANNELS",
) -> Shape:
    """With n = 2 * depth_radius + 1, `alpha` is Caffe's divided by n, in both regions.

    Across channels: `x * (bias + alpha * sum) ^ -beta`. Within one: `x * (1 + alpha / n * sum) ^ -beta`.
    """
    require(depth_radius >= 0, "a depth_radius that is not negative")
    require(bias == 1 or norm_region == "ACROSS_CHANNELS", "a bias of 1 within a channel")
    return with_rank(x, 4)


def _neighbourhood_sums(x: Array, axis: int, radius: int) -> Array:
    sums = x.copy()
    source, target = np.moveaxis(x, axis, 0), np.moveaxis(sums, axis, 0)
    for distance in range(1, min(radius + 1, len(source))):
        target[distance:] += source[:-distance]
        target[:-distance] += source[distance:]
    return sums


@computes("LRN")
def lrn(x: Array, *, depth_radius: int, bias: float, alpha: float, beta: float, norm_region: str) -> Array:
    if norm_region == "ACROSS_CHANNELS":
        base = bias + alpha * _neighbourhood_sums(x * x, 1, depth_radius)
    else:
        sums = _neighbourhood_sums(_neighbourhood_sums(x * x, 2, depth_radius), 3, depth_radius)
        base = 1 + alpha / (2 * depth_radius + 1) * sums
    return np.asarray(x * base**-beta)


@defines("MVN", traits=Trait.ELEMENTWISE)
def mvn_shape(x: Shape, *, normalize_variance: bool = True, across_channels: bool = False, eps: float = 1e-9) -> Shape:
    """`(x - mean) / (sqrt(variance) + eps)` in each plane, or in each item."""
    return with_rank(x, 4)


@composes("MVN")
def mvn(x: Array, *, normalize_variance: bool, across_channels: bool, eps: float) -> Array:
    axes = (1, 2, 3) if across_channels else (2, 3)
    centred: Array = x - _mean(x, axes)
    return centred / (np.sqrt(_mean(centred * centred, axes)) + eps) if normalize_variance else centred


@defines("Normalize", traits=Trait.ELEMENTWISE)
def normalize_shape(
    x1: Shape, x2: Shape, *, across_spatial: bool = True, channel_shared: bool = True, eps: float = 1e-10
) -> Shape:
    """`x2 * x1 / sqrt(sum of squares + eps)`, where `x2` is (1) or (C)."""
    channels = at_least(x1, 2)[1]
    same(1 if channel_shared else channels, with_rank(x2, 1, "the scale")[0], "the number of channels")
    return x1


@composes("Normalize")
def normalize(x1: Array, x2: Array, *, across_spatial: bool, channel_shared: bool, eps: float) -> Any:
    squares = (x1 * x1).sum(tuple(range(1, x1.ndim)) if across_spatial else 1, keepdims=True)
    return x1 / np.sqrt(squares + eps) * along(x1, x2, 1)


@defines("SoftmaxV2", traits=Trait.ELEMENTWISE)
def softmax_shape(x: Shape, *, axes: Axes) -> Shape:
    """Over the one axis in `axes`."""
    require(len(axes) == 1, "exactly one axis")
    return x


@computes("SoftmaxV2")
def softmax(x: Array, *, axes: Ints) -> Array:
    powers: Array = np.exp(x - x.max(axes, keepdims=True))
    powers /= powers.sum(axes, keepdims=True)
    return powers
