"""ONNX: mappers turn each op into standard nodes, and the writer streams the weights."""

from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.target import OnnxTarget
from caffe_parser.targets.onnx.value import OnnxValue
