"""Our ops in GE's, a file per family. An op with no mapper is refused."""

from caffe_parser.targets.air.mappers import (  # noqa: F401 - importing registers them
    activation,
    arithmetic,
    convolution,
    dense,
    detection,
    indices,
    layout,
    normalization,
    pooling,
    primitives,
    resize,
    sequence,
    unchanged,
)
from caffe_parser.targets.air.mappers.table import MAPPERS

__all__ = ["MAPPERS"]
