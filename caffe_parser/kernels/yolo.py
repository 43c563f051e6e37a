"""YOLO's detections, decoded from its last feature maps."""

import numpy as np

from caffe_parser.graph import Array, Floats
from caffe_parser.kernels.boxes import best_first, survivors
from caffe_parser.kernels.registry import computes


def _sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


def _candidates(x: Array, anchors: Array, softmax: bool) -> Array:
    rows, columns = x.shape[2:]
    fields = x.reshape(len(anchors), -1, rows, columns).transpose(1, 2, 3, 0)  # field, row, column, anchor
    row, column, anchor = np.indices(fields.shape[1:])
    across, down = (column + _sigmoid(fields[0])) / columns, (row + _sigmoid(fields[1])) / rows
    width, height = np.exp(fields[2]) * anchors[anchor, 0] / columns, np.exp(fields[3]) * anchors[anchor, 1] / rows
    logits = fields[5:]
    chance = 1 / np.exp(logits - logits.max(0)).sum(0) if softmax else _sigmoid(logits.max(0))
    corners = [across - width / 2, down - height / 2, across + width / 2, down + height / 2]
    found = np.stack([np.zeros_like(row), logits.argmax(0) + 1, chance * _sigmoid(fields[4]), *corners], -1)
    return found.reshape(-1, 7).astype(np.float32)


@computes("YoloDetectionOutput")
def yolo_detection_output(
    *x: Array,
    N: int,
    anchors: Floats,
    num_classes: int,
    softmax: bool,
    confidence_threshold: float,
    iou_threshold: float,
) -> Array:
    maps = zip(x, np.reshape(anchors, (N, -1, 2)), strict=True)
    rows = np.concatenate([_candidates(part, sizes, softmax) for part, sizes in maps])
    rows = rows[rows[:, 2] > np.float32(confidence_threshold)]
    rows = rows[best_first(rows[:, 2], -1)]
    rows = rows[survivors(rows[:, 3:], iou_threshold, -1)]
    return np.reshape(rows if len(rows) else [0] + [-1] * 6, (1, 1, -1, 7))
