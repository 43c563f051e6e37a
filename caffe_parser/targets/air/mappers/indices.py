"""Indices, which Caffe keeps as floats and GE as integers."""

from caffe_parser.graph import Dim, Edge
from caffe_parser.targets.air.mapping import INT32, AirBuilder, at_most, known, maps_any_rank
from caffe_parser.targets.forms.indices import LARGEST_INDEX


def whole(g: AirBuilder, indices: Edge, size: Dim) -> Edge:
    """Indices into an axis of that size, as int32. GE's Cast may work in float16, so floats must be small."""
    if indices.dtype.kind == "f" and not indices.constant:
        at_most(LARGEST_INDEX, "the largest index", known((size,), "the size of the indexed axis")[0] - 1)
    return g.cast(indices, INT32)


@maps_any_rank("GatherV2")
def take(g: AirBuilder, x: Edge, indices: Edge, *, axis: int) -> Edge:
    return g.op("GatherV2", x, whole(g, indices, x.shape[axis]), g.ints(axis), out=g.shape)


@maps_any_rank("GatherElements")
def take_along(g: AirBuilder, x: Edge, indices: Edge, *, axis: int) -> Edge:
    return g.op("GatherElements", x, whole(g, indices, x.shape[axis]), out=g.shape, dim=axis)
