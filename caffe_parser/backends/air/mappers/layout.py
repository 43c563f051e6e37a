"""Ops that move values, where GE's differ from ours."""

from caffe_parser.backends.air.builder import AirBuilder
from caffe_parser.backends.air.mappers.indices import take_rows
from caffe_parser.backends.air.registry import known, maps
from caffe_parser.graph import Ints, Value
from caffe_parser.graph.shape import linear


@maps("Reshape")
def reshape(g: AirBuilder, x: Value, shape_: Value, *, shape: Ints, axis: int, num_axes: int) -> Value:
    if not shape:  # atc forbids an operand of size 0
        return g.reshape(x, g.shape)
    return g.op("Reshape", x, shape_, out=g.shape, shape=shape, axis=axis, num_axes=num_axes)


@maps("ReshapeLike")
def reshape_like(g: AirBuilder, x: Value, like: Value) -> Value:
    return g.reshape(x, like.shape)


@maps("Copy")
def copy(g: AirBuilder, x: Value, *, N: int) -> list[Value]:
    return [x] * N


@maps("Reorg")
def reorg(g: AirBuilder, x: Value, *, stride: int, reverse: bool) -> Value:
    """Its permutation of six axes, as two of fewer. GE's PassThrough does not document its order."""
    channels, height, width = known(x.shape[1:], "the map's size")
    batch, rows = x.shape[0], channels // stride**2 * height
    if reverse:
        x = g.permute(g.reshape(x, (linear(batch, stride), stride, rows * width)), 0, 2, 1)
        x = g.permute(g.reshape(x, (batch, stride, rows, width * stride)), 0, 2, 1, 3)
    else:
        x = g.permute(g.reshape(x, (batch, rows, stride, width * stride)), 0, 2, 1, 3)
        x = g.permute(g.reshape(x, (linear(batch, stride), rows * width, stride)), 0, 2, 1)
    return g.reshape(x, g.shape)


@maps("BatchReindex")
def batch_reindex(g: AirBuilder, x: Value, indices: Value) -> Value:
    return take_rows(g, x, indices)
