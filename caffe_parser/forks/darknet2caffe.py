"""darknet2caffe's layers, for YOLOv3 and YOLOv4."""

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops

fork = Fork("darknet2caffe", "darknet2caffe", "ChenYingpeng/darknet2caffe")


@fork.parses("Mish", fields={"mish_param": {}})
def mish(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Mish", op.bottom)


@fork.parses(
    "Upsample",
    in_place=False,
    fields={"upsample_param": {"scale": 1.0}},
    dialects={"darknet": "nearest neighbour, enlarged by `scale`, which is 1 by default"},
    hint="with no field, forks keep the size or double it: see which the next layers expect",
)
def upsample(layer: Message, op: OpBuilder) -> Tops:
    if (scale := layer.upsample_param.scale) < 1 or scale != int(scale):
        raise LayerError("the scale must be a whole number above 0", field="upsample_param.scale")
    return op.add("Upsample", op.bottom, stride_h=int(scale), stride_w=int(scale))
