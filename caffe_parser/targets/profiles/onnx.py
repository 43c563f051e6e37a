"""The default: the forms that most readers of ONNX take. It has each runtime's workarounds that cost little."""

from caffe_parser.targets.onnx import OnnxTarget
from caffe_parser.targets.profiles import opencv

target = OnnxTarget("ONNX", opencv.workarounds, takes_int8=True)
