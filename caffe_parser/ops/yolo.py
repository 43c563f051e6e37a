"""YOLO's detections, decoded from its last feature maps."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape, Trait
from caffe_parser.graph.attributes import Count, Floats, Ints, require
from caffe_parser.graph.shape import same, with_rank
from caffe_parser.ops.activation import sigmoid
from caffe_parser.ops.boxes import best_first, survivors
from caffe_parser.ops.built_in import computes, defines, probes


@defines("YoloDetectionOutput", traits=Trait.SORTS | Trait.DETECTS)
def yolo_detection_output_shape(
    *x: Shape,
    N: Count,
    anchors: Floats,
    num_classes: Count,
    softmax: bool,
    confidence_threshold: float,
    iou_threshold: float,
) -> Shape:
    """Rows of (0, label, score, xmin, ymin, xmax, ymax) for one image, best first. Labels count from 1.

    `anchors` holds a (width, height) in cells for each box of each map. A box is (x, y, w, h, objectness,
    classes...), and takes its best class, scored by a softmax or else a sigmoid. Boxes of different classes
    suppress each other. With no detection, the one row is (0, -1, ...).
    """
    require(len(x) == N and anchors and len(anchors) % (2 * N) == 0, "N maps, and as many anchors for each")
    require(min(anchors) > 0 and iou_threshold >= 0, "anchors above 0, and an iou_threshold that is not negative")
    for shape in x:
        same(with_rank(shape, 4)[0], 1, "the batch")
        same(shape[1], len(anchors) // (2 * N) * (5 + num_classes), "the number of channels")
    return (1, 1, None, 7)


def _candidates(x: Array, anchors: Array, softmax: bool) -> Array:
    rows, columns = x.shape[2:]
    fields = x.reshape(len(anchors), -1, rows, columns).transpose(1, 2, 3, 0)  # field, row, column, anchor
    row, column, anchor = np.indices(fields.shape[1:])
    across, down = (column + sigmoid(fields[0])) / columns, (row + sigmoid(fields[1])) / rows
    width, height = np.exp(fields[2]) * anchors[anchor, 0] / columns, np.exp(fields[3]) * anchors[anchor, 1] / rows
    logits = fields[5:]
    chance = 1 / np.exp(logits - logits.max(0)).sum(0) if softmax else sigmoid(logits.max(0))
    corners = [across - width / 2, down - height / 2, across + width / 2, down + height / 2]
    found = np.stack([np.zeros_like(row), logits.argmax(0) + 1, chance * sigmoid(fields[4]), *corners], -1)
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


@probes("YoloDetectionOutput")
def seeded_predictions(rng: Any, attrs: Mapping[str, Any], shapes: Mapping[str, Ints], count: int) -> dict[str, Array]:
    def logits(shape: Ints) -> Any:
        fields = rng.uniform(-1, 1, shape).reshape(-1, 5 + attrs["num_classes"], *shape[2:])
        objectness = fields[:, 4]
        objectness += np.where(rng.random(objectness.shape) * objectness.size < count, 6 * objectness, -8)
        fields[:, 5:] = rng.normal(0, 4, fields[:, 5:].shape)
        return fields.reshape(shape)

    return {port: logits(shape) for port, shape in shapes.items()}
