"""What each op computes, in NumPy: the reference for `verify`. It shares no code with the ONNX mappers."""

from caffe_parser.kernels import (  # noqa: F401 - importing registers them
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
from caffe_parser.kernels.registry import compute, computes, has_kernel

__all__ = ["compute", "computes", "has_kernel"]
