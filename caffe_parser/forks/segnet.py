"""SegNet's fork, and ENet's."""

from caffe_parser.forks.bvlc.activation import dropout as stock_dropout
from caffe_parser.forks.bvlc.activation import sampled
from caffe_parser.frontend import FILLER, Blob, Fork, LayerError, Message, OpBuilder, Tops, positive
from caffe_parser.frontend.fields import height_and_width, unsupported
from caffe_parser.frontend.param_str import PARAM_STR, numbers, param_str
from caffe_parser.graph import Value

fork = Fork("segnet", "SegNet, ENet", "alexgkendall/caffe-segnet", "SegNet, Bayesian SegNet, ENet")

BN_FIELDS = {"bn_param": {"bn_mode": ("LEARN", "INFERENCE"), "scale_filler": FILLER, "shift_filler": FILLER}}
_SIZES = {"scale": 2.0, "scale_h": 0, "scale_w": 0, "upsample_h": 0, "upsample_w": 0}


@fork.parses(
    "BN",
    tops=(1, 3),
    fields=BN_FIELDS,
    blobs=[2],
    dialects={"segnet": "scale and shift, as in ENet too"},
)
def bn(layer: Message, op: OpBuilder) -> Tops:
    param, size = layer.bn_param, (op.channels(),)
    scale = Blob("scale", size, param.scale_filler, is_scale=True)
    weights = op.weights(scale, Blob("shift", size, param.shift_filler))
    x, statistics = op.as_4d(op.bottom), list[Value]()
    if param.bn_mode == "LEARN":
        op.note("bn_mode is LEARN, so it normalizes by each batch's own statistics, as SegNet does")
        x, *statistics = op.add_many("BatchStandardize", x, epsilon=1e-9)
    return [op.add("Scale", x, *weights), *statistics]


@fork.parses(
    "Upsample",
    bottoms=2,
    in_place=False,
    fields={"upsample_param": {**_SIZES, "pad_out_h": False, "pad_out_w": False}},
    dialects={"segnet": "unpooling by a mask"},
)
def upsample(layer: Message, op: OpBuilder) -> Tops:
    param = layer.upsample_param
    if param.HasField("upsample_h") and param.HasField("upsample_w"):
        return op.add("Unpooling", *op.bottoms, size=(param.upsample_h, param.upsample_w))
    scales = height_and_width(param, "scale", "scale") or (int(positive(param, "scale")),) * 2
    if param.scale % 1:
        raise LayerError("the scale must be a whole number", field="upsample_param.scale")
    return op.add("Unpooling", *op.bottoms, scale=scales, trim=(param.pad_out_h, param.pad_out_w))


@fork.parses("Dropout", fields={"dropout_param": {"sample_weights_test": False}})
def dropout(layer: Message, op: OpBuilder) -> Tops:
    if layer.dropout_param.sample_weights_test:
        return sampled(layer, op, "dropout_param.sample_weights_test")
    return stock_dropout(layer, op)


@fork.parses("Python:spatial_dropout.SpatialDropoutLayer", origin="ENet")
def spatial_dropout(layer: Message, op: OpBuilder) -> Tops:
    """It scales in TEST too, and takes its phase from its own text."""
    written = param_str(layer)
    if written.get("phase") == "TRAIN":
        raise unsupported("with the phase TRAIN, the layer is random", PARAM_STR, "change that phase to TEST")
    (ratio,) = numbers(written, "p")
    if ratio >= 1:
        raise LayerError("`p` must lie between 0 and 1", field=PARAM_STR)
    return op.add("Power", op.bottom, scale=1 / (1 - ratio))
