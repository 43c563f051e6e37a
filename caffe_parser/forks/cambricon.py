"""Cambricon's fork."""

from caffe_parser.forks.faster_rcnn import CELL_FIELDS, cells
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("cambricon", "Cambricon", "Cambricon/caffe")


@fork.parses(
    "ROIAlign",
    bottoms=2,
    in_place=False,
    fields={"roi_align_param": {**CELL_FIELDS, "sampling_ratio": 0}},
    dialects={"caffe2": "the mean of samples in each cell (the forks that take maxima are not supported)"},
)
def roi_align(layer: Message, op: OpBuilder) -> Tops:
    """Other forks have the same fields but for `sampling_ratio`, and take maxima."""
    param = layer.roi_align_param
    op.dialect("caffe2" if param.HasField("sampling_ratio") or op.options.fork == fork.name else None)
    samples = max(param.sampling_ratio, 0)
    return op.add("ROIAlignAverage", *op.bottoms, **cells(param), sampling_ratio=samples)
