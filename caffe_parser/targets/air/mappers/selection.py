"""Choosing values by their rank or by a mask."""

from collections.abc import Sequence

from caffe_parser.graph import BOOL, FLOAT, Edge, Shape, TensorDesc
from caffe_parser.graph.shape import linear
from caffe_parser.targets.air.mappers.indices import whole
from caffe_parser.targets.air.mapping import INT32, AirBuilder, Size, known, maps_any_rank
from caffe_parser.targets.forms import ranks

maps_any_rank("AsInt32")(lambda g, x: g.cast(x, INT32))


@maps_any_rank("TopK")
def top_k(g: AirBuilder, x: Edge, *, k: Sequence[Size]) -> Edge:
    outputs = [TensorDesc(g.shape, x.dtype), TensorDesc(g.shape, INT32)]
    return g.op_with_outputs("TopKV2", [x, g.reshape(g.vector(k), ())], outputs, sorted=True, dim=-1, largest=True)[1]


def _scattered(g: AirBuilder, sizes: Sequence[Size], out: Shape, indices: Edge, values: Edge) -> Edge:
    zeros = g.op("BroadcastTo", g.const([0], values.dtype), g.vector(sizes), out=out)
    return g.op("ScatterElements", zeros, indices, values, axis=len(out) - 1)


@maps_any_rank("Scatter")
def scatter(g: AirBuilder, x: Edge, indices: Edge, *, size: Sequence[Size]) -> Edge:
    sizes = [*(g.size(x, axis) for axis in range(x.rank - 1)), *size]
    return _scattered(g, sizes, g.shape, whole(g, indices, g.shape[-1]), x)


@maps_any_rank("Survivors")
def survivors(g: AirBuilder, boxes: Edge, running: Edge, *, iou_threshold: float, most: int, in_pixels: bool) -> Edge:
    """The op gives `most` rows for each group. Those of -1 are sent to a spare place in front of the others."""
    groups, (k,) = running.shape[0], known(running.shape[1:], "the number of boxes")
    scores = g.op("Mul", g.cast(running, FLOAT), g.const(ranks.falling_scores(k)))
    limits = g.ints([most]), g.const([min(max(iou_threshold, 0), 1)]), g.const([ranks.THRESHOLD])
    rows, count = linear(groups, most), linear(groups, k)
    chosen = g.op(
        "NonMaxSuppressionV6", boxes, g.reshape(scores, (groups, 1, k)), *limits, out=(rows, 3), out_type=INT32
    )
    group, index = (g.op("GatherV2", chosen, g.ints(column), g.ints(1), out=(rows,)) for column in (0, 2))
    found = g.cast(g.op("Greater", index, g.ints(-1), out_type=BOOL), INT32)
    places = g.op("Mul", g.op("Add", g.op("Add", g.op("Mul", group, g.ints(k)), index), g.ints(1)), found)
    size = g.arithmetic(g.arithmetic(g.size(running, 0), k, "*"), 1, "+")
    marks = _scattered(g, [size], (linear(count, plus=1),), places, found)
    marks = g.op("StridedSlice", marks, g.ints([1]), g.vector([size]), g.ints([1]), out=(count,))
    return g.op("Greater", g.reshape(marks, running.shape), g.ints(0), out_type=BOOL)
