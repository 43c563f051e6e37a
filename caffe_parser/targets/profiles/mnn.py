"""Alibaba's MNN."""

from typing import Any

from caffe_parser.graph import Node
from caffe_parser.targets.forms import chips, unpooling
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.regions import roi_align_average

_forms, _mappers = Mappers(), Mappers()
_forms.maps("ArgMax")(chips.argmax)  # its own gives a tie to the first
_forms.maps("MaxPoolWithMask")(unpooling.max_pool_with_mask)  # its own indices are not always the first maximum's


@_mappers.maps("ROIAlignAverage")
def roi_align(g: OnnxBuilder, *inputs: OnnxValue, **attributes: Any) -> OnnxValue:
    """It shifts the regions by half a pixel, unless an attribute of opset 16 says otherwise."""
    g.need(16)
    return roi_align_average(g, *inputs, **attributes)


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

target = OnnxTarget("MNN", _mappers, own_forms=[unpooling.TILES, _forms], limits=_LIMITS)
