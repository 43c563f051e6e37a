"""Other ways to say an op, which one runtime needs and which cost the others little. The default target has them."""

from typing import Any

from caffe_parser.graph import Ints, Node, static
from caffe_parser.graph.shape import fixed
from caffe_parser.ops.pooling import Pool
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.mappers.convolution import convolution
from caffe_parser.targets.onnx.value import OnnxValue

FOR_OPENCV, FOR_NCNN = Mappers(), Mappers()


def _is_padded_point(node: Node) -> bool:
    return set(node.operands[1].shape[2:]) == {1} and any(node.attrs["pads"])


@FOR_OPENCV.maps("Conv2D", "ConvND", when=_is_padded_point)
def padded_point(g: OnnxBuilder, x: OnnxValue, *weights: OnnxValue, pads: Ints, **attrs: Any) -> OnnxValue:
    """OpenCV 5.0 gets a padded 1x1 kernel wrong, so the padding is an op of its own."""
    return convolution(g, g.pad(x, [0, 0, *pads[::2]], [0, 0, *pads[1::2]]), *weights, pads=(), **attrs)


@FOR_OPENCV.maps("BNLL")
def softplus(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    """In Caffe's own form, since some runtimes' Softplus overflows on large values."""
    return g.node("Relu", x) + g.node("Softplus", g.node("Neg", g.node("Abs", x)))


def _axes(node: Node) -> list[tuple[int, ...]]:
    """For each axis of an average at a fixed size: its padded length, its number of windows, their size and stride."""
    attrs, sides, counts = node.attrs, static(node.operands[0].shape[2:]), static(node.output.shape[2:])
    if attrs["mode"] == Pool.MAX or attrs["global_pooling"] or not (sides and counts):
        return []
    padded = (side + 2 * pad for side, pad in zip(sides, attrs["pad"][::2], strict=True))
    return list(zip(padded, counts, attrs["window"], attrs["stride"], strict=True))


def overhangs(node: Node) -> bool:
    """Whether the last window of an average ends beyond the padding."""
    return any((count - 1) * stride + window > side for side, count, window, stride in _axes(node))


def rounds_up(node: Node) -> bool:
    """Whether it overhangs, with just the windows that ONNX's `ceil_mode` gives."""
    return overhangs(node) and all(
        (count - 1) * stride < side <= (count - 1) * stride + window for side, count, window, stride in _axes(node)
    )


@FOR_NCNN.maps("Pooling", since=10, when=rounds_up)
def average_rounded_up(g: OnnxBuilder, x: OnnxValue, *, window: Ints, stride: Ints, pad: Ints, **_: Any) -> OnnxValue:
    """ncnn has no average that is padded at the end alone. Caffe's own padding counts, so it goes in as zeros."""
    pads = [0, 0, *pad[::2]]
    kernel = [min(size, fixed(x.shape[axis], "a side") + 2 * pads[axis]) for axis, size in enumerate(window, 2)]
    return g.node(
        "AveragePool", g.pad(x, pads, pads) if any(pad) else x, kernel_shape=kernel, strides=stride, ceil_mode=1
    )


@FOR_NCNN.maps("Normalize")
def normalize(
    g: OnnxBuilder, x: OnnxValue, scale: OnnxValue, *, across_spatial: bool, eps: float, **_: Any
) -> OnnxValue:
    """ncnn's converter takes the plain sum of `x * x` for another op."""
    squares = g.reduce("ReduceSumSquare", x, range(1, x.rank if across_spatial else 2))
    return x / g.node("Sqrt", squares + eps) * g.unsqueeze(scale, *range(1, x.rank - 1))
