"""The ops behind NumPy's functions, where GE takes as an input what we keep in an attribute."""

from collections.abc import Sequence

import numpy as np

from caffe_parser.graph import Edge, Ints, Tensor
from caffe_parser.graph.shape import END
from caffe_parser.targets.air.mapping import MAPPERS, AirBuilder, Size, TypeCode, at_most, held, maps_any_rank


@MAPPERS.maps("Const")  # too many axes are its reader's fault
def const(g: AirBuilder, *, value: Tensor) -> Edge:
    if value.dtype.kind == "i":
        at_most(END, "a whole number", int(abs(value.numpy()).max(initial=0)))
    return g.const(value.astype(held(value.dtype)))


@maps_any_rank("Cast")
def cast(g: AirBuilder, x: Edge, *, dtype: str) -> Edge:
    if dtype == "bool":  # which a Cast of GE's may not give for a small float
        is_zero = g.result("Equal", x, g.const(0, x.dtype))
        return g.op("LogicalNot", is_zero)
    return g.cast(x, held(np.dtype(dtype)))


@maps_any_rank("ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum")
def reduction(g: AirBuilder, x: Edge, *, axes: Ints, keep_dims: bool) -> Edge:
    return g.result(g.source.type, x, g.ints(axes), keep_dims=keep_dims)


@maps_any_rank("ReshapeTo")
def reshape_to(g: AirBuilder, x: Edge, *, shape: Sequence[Size]) -> Edge:
    if sum(not isinstance(dim, int) for dim in g.shape) <= 1:
        return g.reshape(x, g.shape)
    return g.op("Reshape", x, g.vector(shape), out=g.shape)


@maps_any_rank("StridedSlice")
def strided_slice(
    g: AirBuilder, x: Edge, *, axes: Ints, begins: Sequence[Size], ends: Sequence[Size], steps: Ints
) -> Edge:
    """GE wants a begin, an end and a step for every axis."""
    cuts = dict(zip(axes, zip(begins, ends, steps, strict=True), strict=True))
    columns = zip(*(cuts.get(axis, (0, END, 1)) for axis in range(x.rank)), strict=True)
    return g.op("StridedSlice", x, *map(g.vector, columns), out=g.shape)


@maps_any_rank("Pad")
def pad(g: AirBuilder, x: Edge, *, begins: Sequence[Size], ends: Sequence[Size], mode: str, value: float) -> Edge:
    widths = g.vector([width for pair in zip(begins, ends, strict=True) for width in pair])
    filling = g.const(value, x.dtype) if mode == "constant" else None
    return g.result("PadV3", x, widths, filling, mode=mode, paddings_contiguous=True)


maps_any_rank("ArgMaxV2")(lambda g, x, axis: g.result("ArgMaxV2", x, g.ints(axis), dtype=TypeCode.INT32))
maps_any_rank("Cumsum")(lambda g, x, axis: g.result("Cumsum", x, g.ints(axis)))
maps_any_rank("BroadcastTo")(lambda g, x, shape: g.op("BroadcastTo", x, g.vector(shape), out=g.shape))
maps_any_rank("Sizes")(lambda g, sizes: g.vector(sizes))
maps_any_rank("Range")(lambda g, count: g.result("Range", g.ints(0), g.reshape(g.vector(count), ()), g.ints(1)))
