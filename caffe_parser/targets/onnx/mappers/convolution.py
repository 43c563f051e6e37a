"""Convolutions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from caffe_parser.graph import Ints
from caffe_parser.graph.shape import fixed
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import FLOAT, OnnxValue


def _window(kernel: Sequence[object], strides: Ints, pads: Ints, dilations: Ints) -> dict[str, Any]:
    """GE pairs each axis's pads. ONNX has all the beginnings, and then all the ends."""
    count = len(kernel)
    return {
        "kernel_shape": kernel,
        "strides": strides[-count:],
        "pads": pads[::2] + pads[1::2],
        "dilations": dilations[-count:],
    }


@maps("Conv2D", "ConvND", precision="half")
def convolution(
    g: OnnxBuilder, x: OnnxValue, filter: OnnxValue, bias: OnnxValue | None, *, groups: int, **window: Ints
) -> OnnxValue:
    attributes = _window(filter.shape[2:], **window)
    if set(filter.shape[2:]) == {1} and any(window["pads"]):  # OpenCV 5.0 gets a padded 1x1 kernel wrong
        del attributes["pads"]
        x = g.pad(x, [0, 0, *window["pads"][::2]], [0, 0, *window["pads"][1::2]])
    return g.node("Conv", x, filter, bias, group=groups, **attributes)


@maps("Deconvolution", "DeconvolutionND", precision="half")
def deconvolution(
    g: OnnxBuilder, x: OnnxValue, filter: OnnxValue, bias: OnnxValue | None, *, groups: int, **window: Ints
) -> OnnxValue:
    return g.node("ConvTranspose", x, filter, bias, group=groups, **_window(filter.shape[2:], **window))


@maps("Im2col", precision="follow")
def im2col(g: OnnxBuilder, x: OnnxValue, *, kernel: Ints, **window: Ints) -> OnnxValue:
    """A convolution of each channel with one filter for each place in the window."""
    channels = fixed(x.shape[1], "the number of channels")
    g.reserve(channels * math.prod(kernel) ** 2)
    picks = np.tile(np.eye(math.prod(kernel), dtype=FLOAT), (channels, 1)).reshape(-1, 1, *kernel)
    return g.node("Conv", x, g.const(picks, x.dtype), group=channels, **_window(kernel, **window))
