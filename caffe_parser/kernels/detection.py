"""Single-shot detectors: prior boxes, and the detections decoded from them."""

import numpy as np

from caffe_parser.graph import Array, Floats
from caffe_parser.kernels.boxes import best_first, survivors
from caffe_parser.kernels.registry import computes
from caffe_parser.ops.detection import CORNER, CORNER_SIZE


@computes("PriorBoxes")
def prior_boxes(
    x: Array,
    img: Array,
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
) -> Array:
    rows, columns = x.shape[2:]
    height, width = img_h or img.shape[2], img_w or img.shape[3]
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1).reshape(-1, 1, 2)
    centres = (cells + offset) * (step_w or width / columns, step_h or height / rows)
    halves = np.column_stack([widths, heights]) / 2
    corners = np.concatenate([centres - halves, centres + halves], -1) / (width, height, width, height)
    return np.stack([corners.clip(0, 1) if clip else corners, np.broadcast_to(variance, corners.shape)]).reshape(
        1, 2, -1
    )


def _decoded(priors: Array, offsets: Array, code_type: int) -> Array:
    if code_type == CORNER:
        return np.asarray(priors + offsets)
    low, high = priors[:, :2], priors[:, 2:]
    sizes = high - low
    if code_type == CORNER_SIZE:
        return np.asarray(priors + offsets * np.tile(sizes, 2))
    centres, halves = (low + high) / 2 + offsets[:, :2] * sizes, np.exp(offsets[:, 2:]) * sizes / 2
    return np.hstack([centres - halves, centres + halves])


@computes("DetectionOutput")
def detection_output(
    loc: Array,
    conf: Array,
    priors: Array,
    arm_conf: Array | None,
    arm_loc: Array | None,
    *,
    num_classes: int,
    share_location: bool,
    background_label_id: int,
    iou_threshold: float,
    top_k: int,
    eta: float,
    variance_encoded_in_target: bool,
    code_type: int,
    keep_top_k: int,
    confidence_threshold: float,
    objectness_score: float,
) -> Array:
    corners = priors[0, 0].reshape(-1, 4)
    variances = np.ones_like(corners) if variance_encoded_in_target else priors[0, 1].reshape(-1, 4)

    def detect(image: int) -> Array:
        offsets = loc[image].reshape(len(corners), -1, 4) * variances[:, None]
        scores, anchors = conf[image].reshape(-1, num_classes), corners
        if arm_conf is not None:
            is_empty = arm_conf[image].reshape(-1, 2)[:, 1:] < np.float32(objectness_score)
            scores = np.where(is_empty, np.arange(num_classes) == 0, scores)
        if arm_loc is not None:
            anchors = _decoded(corners, arm_loc[image].reshape(-1, 4) * variances, code_type)
        found = []
        for label in sorted(set(range(num_classes)) - {background_label_id}):
            chosen = np.flatnonzero(scores[:, label] > np.float32(confidence_threshold))
            chosen = chosen[best_first(scores[chosen, label], top_k)]
            boxes = _decoded(anchors[chosen], offsets[chosen, 0 if share_location else label], code_type)
            kept = survivors(boxes, iou_threshold, keep_top_k, eta=eta)
            names = np.full((len(kept), 2), (image, label))
            found.append(np.column_stack([names, scores[chosen[kept], label], boxes[kept]]))
        rows: Array = np.concatenate(found)
        return rows.take(np.sort(best_first(rows[:, 2], keep_top_k)), axis=0)

    rows: Array = np.concatenate([detect(image) for image in range(len(loc))])
    if not len(rows):
        rows = np.column_stack([np.arange(len(loc)), np.full((len(loc), 6), -1)])
    return rows.reshape(1, 1, -1, 7)
