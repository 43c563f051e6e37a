"""The graph's ops, a file per family: their ports, attributes, shape rules and costs.

An op that GE has takes GE's names and GE's meaning of each attribute, and always Caffe's shapes and numbers.
Axes in attributes count from the front, but for Reshape's. Data and Const belong to the graph itself.
"""

from caffe_parser.ops import (  # noqa: F401 - importing defines them
    activation,
    arithmetic,
    convolution,
    ctc,
    dense,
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
