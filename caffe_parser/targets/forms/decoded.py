"""`--detections decoded`: a detector without its NMS, as `[N, 1, priors, 4 + classes]` of corners and scores.

Every value keeps the batch as its first axis and has at most four, which is all that the smallest runtimes hold.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, quoted
from caffe_parser.graph import ComputeGraph, Edge, Floats, Node
from caffe_parser.graph.compute_graph import needed
from caffe_parser.ops import decoding
from caffe_parser.ops.built_in import call
from caffe_parser.ops.detection import BoxCode
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.mappers import Mappers

_DECODERS = Mappers()
_WITH_NMS = "for a runtime that has NMS, give --detections caffe or padded"


def without_nms(graph: ComputeGraph) -> ComputeGraph:
    """A graph whose detectors give every box. Its last note says so."""
    graph, problems, tables = graph.copy(), list[Diagnostic](), set[Edge]()
    readers = {x: node for node in needed(graph.nodes, graph.outputs.values()) for x in node.operands}

    def rule(node: Node) -> list[Edge] | None:
        if (form := _DECODERS.find(node)) is None:
            if node.type in ("RegionProposal", "Survivors"):
                message = "this layer needs NMS, and `decoded` detections have none"
                help = f"end the net before it with --outputs or, {_WITH_NMS}"
                problems.append(Diagnostic("target-unsupported", message, node.place, help))
            return None
        if reader := readers.get(node.output):
            message = f"this layer reads the detections of `{node.place.layer}`, which `decoded` leaves out"
            help = f"end the net with --outputs {node.output.name} or, {_WITH_NMS}"
            problems.append(Diagnostic("target-unsupported", message, reader.place, help))
            return None
        try:
            table: Edge = FormBuilder(graph, node).applying(form).edge
        except LayerError as error:
            problems.append(error.at(node.place))
            return None
        table.name, table.producer.name = node.output.name, node.name
        tables.add(table)
        return [table]

    graph.rewrite(rule)
    if problems:
        raise ConversionError(*problems)
    graph.nodes = deque(needed(graph.nodes, [*graph.inputs.values(), *graph.outputs.values()]))
    if names := quoted(name for name, y in graph.outputs.items() if y in tables):
        graph.notes.append(f"{names}: a row for each box, with its corners and each class's score; NMS is left to you")
    return graph


@_DECODERS.maps("DetectionOutput")
def ssd(
    g: FormBuilder,
    loc: Any,
    conf: Any,
    priors: Any,
    arm_conf: Any,
    arm_loc: Any,
    *,
    num_classes: int,
    share_location: bool,
    variance_encoded_in_target: bool,
    code_type: BoxCode,
    objectness_score: float,
    in_pixels: bool,
    clip_to: Sequence[Any],
    **_: Any,
) -> Any:
    if not share_location:
        message = "each class has boxes of its own, and `decoded` has one box in a row"
        raise LayerError(message, code="target-unsupported", help=f"end the net before it or, {_WITH_NMS}")

    def rows(x: Any, width: int) -> Any:
        return x.reshape(loc.shape[0], 1, -1, width)

    priors = decoding.array_if_constant(priors)
    boxes, scores = priors[:1, 0].reshape(1, 1, -1, 4), rows(conf, num_classes)
    variances = 1 if variance_encoded_in_target else priors[:1, 1].reshape(1, 1, -1, 4)
    for offsets in (loc,) if arm_loc is None else (arm_loc, loc):
        boxes = decoding.decoded(boxes, rows(offsets, 4) * variances, code_type, int(in_pixels))
    if clip_to:
        boxes = np.minimum(np.maximum(boxes, 0), np.concatenate([decoding.pair(*clip_to)] * 2).reshape(1, 1, 1, 4))
    if arm_conf is not None:  # RefineDet gives a doubtful box to class 0 alone
        is_doubtful = (rows(arm_conf, 2)[..., 1:] < objectness_score).astype(float)
        scores = scores * (1 - is_doubtful) + is_doubtful * np.eye(1, num_classes).reshape(1, 1, 1, -1)
    return np.concatenate([boxes, scores], 3)


@_DECODERS.maps("YoloDetectionOutput")
def yolo(g: FormBuilder, *x: Any, N: int, anchors: Floats, softmax: bool, **_: Any) -> Any:
    maps = zip(x, np.array(anchors, np.float32).reshape(N, -1, 2), strict=True)
    return np.concatenate([_yolo_rows(part, sizes, softmax) for part, sizes in maps], 2)


def _yolo_rows(x: Any, anchors: Any, softmax: bool) -> Any:
    """Cell by cell and, within a cell, anchor by anchor."""
    _, channels, height, width = x.shape
    fields = x.transpose(0, 2, 3, 1).reshape(1, 1, -1, channels // len(anchors))
    shift, growth, objectness, logits = np.split(fields, [2, 4, 5], 3)
    cells, grid = decoding.cells(height, width), decoding.pair(width, height).reshape(1, 1, 1, 2)
    places, sizes = (cells + 0 * anchors).reshape(1, 1, -1, 2), (0 * cells + anchors).reshape(1, 1, -1, 2)
    boxes = decoding.corners((call("Sigmoid", shift) + places) / grid, np.exp(growth) * (sizes / grid))
    chances = call("SoftmaxV2", logits, axes=[3]) if softmax else call("Sigmoid", logits)
    return np.concatenate([boxes, chances * call("Sigmoid", objectness)], 3)
