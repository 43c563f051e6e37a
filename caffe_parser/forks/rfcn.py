"""R-FCN."""

from typing import Any

from caffe_parser.forks.bvlc.fields import positive
from caffe_parser.frontend import Fork, Message, OpBuilder

fork = Fork("r-fcn", "R-FCN", "daijifeng001/caffe-rfcn")


@fork.parses(
    "PSROIPooling",
    bottoms=2,
    in_place=False,
    fields={"psroi_pooling_param": {"output_dim": 0, "group_size": 0, "spatial_scale": 0.0}},
)
def psroi_pooling(layer: Message, op: OpBuilder) -> Any:
    names = ("output_dim", "group_size", "spatial_scale")
    attributes = {name: positive(layer.psroi_pooling_param, f"psroi_pooling_param.{name}") for name in names}
    return op.add("PositionSensitivePooling", *op.bottoms, **attributes)
