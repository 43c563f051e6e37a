"""Ops that move values, where GE's differ from ours."""

from caffe_parser.graph import Edge, Ints
from caffe_parser.graph.shape import linear
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.mappers.indices import take_rows
from caffe_parser.targets.air.registry import known, maps


@maps("Reshape")
def reshape(g: AirBuilder, x: Edge, shape_: Edge, *, shape: Ints, axis: int, num_axes: int) -> Edge:
    if not shape:  # atc forbids an operand of size 0
        return g.reshape(x, g.shape)
    return g.op("Reshape", x, shape_, out=g.shape, shape=shape, axis=axis, num_axes=num_axes)


@maps("ReshapeLike")
def reshape_like(g: AirBuilder, x: Edge, like: Edge) -> Edge:
    return g.reshape(x, like.shape)


@maps("Copy")
def copy(g: AirBuilder, x: Edge, *, N: int) -> list[Edge]:
    return [x] * N


@maps("Reorg")
def reorg(g: AirBuilder, x: Edge, *, stride: int, reverse: bool) -> Edge:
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
def batch_reindex(g: AirBuilder, x: Edge, indices: Edge) -> Edge:
    return take_rows(g, x, indices)
