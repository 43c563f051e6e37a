"""YOLO's detections, in standard ops and without a loop."""

import math

import numpy as np

from caffe_parser.graph import Array, Floats
from caffe_parser.targets.onnx.mappers.boxes import cells, pair, survivors
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


def _decoded(g: OnnxBuilder, x: OnnxValue, anchors: Array, num_classes: int, softmax: bool) -> OnnxValue:
    """A row of (label, score, corners) for each cell of a map and, within it, each anchor."""
    height, width = g.sizes(x)[2:]
    fields = g.reshape(g.transpose(x, 0, 2, 3, 1), [height, width, len(anchors), 5 + num_classes])
    shift, growth, objectness, logits = g.split(fields, 3, [2, 2, 1, num_classes])
    grid = pair(g, width, height)
    centre = (cells(g, x) + g.node("Sigmoid", shift)) / grid
    reach = g.node("Exp", growth) * (g.const(anchors / 2) / grid)
    if softmax:
        best = g.reduce("ReduceMax", g.node("Softmax", logits, axis=3), [3])
    else:
        best = g.node("Sigmoid", g.reduce("ReduceMax", logits, [3]))
    label, score = g.real(g.node("ArgMax", logits, axis=3)) + 1, best * g.node("Sigmoid", objectness)
    return g.reshape(g.concat([label, score, centre - reach, centre + reach], 3), [-1, 6])


@maps("YoloDetectionOutput", since=11)
def yolo_detection_output(
    g: OnnxBuilder,
    *x: OnnxValue,
    N: int,
    anchors: Floats,
    num_classes: int,
    softmax: bool,
    confidence_threshold: float,
    iou_threshold: float,
) -> OnnxValue:
    sizes = np.reshape(anchors, (N, -1, 2))
    rows = g.concat([_decoded(g, part, own, num_classes, softmax) for part, own in zip(x, sizes, strict=True)], 0)
    count = sum(math.prod(g.sizes(part)[2:]) for part in x) * sizes.shape[1]
    scores, order = g.top_k(g.reshape(g.slice(rows, 1, 1, 2), [1, -1]), count, 1)
    ranked = g.gather(rows, order)
    _, kept = survivors(g, g.slice(ranked, 2, 2, 6), scores > confidence_threshold, count, count, iou_threshold)
    # A blank row follows the detections, and is cut off unless there is none.
    found = g.node("Shape", kept)
    rows = g.concat([g.gather(ranked, kept, 1), g.const([[[-1] * 6]])], 1)
    rows = g.slice(rows, 1, 0, g.node("Where", found > 0, found, 1))
    return g.unsqueeze(g.pad(rows, [0, 0, 1], [0, 0, 0]), 0)
