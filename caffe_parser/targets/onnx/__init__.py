"""The ONNX back end: mappers turn each op into standard nodes, and the writer streams the weights."""

from caffe_parser.targets.onnx import mappers  # noqa: F401 - importing registers them
from caffe_parser.targets.onnx.lowering import lowest_opset
from caffe_parser.targets.onnx.writer import onnx_model, write_onnx

__all__ = ["lowest_opset", "onnx_model", "write_onnx"]
