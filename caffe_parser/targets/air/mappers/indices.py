"""Indices, which Caffe keeps as floats and GE as integers."""

import numpy as np

from caffe_parser.graph import Dim, Edge
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.messages import TypeCode
from caffe_parser.targets.air.registry import at_most, known

_LARGEST_INDEX = 2048  # GE's Cast may work in float16, which skips whole numbers above this


def index_range(size: Dim) -> int:
    """The size of an axis whose every index survives a Cast."""
    (count,) = known((size,), "the size of the indexed axis")
    at_most(_LARGEST_INDEX, "the largest index", count - 1)
    return count


def as_floats(g: AirBuilder, indices: Edge) -> Edge:
    return g.op("Cast", indices, dst_type=int(TypeCode.FLOAT32))


def take_rows(g: AirBuilder, x: Edge, indices: Edge) -> Edge:
    index_range(x.shape[0])
    whole = g.op("Cast", indices, out_type="int32", dst_type=int(TypeCode.INT32))
    return g.op("GatherV2", x, whole, g.const(0, np.int32), out=(*indices.shape, *x.shape[1:]))
