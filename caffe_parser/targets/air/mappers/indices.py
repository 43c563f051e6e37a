"""Indices, which Caffe keeps as floats and GE as integers."""

from caffe_parser.graph import Dim, Edge
from caffe_parser.targets.air.mapping import INT32, AirBuilder, at_most, known, maps_any_rank

_LARGEST_INDEX = 2048  # GE's Cast may work in float16, which skips whole numbers above this


def index_range(size: Dim) -> int:
    """The size of an axis whose every index survives a Cast."""
    (count,) = known((size,), "the size of the indexed axis")
    at_most(_LARGEST_INDEX, "the largest index", count - 1)
    return count


def _whole(g: AirBuilder, indices: Edge, size: Dim) -> Edge:
    if indices.dtype.kind == "f" and not indices.constant:
        index_range(size)
    return g.cast(indices, INT32)


@maps_any_rank("GatherV2")
def take(g: AirBuilder, x: Edge, indices: Edge, *, axis: int) -> Edge:
    return g.op("GatherV2", x, _whole(g, indices, x.shape[axis]), g.ints(axis), out=g.shape)


@maps_any_rank("GatherElements")
def take_along(g: AirBuilder, x: Edge, indices: Edge, *, axis: int) -> Edge:
    return g.op("GatherElements", x, _whole(g, indices, x.shape[axis]), out=g.shape, dim=axis)
