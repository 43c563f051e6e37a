"""The built-in ops, a file per family: each one's ports, attributes, shape rule, traits, cost and NumPy kernel.

An op that GE has takes GE's names and GE's meaning of each attribute, and always Caffe's shapes and numbers.
The kernels are the reference for `verify`, and share no code with any target. Data and Const belong to the graph.
"""

from caffe_parser.ops.built_in import OPS
from caffe_parser.packages import import_all

import_all(__name__)
