"""Ops that move values, where GE's differ from ours."""

from caffe_parser.graph import Edge, Ints
from caffe_parser.targets.air.mapping import CAFFE_AXES, AirBuilder, maps, maps_any_rank


@maps_any_rank("Reshape")
def reshape(g: AirBuilder, x: Edge, _: Edge, *, shape: Ints, axis: int, num_axes: int) -> Edge:
    return g.reshape_by(x, shape, g.shape, axis, num_axes) if shape else g.reshape(x, g.shape)


@maps_any_rank("FlattenV2")
def flatten(g: AirBuilder, x: Edge, *, axis: int, end_axis: int) -> Edge:
    if x.rank > CAFFE_AXES:
        return g.reshape_by(x, [-1], g.shape, axis, end_axis - axis + 1)
    return g.op("FlattenV2", x, out=g.shape, axis=axis, end_axis=end_axis)


@maps_any_rank("Permute")
def permute(g: AirBuilder, x: Edge, *, order: Ints) -> Edge:
    return g.permute(x, *order) if order else x


@maps("Crop")
def crop(g: AirBuilder, x: Edge, size: Edge, *, axis: int, offsets: Ints, is_aligned: bool) -> Edge:
    return g.op("Crop", x, size, out=g.shape, axis=axis, offsets=offsets)
