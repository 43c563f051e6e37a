"""Normalizations."""

import numpy as np

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.arithmetic import along
from caffe_parser.kernels.registry import computes


@computes("BNInference")
def bn_inference(
    x: Array,
    mean: Array,
    variance: Array,
    momentum: Array,
    scale: Array | None,
    offset: Array | None,
    *,
    epsilon: float,
) -> Array:
    factor = 1 / momentum.item() if momentum.item() else 0.0
    y: Array = x - along(x, factor * mean, 1)
    y /= along(x, np.sqrt(factor * variance + epsilon), 1)
    if scale is not None:
        y *= along(x, scale, 1)
    if offset is not None:
        y += along(x, offset, 1)
    return y


def _mean(x: Array, axes: Ints) -> Array:
    return np.asarray(x.mean(axes, np.float64, keepdims=True), np.float32)


@computes("BatchStandardize")
def batch_standardize(x: Array, *, epsilon: float) -> list[Array]:
    axes = (0, *range(2, x.ndim))
    mean = _mean(x, axes)
    centred = x - mean
    variance = _mean(centred * centred, axes)
    return [centred / np.sqrt(variance + epsilon), mean, variance]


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


@computes("MVN")
def mvn(x: Array, *, normalize_variance: bool, across_channels: bool, eps: float) -> Array:
    axes = (1, 2, 3) if across_channels else (2, 3)
    centred: Array = x - _mean(x, axes)
    return centred / (np.sqrt(_mean(centred * centred, axes)) + eps) if normalize_variance else centred


@computes("Normalize")
def normalize(x1: Array, x2: Array, *, across_spatial: bool, channel_shared: bool, eps: float) -> Array:
    squares = (x1 * x1).sum(tuple(range(1, x1.ndim)) if across_spatial else 1, keepdims=True)
    return np.asarray(x1 / np.sqrt(squares + eps) * along(x1, x2, 1))


@computes("SoftmaxV2")
def softmax(x: Array, *, axes: Ints) -> Array:
    powers: Array = np.exp(x - x.max(axes, keepdims=True))
    powers /= powers.sum(axes, keepdims=True)
    return powers
