"""What the detectors share. A box is a last axis of (x1, y1, x2, y2)."""

import numpy as np

from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Operand, Size

_FLOAT16_STEPS, _FLOAT32_STEPS = 16 * 1024, 128 * 1024  # from 1 to each type's largest number, in float16's steps


def halves(g: OnnxBuilder, boxes: OnnxValue, axis: int) -> tuple[OnnxValue, OnnxValue]:
    """The two corners, or the two parts of an offset."""
    return g.slice(boxes, axis, 0, 2), g.slice(boxes, axis, 2, 4)


def pair(g: OnnxBuilder, x: Operand, y: Operand) -> OnnxValue:
    return g.concat([g.reshape(g.real(value), [1]) for value in (x, y)], 0)


def cells(g: OnnxBuilder, feature_map: OnnxValue) -> OnnxValue:
    """The (x, y) of each cell of an (N, C, H, W) map, as (H, W, 1, 2)."""
    ys, xs = (g.real(g.arange(size)) for size in g.sizes(feature_map)[2:])
    return g.reshape(xs, [1, -1, 1, 1]) * g.const([1, 0]) + g.reshape(ys, [-1, 1, 1, 1]) * g.const([0, 1])


def _falling_scores(g: OnnxBuilder, count: Size) -> OnnxValue:
    """Scores that keep the boxes' order: unlike the real ones, they have no ties and none is below 1.

    They are float16's own numbers, so a runtime that computes in float16 keeps them apart too.
    """
    length = min(count, _FLOAT32_STEPS) if isinstance(count, int) else _FLOAT16_STEPS
    octave, step = np.divmod(np.arange(length)[::-1], 1024)
    scores = g.const((1 + step / 1024) * 2.0**octave)
    if count == length:
        return scores
    places = g.arange(count)
    return g.gather(scores, g.node("Where", places < length, places, length - 1))


def survivors(
    g: OnnxBuilder, boxes: OnnxValue, running: OnnxValue, k: Size, most: Size, iou_threshold: float
) -> tuple[OnnxValue, OnnxValue]:
    """Suppress within each group of `boxes` (groups, k, 4), which are in falling order of score.

    Only those marked in `running` (groups, k) take part. Returns the group and the index of each that stays.
    """
    ranks = g.real(running) * _falling_scores(g, k)
    limits = g.vector([most]), g.const([min(max(iou_threshold, 0), 1)]), g.const([0.5])
    chosen = g.node("NonMaxSuppression", boxes, g.unsqueeze(ranks, 1), *limits)
    return g.gather(chosen, g.ints(0), 1), g.gather(chosen, g.ints(2), 1)
