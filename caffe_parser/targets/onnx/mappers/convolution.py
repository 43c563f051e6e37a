"""Convolutions."""

from collections.abc import Sequence
from typing import Any

from caffe_parser.graph import Ints
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


def _window(kernel: Sequence[object], strides: Ints, pads: Ints, dilations: Ints) -> dict[str, Any]:
    """GE pairs each axis's pads. ONNX has all the beginnings, and then all the ends."""
    count = len(kernel)
    padding = {"pads": pads[::2] + pads[1::2]} if pads else {}
    return {"kernel_shape": kernel, "strides": strides[-count:], **padding, "dilations": dilations[-count:]}


@maps("Conv2D", "ConvND")
def convolution(
    g: OnnxBuilder, x: OnnxValue, filter: OnnxValue, bias: OnnxValue | None, *, groups: int, **window: Ints
) -> OnnxValue:
    return g.node("Conv", x, filter, bias, group=groups, **_window(filter.shape[2:], **window))


@maps("Deconvolution", "DeconvolutionND")
def deconvolution(
    g: OnnxBuilder, x: OnnxValue, filter: OnnxValue, bias: OnnxValue | None, *, groups: int, **window: Ints
) -> OnnxValue:
    return g.node("ConvTranspose", x, filter, bias, group=groups, **_window(filter.shape[2:], **window))
