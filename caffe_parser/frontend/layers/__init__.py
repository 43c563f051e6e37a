"""A parser for each layer type, a file per family. Each speaks Caffe, and checks what a user can get wrong."""

from caffe_parser.frontend.layers import (  # noqa: F401 - importing registers them
    activation,
    arithmetic,
    convolution,
    ctc,
    data,
    dense,
    densenet,
    detection,
    layout,
    normalization,
    pooling,
    regions,
    resize,
    sequence,
    video,
    yolo,
)
