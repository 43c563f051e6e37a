"""Pooling. GE rounds, clips and averages as Caffe does, but limits the window."""

from typing import Any, NamedTuple

from caffe_parser.graph import Dim, Edge, Ints, Shape
from caffe_parser.ops.pooling import Pool, Rounding
from caffe_parser.targets.air.mapping import MAPPERS, AirBuilder, at_most, known, maps, refusal

_AREA, _STRIDE = 255, 63


class _Slide(NamedTuple):
    """How the window moves along one axis."""

    window: int = 1
    stride: int = 1
    pad: int = 0


@maps("Pooling")
def pooling(
    g: AirBuilder, x: Edge, *, mode: int, global_pooling: bool, window: Ints, stride: Ints, pad: Ints, ceil_mode: int
) -> Edge:
    if global_pooling:
        return _pool_whole_map(g, x, mode)
    if ceil_mode == Rounding.CEIL and not any(pad):
        for size, count, extent, step in zip(x.shape[2:], g.shape[2:], window, stride, strict=True):
            if step > extent:
                size, count = known((size, count), "the map's size")
                if (count - 1) * step >= size:
                    raise refusal("its last window lies outside the map, where GE's result is undefined")
    return pool(g, x, g.shape, mode, window, stride, pad[::2], ceil_mode)


def pool(
    g: AirBuilder, x: Edge, out: Shape, mode: int, window: Ints, stride: Ints, pad: Ints, ceil_mode: int = Rounding.CEIL
) -> Edge:
    """`pad` has one value for each axis."""

    def emit(x: Edge, out: Shape, down: _Slide, across: _Slide) -> Edge:
        window, stride, (top, left) = zip(down, across, strict=True)
        geometry: dict[str, Any] = {"window": window, "stride": stride, "pad": (top, top, left, left)}
        return g.op("Pooling", x, out=out, mode=mode, global_pooling=False, ceil_mode=ceil_mode, **geometry)

    down, across = map(_fitted, map(_Slide, window, stride, pad), x.shape[2:])
    if (down, across) == tuple((size, 1, 0) for size in x.shape[2:]):
        return _pool_whole_map(g, x, mode)
    at_most(_STRIDE, "the stride", down.stride, across.stride)
    at_most(_AREA, "the kernel", down.window, across.window)
    if down.window * across.window <= _AREA:
        return emit(x, out, down, across)
    # A maximum splits by axis, and so does a mean, since its divisor is a height times a width.
    if bool(down.pad) != bool(across.pad) and (down.stride > down.window or across.stride > across.window):
        at_most(_AREA, "the kernel's area", down.window * across.window)  # one axis's padding clips the other
    return emit(emit(x, (*out[:3], x.shape[3]), down, _Slide()), out, _Slide(), across)


def _fitted(slide: _Slide, size: Dim) -> _Slide:
    """A window that covers the axis need be no larger, and does not move."""
    return _Slide(size) if isinstance(size, int) and size <= slide.window and not slide.pad else slide


def _pool_whole_map(g: AirBuilder, x: Edge, mode: int) -> Edge:
    return g.op("Pooling", x, out=(*x.shape[:2], 1, 1), mode=mode, global_pooling=True)


@MAPPERS.maps("PoolingND", when=lambda node: node.output.rank <= 5)
def volume_pooling(g: AirBuilder, x: Edge, *, mode: int, window: Ints, stride: Ints, begins: Ints, ends: Ints) -> Edge:
    """One of fewer axes gains axes of size 1."""
    at_most(_STRIDE, "the stride", *stride)
    at_most(_AREA, "the kernel", *window)
    attrs: dict[str, Any] = {
        "ksize": (1, 1, *window, 1, 1)[:5],
        "strides": (1, 1, *stride, 1, 1)[:5],
        "pads": (*(width for pair in zip(begins, ends, strict=True) for width in pair), 0, 0, 0, 0)[:6],
        "data_format": "NCDHW",
    }
    volume, out = g.with_rank(x, 5), (*g.shape, 1, 1)[:5]
    if mode == Pool.MAX:
        return g.with_rank(g.op("MaxPool3D", volume, out=out, padding="CALCULATED", **attrs), x.rank)
    return g.with_rank(g.op("AvgPool3D", volume, out=out, count_include_pad=True, **attrs), x.rank)
