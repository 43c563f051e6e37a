"""The fork of yolov5_caffe, for nets that were exported through ONNX."""

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, choice, positive, unsupported
from caffe_parser.ops.of_forks.resampling import nearest, resized, unshuffled
from caffe_parser.ops.selection import counting

fork = Fork("wulingtian", "yolov5_caffe", "Wulingtian/yolov5_caffe", "YOLOv5")

_SIZES, _SCALES = ("height", "width"), ("height_scale", "width_scale")


@fork.parses(
    "Upsample",
    bottoms=(1, 2),
    in_place=False,
    fields={"upsample_param": {**dict.fromkeys(_SIZES + _SCALES, 0), "mode": choice(BILINEAR=1, NEAREST=0)}},
    is_rival=False,
    proves=True,
    dialects={"wulingtian": "to a size or by a scale for each axis, and bilinear unless `mode` says otherwise"},
)
def upsample(layer: Message, op: OpBuilder) -> Tops:
    param, x = layer.upsample_param, op.bottom
    old = op.sizes(4)[2:]
    if len(op.bottoms) == 2:
        size = op.sizes(4, 1)[2:]
    else:
        names = next((names for names in (_SIZES, _SCALES) if all(map(param.HasField, names))), ())
        if min(size := tuple(getattr(param, name) for name in names), default=0) < 2:
            help = "give `height` and `width`, or `height_scale` and `width_scale`, or a second bottom"
            raise LayerError("no size or scale of 2 or more is given", field="upsample_param", help=help)
        if names == _SCALES and param.mode == "NEAREST":
            return op.add("Upsample", x, stride_h=size[0], stride_w=size[1])
        size = size if names == _SIZES else (old[0] * size[0], old[1] * size[1])
    if param.mode == "BILINEAR":
        return resized(x, size, "align_corners")
    return nearest(x, *(counting(new) * extent // new for extent, new in zip(old, size, strict=True)))


@fork.parses(
    "Reorg",
    in_place=False,
    fields={"reorg_param": {"stride": 0, "reverse": False}},
    is_unmarked=lambda layer: not layer.reorg_param.reverse,
    is_rival=False,
    dialects={"wulingtian": "YOLOv5's Focus, which is PyTorch's PixelUnshuffle"},
)
def reorg(layer: Message, op: OpBuilder) -> Tops:
    """As in the fork's GPU code, on which its detector runs."""
    if layer.reorg_param.reverse:
        raise unsupported("in this fork, `reverse` gives meaningless values", "reorg_param.reverse")
    return unshuffled(op.bottom, positive(layer.reorg_param, "stride"), channels_first=True)
