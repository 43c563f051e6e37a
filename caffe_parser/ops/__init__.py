"""The built-in ops, a file per family: each one's ports, attributes, shape rule, traits, cost and NumPy kernel.

An op that GE has takes GE's names and GE's meaning of each attribute, and always Caffe's shapes and numbers.
The kernels are the reference for `verify`, and share no code with any target. Data and Const belong to the graph.
"""

from caffe_parser.graph import Registry

# Most nets need only these families. The others are imported when an op is first missed.
from caffe_parser.ops import activation, arithmetic, convolution, dense, layout, normalization, pooling, primitives
from caffe_parser.ops.built_in import OPS, every_op

_USUAL = dict(OPS)


def new_registry() -> Registry:
    """The built-in ops, in a registry to which one conversion can add its own."""
    return Registry(_USUAL, more=every_op)
