"""OpenCV 5's own engine."""

from typing import Any

from caffe_parser.graph import Ints, Node
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.convolution import convolution

workarounds = Mappers()

target = OnnxTarget("OpenCV 5", workarounds, lacks=("MaxRoiPool", "ReverseSequence"))


def _is_padded_point(node: Node) -> bool:
    return set(node.operands[1].shape[2:]) == {1} and any(node.attrs["pads"])


@workarounds.maps("Conv2D", "ConvND", when=_is_padded_point)
def padded_point(g: OnnxBuilder, x: OnnxValue, *weights: OnnxValue, pads: Ints, **attrs: Any) -> OnnxValue:
    """OpenCV 5.0 gets a padded 1x1 kernel wrong, so the padding is an op of its own."""
    return convolution(g, g.pad(x, [0, 0, *pads[::2]], [0, 0, *pads[1::2]]), *weights, pads=(), **attrs)


@workarounds.maps("BNLL")
def softplus(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    """In Caffe's own form, since some runtimes' Softplus overflows on large values."""
    return g.node("Relu", x) + g.node("Softplus", g.node("Neg", g.node("Abs", x)))
