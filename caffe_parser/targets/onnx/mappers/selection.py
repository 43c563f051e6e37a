"""Choosing values by their rank or by a mask."""

from collections.abc import Sequence

from caffe_parser.graph import INT
from caffe_parser.targets.forms import ranks
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Size, maps

maps("AsInt32")(lambda g, x: g.cast(x, INT))
maps("TopK")(lambda g, x, k: g.top_k(x, *k, x.rank - 1)[1])


@maps("NonZero")
def non_zero(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    return g.gather(g.node("NonZero", x), g.ints(0))


def _scattered(g: OnnxBuilder, sizes: Sequence[Size], indices: OnnxValue, values: OnnxValue) -> OnnxValue:
    zeros = g.node("Expand", g.const(0, values.dtype), g.vector(sizes))
    return g.node("Scatter" if g.opset < 11 else "ScatterElements", zeros, indices, values, axis=len(sizes) - 1)


@maps("Scatter")
def scatter(g: OnnxBuilder, x: OnnxValue, indices: OnnxValue, *, size: Sequence[Size]) -> OnnxValue:
    return _scattered(g, [*g.sizes(x)[:-1], *size], g.cast(indices, INT), x)


def _falling_scores(g: OnnxBuilder, count: Size) -> OnnxValue:
    length = min(count, ranks.FLOAT32_STEPS) if isinstance(count, int) else ranks.FLOAT16_STEPS
    scores = g.const(ranks.falling_scores(length))
    if count == length:
        return scores
    places = g.arange(count)
    return g.gather(scores, g.node("Where", places < length, places, length - 1))


@maps("Survivors")
def survivors(
    g: OnnxBuilder, boxes: OnnxValue, running: OnnxValue, *, iou_threshold: float, most: int, in_pixels: bool
) -> OnnxValue:
    """Ascend's NMS pads its result with rows of -1, which are sent to a spare place in front of the others."""
    groups, k = g.sizes(running)
    scores = g.unsqueeze(g.real(running) * _falling_scores(g, k), 1)
    limits = g.vector([most or k]), g.const([min(max(iou_threshold, 0), 1)]), g.const([ranks.THRESHOLD])
    chosen = g.node("NonMaxSuppression", boxes, scores, *limits)
    group, index = (g.gather(chosen, g.ints(column), 1) for column in (0, 2))
    is_found = index > -1
    marks = _scattered(g, [groups * k + 1], g.node("Where", is_found, group * k + index + 1, 0), g.real(is_found))
    return g.reshape(g.slice(marks, 0, 1, groups * k + 1), [groups, k]) > 0
