"""A mapper for each op, a file per family. Each takes values and attributes, and returns values."""

from caffe_parser.packages import import_all
from caffe_parser.targets.onnx.mapping import MAPPERS

import_all(__name__)
