"""Alibaba's MNN."""

from typing import Any

import numpy as np

from caffe_parser.graph import ComputeGraph, Ints, Node, Tensor
from caffe_parser.ops.decoding import array_if_constant
from caffe_parser.options import Options
from caffe_parser.targets.forms import chips, in_forms, unpooling
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.regions import roi_align_average

_forms, _exact, _mappers = Mappers(), Mappers(), Mappers()
_forms.maps("ArgMax")(chips.argmax)  # its own gives a tie to the first
_forms.maps("MaxPoolWithMask")(unpooling.max_pool_with_mask)  # its own indices are not always the first maximum's


@_mappers.maps("ROIAlignAverage")
def roi_align(g: OnnxBuilder, *inputs: OnnxValue, **attributes: Any) -> OnnxValue:
    """It shifts the regions by half a pixel, unless an attribute of opset 16 says otherwise."""
    g.need(16)
    return roi_align_average(g, *inputs, **attributes)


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


class MnnTarget(OnnxTarget):
    def formed(self, graph: ComputeGraph, options: Options) -> ComputeGraph:
        formed = super().formed(graph, options)
        has_masks = any(node.type == "MaxPoolWithMask" for node in graph.nodes)
        return in_forms(formed, "caffe", for_chips=False, own=[_exact]) if has_masks else formed


def _is_not_flat(node: Node) -> bool:
    return node.output.rank != 4


_LIMITS = (
    Limit(
        ["Survivors"],
        lambda node: not isinstance(node.output.shape[0], int),
        "loses the detections of all but the first picture in a dynamic batch",
        "give a number for the batch in --input-shape, or --detections decoded",
    ),
    Limit(["DeconvolutionND"], _is_not_flat, "gets a deconvolution wrong that has other than two axes"),
    Limit(["ConvND"], lambda node: node.output.rank == 3, "gives a convolution over one axis another shape"),
)

target = MnnTarget("MNN", _mappers, own_forms=[unpooling.TILES, _forms], limits=_LIMITS)
