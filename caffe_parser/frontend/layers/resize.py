"""Interp, and the three layers called Upsample."""

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import height_and_width, positive, written_fields
from caffe_parser.frontend.registry import parses
from caffe_parser.graph import Edge

_PATH = "upsample_param"
_FIELDS = {
    "segnet": {"scale", "scale_h", "scale_w", "pad_out_h", "pad_out_w", "upsample_h", "upsample_w"},
    "darknet": {"scale"},
    "ascend": {"scale", "stride", "stride_h", "stride_w"},
}


@parses("Interp", bottoms=(1, 2), in_place=False, origin="DeepLab, PSPNet")
def parse_interp(layer: LayerParameter, op: OpBuilder) -> Edge:
    """The size depends on which fields are present. Later forks take it from a second bottom."""
    param = layer.interp_param
    if param.pad_beg > 0 or param.pad_end > 0:
        raise LayerError("pad_beg and pad_end can only crop, so they must not be positive", field="interp_param")
    crop = (-param.pad_beg, -param.pad_end)
    written = written_fields(param)
    factors = {
        name: positive(param, f"interp_param.{name}_factor")
        for name in ("shrink", "zoom")
        if f"{name}_factor" in written
    }
    has_size = {"height", "width"} <= written
    if param.use_blob_size and len(op.bottoms) == 1:
        raise LayerError("`use_blob_size` needs a second bottom", field="bottom", help="add the blob that has the size")
    if len(op.bottoms) == 2:
        if (factors or has_size) and not param.use_blob_size:
            message = "forks differ on whether a second bottom or interp_param sets the size"
            raise LayerError(
                message,
                field="interp_param",
                code="ambiguous-dialect",
                help="keep the one that your fork reads",
            )
        return op.add("Interp", *op.bottoms, crop=crop)
    if has_size and len(factors) != 1:
        return op.add("Interp", op.bottom, size=(param.height, param.width), crop=crop)
    if not factors:
        raise LayerError(
            "no size is given",
            field="interp_param",
            help="give zoom_factor, shrink_factor, or height and width",
        )
    return op.add("Interp", op.bottom, crop=crop, **factors)


@parses(
    "Upsample",
    bottoms=(1, 2),
    in_place=False,
    origin="SegNet, darknet2caffe, Ascend",
    dialects={
        "segnet": "unpooling by a mask",
        "darknet": "nearest neighbour, enlarged by `scale`",
        "ascend": "nearest neighbour, enlarged by `stride` and multiplied by `scale`",
    },
)
def parse_upsample(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.upsample_param
    written = written_fields(param)
    strided = any(name.startswith("stride") for name in written)
    dialect = op.dialect("segnet" if len(op.bottoms) == 2 else "ascend" if strided else "darknet")
    if written - _FIELDS[dialect] or (dialect == "segnet") != (len(op.bottoms) == 2):
        message = f"the layer's bottoms and fields do not fit the dialect {dialect}"
        raise LayerError(message, field=_PATH, help=f"that one reads {', '.join(sorted(_FIELDS[dialect]))}")
    if dialect == "ascend":
        height, width = height_and_width(param, _PATH, "stride", "stride") or (param.stride, param.stride)
        return op.add(
            "Upsample",
            op.bottom,
            scale=param.scale if "scale" in written else 1.0,
            stride_h=height,
            stride_w=width,
        )
    scale = param.scale if "scale" in written else 2 if dialect == "segnet" else 1
    if scale < 1 or scale != int(scale):
        raise LayerError("the scale must be a whole number above 0", field=f"{_PATH}.scale")
    if dialect == "darknet":
        return op.add("Upsample", op.bottom, stride_h=int(scale), stride_w=int(scale))
    if {"upsample_h", "upsample_w"} <= written:
        return op.add("Unpooling", *op.bottoms, size=(param.upsample_h, param.upsample_w))
    scales = height_and_width(param, _PATH, "scale", "scale") or (int(scale),) * 2
    return op.add("Unpooling", *op.bottoms, scale=scales, trim=(param.pad_out_h, param.pad_out_w))
