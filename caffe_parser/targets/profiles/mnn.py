"""Alibaba's MNN."""

from typing import Any

import numpy as np

from caffe_parser.diagnostics import ConversionError
from caffe_parser.graph import ComputeGraph, Ints, Node, Tensor, Trait
from caffe_parser.ops.decoding import array_if_constant
from caffe_parser.ops.pooling import Pool
from caffe_parser.options import Options
from caffe_parser.targets.forms import chips, in_forms, unpooling
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.regions import roi_align_average
from caffe_parser.targets.onnx.workarounds import softplus

_forms, _exact, _mappers = Mappers(), Mappers(), Mappers()
_forms.maps("ArgMax")(chips.argmax)  # its own gives a tie to the first
_forms.maps("MaxPoolWithMask")(unpooling.max_pool_with_mask)  # its own indices are not always the first maximum's
_mappers.maps("BNLL")(softplus)  # its own overflows


@_mappers.maps("ROIAlignAverage")
def roi_align(g: OnnxBuilder, *inputs: OnnxValue, **attributes: Any) -> OnnxValue:
    """It shifts the regions by half a pixel, unless an attribute of opset 16 says otherwise."""
    g.need(16)
    return roi_align_average(g, *inputs, **attributes)


@_mappers.maps("Rint")
def to_even(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    """Its Round takes a half away from zero."""
    nearest = g.node("Round", x)
    is_clear = g.node("Less", g.node("Abs", nearest - x), 0.5)
    return g.nodes("Where", [is_clear, nearest, g.node("Round", x * 0.5) * 2], [x.dtype])[0]


def _takes_winograd(node: Node) -> bool:
    weights, attrs = node.operands[1], node.attrs
    is_plain = {*attrs["strides"], *attrs["dilations"], attrs["groups"]} == {1} and weights.constant
    return bool(is_plain) and weights.shape[2:] in ((5, 5), (7, 7))


@_exact.maps("Conv2D", when=_takes_winograd)
def oblong(g: FormBuilder, x: Any, weights: Any, bias: Any, *, pads: Ints, **attributes: Any) -> Any:
    """MNN's shortcut for large square kernels rounds enough to move a pooling's mask. A column of zeros avoids it."""
    wider = np.pad(array_if_constant(weights), [(0, 0), (0, 0), (0, 0), (0, 1)])
    return g.add(
        "Conv2D", x, g.const("filter", Tensor.of(wider, wider.dtype)), bias, pads=(*pads[:3], pads[3] + 1), **attributes
    )


def _reshapes_again(node: Node) -> bool:
    """Whether the node reshapes what an activation made of a reshaped value."""
    if not node.has(Trait.KEEPS_ORDER) or node.output.shape == node.operands[0].shape:
        return False
    between = node.operands[0].producer
    is_activation = between.has(Trait.ELEMENTWISE) and between.type != "SoftmaxV2"
    return is_activation and between.operands[0].producer.has(Trait.KEEPS_ORDER)


class MnnTarget(OnnxTarget):
    def formed(self, graph: ComputeGraph, options: Options) -> ComputeGraph:
        outputs = set(graph.outputs.values())
        lost = Limit(
            [],
            lambda node: _reshapes_again(node) and node.operands[0] in outputs,
            "merges this reshaping with the one before, and gives the output between them another shape",
            "leave that output out with --outputs",
        )
        if problems := list(lost.problems(graph, self.title)):
            raise ConversionError(*problems)
        formed = super().formed(graph, options)
        has_masks = any(node.type == "MaxPoolWithMask" for node in graph.nodes)
        return in_forms(formed, "caffe", for_chips=False, own=[_exact]) if has_masks else formed


def _is_not_flat(node: Node) -> bool:
    return node.output.rank != 4


def _has_padding_that_it_misreads(node: Node) -> bool:
    begins, ends = node.attrs["begins"], node.attrs["ends"]
    return begins != ends if node.attrs["mode"] == Pool.MAX else any(begins + ends)


_LIMITS = (
    Limit(
        ["Survivors"],
        lambda node: not isinstance(node.output.shape[0], int),
        "loses the detections of all but the first picture in a dynamic batch",
        "give a number for the batch in --input-shape, or --detections decoded",
    ),
    Limit(["DeconvolutionND"], _is_not_flat, "gets a deconvolution wrong that has other than two axes"),
    Limit(["PoolingND"], _has_padding_that_it_misreads, "gets a 3D pooling wrong whose windows pass the border so"),
    Limit(["ConvND"], lambda node: node.output.rank == 3, "gives a convolution over one axis another shape"),
)

target = MnnTarget("MNN", _mappers, own_forms=[unpooling.TILES, _forms], limits=_LIMITS)
