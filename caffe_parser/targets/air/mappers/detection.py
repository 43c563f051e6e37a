"""Single-shot detectors."""

import math
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.graph import Edge, TensorDesc
from caffe_parser.ops.detection import BoxCode
from caffe_parser.targets.air.mapping import INT32, AirBuilder, Size, at_most, known, maps, refusal

_CLASSES, _CANDIDATES, _DETECTIONS = 1024, 6000, 1024
_ROW_BLOCK = 128  # the output's rows come in multiples of this


@maps("PriorBoxes")
def prior_boxes(g: AirBuilder, x: Edge, img: Edge, *, img_h: int, img_w: int, **_: Any) -> Edge:
    sizes = known(x.shape[2:], "the map's size"), known((img_h or img.shape[2], img_w or img.shape[3]), "the image")
    if (count := math.prod(known(g.shape, "the map's size"))) > limits.FOLDED_ELEMENTS:
        raise refusal(f"its boxes are past the limit of {limits.FOLDED_ELEMENTS:,} values for a computed constant")
    g.budget.spend("values in constants", count, g.source.place)
    (boxes,) = g.source.compute([np.broadcast_to(np.float32(0), (1, 1, *size)) for size in sizes])
    return g.const(boxes)


@maps("DetectionOutput")
def detection_output(
    g: AirBuilder,
    loc: Edge,
    conf: Edge,
    priors: Edge,
    arm_conf: Edge | None,
    arm_loc: Edge | None,
    *,
    top_k: int,
    keep_top_k: int,
    objectness_score: float,
    in_pixels: bool,
    clip_to: tuple[Size, ...],
    **attrs: Any,
) -> Edge:
    """The one op that keeps GE's layout: Caffe's has a size that only a run can tell."""
    needs = {
        "three bottoms": arm_conf is None and arm_loc is None,
        "one set of priors for the whole batch": priors.shape[0] == 1,
        f"2 to {_CLASSES} classes": 2 <= attrs["num_classes"] <= _CLASSES,
        "share_location": attrs["share_location"],
        "background_label_id 0": attrs["background_label_id"] == 0,
        "code_type CENTER_SIZE": attrs["code_type"] == BoxCode.CENTER_SIZE,
        "eta 1": attrs["eta"] == 1,
        "an nms_threshold above 0, up to 1": 0 < attrs["iou_threshold"] <= 1,
        "a confidence_threshold from 0 to 1": 0 <= attrs["confidence_threshold"] <= 1,
        "normalized boxes, and no `clip`": not in_pixels and not clip_to,
    }
    if unmet := [need for need, is_met in needs.items() if not is_met]:
        raise refusal(f"GE's SSDDetectionOutput needs {'; '.join(unmet)}")

    # GE has no way to say "all", so a cut that never binds stands in for none.
    priors = g.flatten(priors, 2)
    top_k = _cut(top_k, known(priors.shape[2:], "the number of priors")[0] // 4)
    keep_top_k = _cut(keep_top_k, top_k * (attrs["num_classes"] - 1))
    at_most(_CANDIDATES, "the number of boxes of a class before NMS (top_k)", top_k)
    at_most(_DETECTIONS, "the number of detections in an image (keep_top_k)", keep_top_k)
    batch, rows = loc.shape[0], math.ceil(keep_top_k / _ROW_BLOCK) * _ROW_BLOCK
    inputs = [g.flatten(loc, 1), g.flatten(conf, 1), priors]
    outputs = [TensorDesc((batch, 8), INT32), TensorDesc((batch, rows, 8))]
    return g.op_with_outputs("SSDDetectionOutput", inputs, outputs, top_k=top_k, keep_top_k=keep_top_k, **attrs)[1]


def _cut(wanted: int, available: int) -> int:
    return available if wanted < 0 else min(wanted, available)
