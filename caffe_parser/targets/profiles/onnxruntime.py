"""ONNX Runtime on a CPU. Where its own kernel for an op is slow, the op is said in others that it runs quickly."""

import math
from typing import Any

from caffe_parser.graph import ComputeGraph, Ints, Node, Tensor, static
from caffe_parser.graph.shape import fixed
from caffe_parser.options import Options
from caffe_parser.targets.forms import in_forms, winograd
from caffe_parser.targets.forms.channel_blocks import in_whole_blocks
from caffe_parser.targets.int8_forms import STANDARD
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.normalization import lrn_base

_mappers = Mappers()
_FEW = 1024  # up to so many values, starting a few more ops takes longer than the slow kernel does
_LEAST_CELLS = 16  # in a map, for a sum across maps to be quick


def _has_many_values(node: Node) -> bool:
    shape = static(node.output.shape)
    return shape is None or math.prod(shape) > _FEW


def _is_on_float_maps(node: Node) -> bool:
    """Between int8 layers the single op is no slower, since the runtime can move its transpositions past it."""
    x, slopes = node.operands
    return bool(slopes.constant) and x.rank > 2 and x.producer.type != "FakeQuantize"


@_mappers.maps("PRelu", when=lambda node: _has_many_values(node) and _is_on_float_maps(node))
def prelu(g: OnnxBuilder, x: OnnxValue, weight: OnnxValue) -> OnnxValue:
    """`relu(x) - slope * relu(-x)`, which rounds just as Caffe does, since one of its terms is always 0.

    The runtime's PRelu takes one value at a time, and in another layout than its convolutions. BatchNormalization
    is the product that keeps their layout in old releases too.
    """
    assert weight.constant
    if weight.constant.size == 1:
        return g.node("LeakyRelu", x, alpha=float(weight.constant.numpy().item()))
    zeros, ones = (g.const([value] * weight.constant.size, x.dtype) for value in (0, 1))

    def times_minus(x: OnnxValue, factors: OnnxValue) -> OnnxValue:
        return g.node("BatchNormalization", x, factors * -1, zeros, zeros, ones, epsilon=0.0)

    return times_minus(g.node("Relu", times_minus(x, ones)), weight) + g.node("Relu", x)


def _divided_by_power(g: OnnxBuilder, x: OnnxValue, base: OnnxValue, exponent: float) -> OnnxValue:
    """Nearly every net has Caffe's default exponent, and two square roots are ten times as quick as its Pow."""
    if exponent != 0.75:
        return x * g.node("Pow", base, -exponent)
    root = g.node("Sqrt", base)
    return x / (root * g.node("Sqrt", root))


@_mappers.maps("LRN", when=_has_many_values)
def lrn(g: OnnxBuilder, x: OnnxValue, *, beta: float, **window: Any) -> OnnxValue:
    """With the sums as an average, as where ONNX's own LRN does not serve."""
    return _divided_by_power(g, x, lrn_base(g, x, **window), beta)


def _is_across_known_channels(node: Node) -> bool:
    return node.attrs["norm_region"] == "ACROSS_CHANNELS" and isinstance(node.output.shape[1], int)


@_mappers.maps("LRN", when=lambda node: _has_many_values(node) and _is_across_known_channels(node))
def lrn_across_channels(
    g: OnnxBuilder, x: OnnxValue, *, depth_radius: int, bias: float, alpha: float, beta: float, **_: Any
) -> OnnxValue:
    """With the sums as a convolution along the channels, which is quicker still, and also scales and adds."""
    radius = min(depth_radius, fixed(x.shape[1], "the number of channels") - 1)
    kernel = (2 * radius + 1, 1, 1)
    weights = g.const(Tensor.full((1, 1, *kernel), alpha)), g.const([bias])
    base = g.node("Conv", g.unsqueeze(x * x, 1), *weights, kernel_shape=kernel, pads=(radius, 0, 0) * 2)
    return _divided_by_power(g, x, g.squeeze(base, 1), beta)


def _is_across_maps(node: Node) -> bool:
    cells = static(node.output.shape[node.attrs["axes"][0] + 1 :])
    return _has_many_values(node) and (cells is None or math.prod(cells) >= _LEAST_CELLS)


@_mappers.maps("SoftmaxV2", when=_is_across_maps)
def softmax_across_maps(g: OnnxBuilder, x: OnnxValue, *, axes: Ints) -> OnnxValue:
    """The runtime's Softmax transposes the maps there and back, which takes several times as long as these five ops."""
    powers = g.node("Exp", x - g.reduce("ReduceMax", x, axes))
    return powers / g.reduce("ReduceSum", powers, axes)


class OnnxRuntimeTarget(OnnxTarget):
    """The target, with Winograd's convolution where no later layer could mind it, and channels in whole blocks."""

    def formed(self, graph: ComputeGraph, options: Options) -> ComputeGraph:
        """The convolutions are chosen before the detectors' forms, which round and compare by themselves."""
        formed, names, forms = super().formed(graph, options), winograd.serving(graph), Mappers()
        forms.maps("Conv2D", when=lambda node: node.name in names)(winograd.convolution)
        return in_whole_blocks(in_forms(formed, "caffe", for_chips=False, own=[forms]) if names else formed)


target = OnnxRuntimeTarget("ONNX Runtime", _mappers, int8=STANDARD)
