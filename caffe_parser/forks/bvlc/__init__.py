"""Stock Caffe's layers, a file per family. Each parser speaks Caffe, and checks what a user can get wrong."""

from caffe_parser.forks.bvlc import (  # noqa: F401 - importing registers them
    activation,
    arithmetic,
    convolution,
    data,
    dense,
    layout,
    normalization,
    pooling,
    sequence,
)
from caffe_parser.forks.bvlc.stock import fork

__all__ = ["fork"]
