"""Sonos's tract."""

from typing import Any

from caffe_parser.graph import FLOAT, Node, static
from caffe_parser.targets.forms import regions, sequences
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxBuilder, OnnxTarget, OnnxValue
from caffe_parser.targets.onnx.mappers.dense import fully_connection
from caffe_parser.targets.onnx.workarounds import softplus

_forms, _mappers = Mappers(), Mappers()
_forms.maps("ROIPooling")(regions.roi_pooling)
_forms.maps("ReverseTime")(sequences.reverse_time)
_mappers.maps("BNLL")(softplus)  # in float16, its own overflows


def _is_half(node: Node) -> bool:
    return node.operands[0].dtype == "float16"


@_mappers.maps("FullyConnection", when=_is_half)
def half_product(g: OnnxBuilder, x: OnnxValue, w: OnnxValue, b: OnnxValue | None, **attributes: Any) -> OnnxValue:
    """Its Gemm fails on a bias in float16. From opset 11 on, a Gemm needs none."""
    g.need(11)
    y = fully_connection(g, x, w, None, **attributes)
    return y if b is None else y + b


@_mappers.maps("Cumsum", when=lambda node: node.output.dtype.kind != "f")
def counting(g: OnnxBuilder, x: OnnxValue, *, axis: int) -> OnnxValue:
    """It takes whole numbers for sizes, which it cannot sum so. Floats count exactly up to 16 million."""
    return g.cast(g.node("CumSum", g.cast(x, FLOAT), g.ints(axis)), x.dtype)


_DYNAMIC = "cannot run this layer at a dynamic size", "give numbers in --input-shape"
_LIMITS = (
    Limit(["Interp", "Scatter", "Survivors"], lambda node: static(node.output.shape) is None, *_DYNAMIC),
    Limit(["FlattenV2"], lambda node: static(node.output.shape[1:]) is None, *_DYNAMIC),
    Limit(["Pad"], lambda node: static((*node.attrs["begins"], *node.attrs["ends"])) is None, *_DYNAMIC),
    Limit(["LSTM"], _is_half, "has no LSTM in float16", "leave out --fp16"),
)

target = OnnxTarget("tract", _mappers, lacks=["RoiAlign"], own_forms=[_forms], limits=_LIMITS)
