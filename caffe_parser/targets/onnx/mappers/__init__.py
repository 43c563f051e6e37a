"""A mapper for each op, a file per family. Each takes values and attributes, and returns values."""

from caffe_parser.targets.onnx.mappers import (  # noqa: F401 - importing registers them
    activation,
    arithmetic,
    convolution,
    ctc,
    dense,
    detection,
    layout,
    normalization,
    pooling,
    primitives,
    regions,
    resize,
    sequence,
    yolo,
)
from caffe_parser.targets.onnx.mappers.table import MAPPERS

__all__ = ["MAPPERS"]
