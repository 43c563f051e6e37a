"""R-FCN."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive

fork = Fork("r-fcn", "R-FCN", "daijifeng001/caffe-rfcn", "R-FCN")


@fork.parses(
    "PSROIPooling",
    bottoms=2,
    in_place=False,
    fields={"psroi_pooling_param": {"output_dim": 0, "group_size": 0, "spatial_scale": 0.0}},
)
def psroi_pooling(layer: Message, op: OpBuilder) -> Tops:
    names = ("output_dim", "group_size", "spatial_scale")
    attributes = {name: positive(layer.psroi_pooling_param, name) for name in names}
    return op.add("PositionSensitivePooling", *op.bottoms, **attributes)
