"""Single-shot detectors, in standard ops and without a loop."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Floats
from caffe_parser.ops.detection import BoxCode
from caffe_parser.targets.onnx.mappers.boxes import cells, halves, pair, survivors
from caffe_parser.targets.onnx.mapping import LOWEST, OnnxBuilder, OnnxValue, Size, maps


@maps("PriorBoxes")
def prior_boxes(
    g: OnnxBuilder,
    x: OnnxValue,
    img: OnnxValue,
    *,
    widths: Floats,
    heights: Floats,
    variance: Floats,
    img_h: int,
    img_w: int,
    step_h: float,
    step_w: float,
    offset: float,
    clip: bool,
) -> OnnxValue:
    """With static sizes, all of this folds into one constant."""
    image = pair(g, img_w or g.size(img, 3), img_h or g.size(img, 2))
    step = pair(g, step_w, step_h) if step_h else image / pair(g, g.size(x, 3), g.size(x, 2))
    centres = (cells(g, x) + offset) * step
    reach = g.const(np.transpose([widths, heights]) / 2)
    boxes = g.concat([(centres - reach) / image, (centres + reach) / image], 3)
    rows = [g.clip(boxes, 0, 1) if clip else boxes, boxes * 0 + g.const(variance)]
    return g.concat([g.reshape(row, [1, 1, -1]) for row in rows], 1)


def _decoded(g: OnnxBuilder, offsets: OnnxValue, priors: OnnxValue, code_type: BoxCode, pixel: bool) -> OnnxValue:
    """Both have four axes, the last of which is a box."""
    if code_type == BoxCode.CORNER:
        return priors + offsets
    low, high = halves(g, priors, 3)
    high += pixel
    size = high - low
    if code_type != BoxCode.CENTER_SIZE:
        return priors + offsets * g.concat([size, size], 3)
    shift, growth = halves(g, offsets, 3)
    centre, reach = shift * size + (low + high) * 0.5, g.node("Exp", growth) * size * 0.5
    return g.concat([centre - reach, centre + reach], 3)


def _prior_row(g: OnnxBuilder, priors: OnnxValue, row: int) -> OnnxValue:
    """The corners or the variances, as (1, 1, P, 4). Variances that are all alike are kept once."""
    first_item = priors if priors.shape[0] == 1 else g.slice(priors, 0, 0, 1)
    values = g.reshape(g.slice(first_item, 1, row, row + 1), [1, 1, -1, 4])
    if row and values.constant and ((array := values.constant.numpy()) == array[:, :, :1]).all():
        return g.slice(values, 2, 0, 1)
    return values


@maps("DetectionOutput", since=11)
def detection_output(
    g: OnnxBuilder,
    loc: OnnxValue,
    conf: OnnxValue,
    priors: OnnxValue,
    arm_conf: OnnxValue | None,
    arm_loc: OnnxValue | None,
    *,
    num_classes: int,
    share_location: bool,
    background_label_id: int,
    variance_encoded_in_target: bool,
    code_type: BoxCode,
    objectness_score: float,
    in_pixels: bool,
    clip_to: Sequence[Size],
    **selection: Any,
) -> OnnxValue:
    g.reserve(num_classes)
    labels = [label for label in range(num_classes) if label != background_label_id]
    anchors = _prior_row(g, priors, 0)
    variances = 1 if variance_encoded_in_target else _prior_row(g, priors, 1)
    if arm_loc:
        anchors = _decoded(g, g.reshape(arm_loc, [0, 1, -1, 4]) * variances, anchors, code_type, in_pixels)
    if share_location:
        offsets = g.reshape(loc, [0, 1, -1, 4])
    else:
        offsets = g.gather(g.transpose(g.reshape(loc, [0, -1, num_classes, 4]), 0, 2, 1, 3), g.ints(labels), 1)
    boxes = _decoded(g, offsets * variances, anchors, code_type, in_pixels)
    if clip_to:
        boxes = g.between(boxes, 0, g.real(g.vector([*clip_to, *clip_to])))

    scores = g.reshape(conf, [0, -1, num_classes])
    if arm_conf:
        is_background = g.slice(g.reshape(arm_conf, [0, -1, 2]), 2, 1, 2) < objectness_score
        scores = g.node("Where", is_background, g.const(np.arange(num_classes) == 0), scores)
    scores = g.gather(g.transpose(scores, 0, 2, 1), g.ints(labels), 1)
    count = math.prod(g.sizes(priors)[2:]) // 4
    return _detections(g, boxes, scores, g.size(loc, 0), count, labels, share_location, in_pixels, **selection)


def _detections(
    g: OnnxBuilder,
    boxes: OnnxValue,
    scores: OnnxValue,
    batch: Size,
    count: Size,
    labels: Sequence[int],
    shared: bool,
    pixel: bool,
    *,
    top_k: int,
    keep_top_k: int,
    confidence_threshold: float,
    iou_threshold: float,
    eta: float,
) -> OnnxValue:
    """Caffe's rows, from `scores` (N, labels, count) and `boxes` (N, 1 or labels, count, 4).

    Each image and label is a group of k candidates in falling order. Flattened, that is Caffe's order of
    rows, so the work is to find which places stay.
    """
    classes, k = len(labels), count if top_k < 0 else g.least(top_k, count)
    best, chosen = g.top_k(g.reshape(scores, [-1, count]), k, 1)
    groups = g.unsqueeze(g.arange(batch * classes), 1)
    boxes = g.gather(g.reshape(boxes, [-1, 4]), chosen + (groups // classes if shared else groups) * count)
    # Suppression would turn an inside-out box round. To Caffe it is empty, and overlaps nothing.
    low, high = halves(g, boxes, 2)
    upright = g.concat([low, g.node("Max", low, high + pixel)], 2)

    kept, running = g.full([batch * classes, k], LOWEST), best > confidence_threshold
    if eta < 1:
        picked, running, iou_threshold = _adapt(g, upright, running, k, iou_threshold, eta)
        kept = g.node("Where", picked, best, kept)
    group, index = survivors(g, upright, running, k, k if keep_top_k < 0 else keep_top_k, iou_threshold)
    places = group * k + index
    kept = g.node("ScatterElements", g.reshape(kept, [-1]), places, g.gather(g.reshape(best, [-1]), places))

    if keep_top_k >= 0:
        # The leaders go back to their places, which keeps Caffe's order without a sort.
        scores, leaders = g.top_k(g.reshape(kept, [batch, -1]), g.least(keep_top_k, classes * k), 1)
        kept = g.reshape(g.node("ScatterElements", g.full([batch, classes * k], LOWEST), leaders, scores, axis=1), [-1])
    places = g.gather(g.node("NonZero", kept > LOWEST), g.ints(0))

    group = places // k
    image = group // classes
    columns = [g.real(image), g.gather(g.const(labels), group - image * classes), g.gather(kept, places)]
    rows = g.concat([*(g.unsqueeze(column, 1) for column in columns), g.gather(g.reshape(boxes, [-1, 4]), places)], 1)
    # When the whole batch has no detection, Caffe gives a row of (image, -1, ...) for each image.
    blanks = g.unsqueeze(g.real(g.arange(batch)), 1) * g.const([1, 0, 0, 0, 0, 0, 0]) - g.const([0, 1, 1, 1, 1, 1, 1])
    found = g.node("Shape", places)
    end = g.node("Where", found > 0, found, g.vector([batch]))
    return g.unsqueeze(g.slice(g.concat([rows, blanks], 0), 0, 0, end), 0, 1)


def _adapt(
    g: OnnxBuilder, boxes: OnnxValue, running: OnnxValue, k: Size, threshold: float, eta: float
) -> tuple[OnnxValue, OnnxValue, float]:
    """Keep boxes one by one while each lowers the threshold, which ends at 0.5.

    Returns which were kept, which are still in the running, and the threshold for those.
    """
    low, high = halves(g, boxes, 2)
    area = g.reduce("ReduceProd", high - low, [2], keepdims=False)
    order, kept, worst = g.arange(k), running & ~running, g.real(running) * 0
    for _ in range(limits.ADAPTIVE_STEPS):
        eligible = running & ~(worst > threshold)
        if threshold <= 0.5:
            return kept, eligible, threshold
        first = g.node("ArgMax", g.real(eligible), axis=1)
        kept = kept | (g.node("Equal", order, first) & eligible)
        running = running & (order > first) & (g.reduce("ReduceMax", g.real(eligible), [1]) > 0)
        box = g.node("GatherElements", boxes, g.unsqueeze(first, 2) + g.ints([0] * 4), axis=1)
        near, far = halves(g, box, 2)
        sides = g.node("Relu", g.node("Min", high, far) - g.node("Max", low, near))
        shared = g.reduce("ReduceProd", sides, [2], keepdims=False)
        union = area + g.node("GatherElements", area, first, axis=1) - shared
        worst = g.node("Max", worst, g.node("Where", shared > 0, shared / union, 0))
        threshold = float(np.float32(threshold) * np.float32(eta))
    message = f"with this eta, the threshold takes more than {limits.ADAPTIVE_STEPS} boxes to settle"
    raise LayerError(message, code="too-large", help="use a smaller eta, or 1")
