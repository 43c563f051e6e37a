"""Synopsys's fork, into which its tools translate TensorFlow, Keras and ONNX. Its quantization fields are refused."""

from caffe_parser.forks.synopsys.identity import fork
from caffe_parser.packages import import_all

import_all(__name__)
