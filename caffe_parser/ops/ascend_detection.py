"""The SSD and Faster R-CNN ops of Ascend's Graph Engine (GE), with its own numbers and layouts.

Their outputs have fixed sizes. A count comes in column 0 of eight. What GE leaves unwritten is 0 here.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Dim, Floats, Ints, Shape, Trait
from caffe_parser.graph.attributes import Count, require
from caffe_parser.graph.shape import at_least, fixed, linear, mismatch, product, same, same_shape, with_rank
from caffe_parser.ops import decoding
from caffe_parser.ops.built_in import composes, computes, defines
from caffe_parser.ops.detection import BoxCode, detection_output_shape, seeded_priors
from caffe_parser.ops.regions import seeded_image_info
from caffe_parser.ops.selection import counting, first_true, least, looked_up, picked

MOST_DETECTIONS = 1024  # of an image in SSD and YOLO, and of a class in Faster R-CNN
MOST_CANDIDATES = 6000
REGION_BLOCK, _ROW_BLOCK = 16, 128  # regions come in multiples of the one, and SSD's rows of the other


def in_eight_columns(counts: Any) -> Any:
    """Counts (..., 1) as GE gives them."""
    return counts * (np.arange(8) == 0).astype(np.int64)


def with_rows(rows: Any, counts: Any, length: int, width: int) -> Any:
    """`rows` (groups, k, n) as (groups, length, width): each group's first `counts`, and zeros elsewhere."""
    _, k, n = rows.shape
    used = np.where((counting(k) < counts)[..., None], rows, 0)
    return np.pad(used, [(0, 0), (0, length - k), (0, width - n)])


def _check_info(im_info: Shape, batch: Dim) -> None:
    same(at_least(im_info, 2, "im_info")[0], batch, "im_info's batch")
    if isinstance(size := product(im_info[1:]), int) and size < 2:
        raise mismatch("im_info needs a height and a width for each image")


@defines(
    "SSDDetectionOutput",
    outputs=("out_boxnum", "y"),
    traits=Trait.SORTS,
    discrete=["out_boxnum"],
    samples={"anchors": seeded_priors},
)
def ssd_detection_output_shape(
    bbox_delta: Shape,
    score: Shape,
    anchors: Shape,
    *,
    num_classes: Count,
    background_label_id: int = 0,
    iou_threshold: float = 0.3,
    top_k: Count = 200,
    variance_encoded_in_target: bool = False,
    code_type: BoxCode = BoxCode.CORNER,
    keep_top_k: int = -1,
    confidence_threshold: float = 0.0,
) -> list[Shape]:
    """For each image, rows of (image, label, score, xmin, ymin, xmax, ymax, 0). Boxes are cut to 0..1 before NMS.

    The rows go by label, or by score if `keep_top_k` cuts them. A `keep_top_k` of -1 stands for 1,024.
    """
    require(keep_top_k == -1 or 0 < keep_top_k <= MOST_DETECTIONS, f"a keep_top_k of -1, or 1 to {MOST_DETECTIONS}")
    how: dict[str, Any] = {"variance_encoded_in_target": variance_encoded_in_target, "confidence_threshold": 0.0}
    detection_output_shape(bbox_delta, score, anchors, None, None, num_classes=num_classes, **how)
    if anchors[0] != 1:
        same(anchors[0], score[0], "the priors' batch")
    return [(score[0], 8), (score[0], _ssd_rows(keep_top_k), 8)]


def ssd_misfits(settings: Mapping[str, Any]) -> list[str]:
    """What GE's kernel needs that these settings of SSD's lack."""
    needs = {
        "at most 1024 classes": settings["num_classes"] <= 1024,
        "a background_label_id of -1 or of a class": -1 <= settings["background_label_id"] < settings["num_classes"],
        "share_location": settings["share_location"],
        "eta 1": settings["eta"] == 1,
        "an NMS threshold above 0, up to 1": 0 < settings["iou_threshold"] <= 1,
        "a confidence_threshold from 0 to 1": 0 <= settings["confidence_threshold"] <= 1,
    }
    return [need for need, is_met in needs.items() if not is_met]


def _ssd_rows(keep_top_k: int) -> int:
    return MOST_DETECTIONS if keep_top_k < 0 else -(-keep_top_k // _ROW_BLOCK) * _ROW_BLOCK


@composes("SSDDetectionOutput")
def ssd_detection_output(
    bbox_delta: Any,
    score: Any,
    anchors: Any,
    *,
    num_classes: int,
    background_label_id: int,
    iou_threshold: float,
    top_k: int,
    variance_encoded_in_target: bool,
    code_type: BoxCode,
    keep_top_k: int,
    confidence_threshold: float,
) -> list[Any]:
    batch, priors = score.shape[0], decoding.array_if_constant(anchors)
    priors = priors.reshape(*priors.shape[:2], -1, 4)
    offsets = bbox_delta.reshape(batch, 1, -1, 4) * (1 if variance_encoded_in_target else priors[:, 1:])
    boxes = np.clip(decoding.decoded(priors[:, :1], offsets, code_type), 0, 1)
    labels, scores = decoding.by_class(score, num_classes, background_label_id)
    most = MOST_DETECTIONS if keep_top_k < 0 else keep_top_k
    # One more than can be kept, so that the count tells whether the rows were cut.
    ranked = decoding.suppressed(
        boxes, scores, threshold=confidence_threshold, top_k=top_k, iou_threshold=iou_threshold, most=most + 1
    )
    table, stays = decoding.detection_rows(ranked, labels, batch), ranked.stays.reshape(batch, -1)
    most = least(most, len(labels) * ranked.scores.shape[1])
    places, counts = first_true(stays, most)
    places = np.where(stays.sum(1, keepdims=True) > most, decoding.leaders(ranked, batch, most), places)
    return [in_eight_columns(counts), with_rows(picked(table, places), counts, _ssd_rows(keep_top_k), 8)]


def _seeded_infos(rng: Any, attrs: Mapping[str, Any], shapes: Mapping[str, Ints], shape: Ints) -> list[float]:
    return seeded_image_info(rng, attrs, shapes, shape[1:])


@defines(
    "Proposal",
    outputs=("rois", "actual_rois_num"),
    traits=Trait.SORTS,
    discrete=["actual_rois_num"],
    samples={"im_info": _seeded_infos},
)
def proposal_shape(
    cls_prob: Shape,
    bbox_delta: Shape,
    im_info: Shape,
    *,
    anchors: Floats,
    base_size: float,
    ratio: Floats,
    scale: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: Count,
    post_nms_topn: Count,
    iou_threshold: float,
) -> list[Shape]:
    """`rois` is (N, 5, post_nms_topn): a row each of image, x1, y1, x2 and y2. `min_size` is not scaled.

    `anchors` holds four corners each. GE itself works them out from the next three attributes.
    """
    require(len(anchors) == 4 * len(ratio) * len(scale) > 0, "four corners for each ratio and scale")
    batch, channels, *size = with_rank(cls_prob, 4, "the scores' bottom")
    same(channels, len(anchors) // 2, "the number of score channels, two per anchor,")
    same_shape(bbox_delta, (batch, len(anchors), *size), "the deltas' bottom")
    _check_info(im_info, batch)
    return [(batch, 5, post_nms_topn), (batch, 8)]


@composes("Proposal")
def proposal(
    cls_prob: Any,
    bbox_delta: Any,
    im_info: Any,
    *,
    anchors: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    iou_threshold: float,
    **_: Any,
) -> list[Any]:
    batch = cls_prob.shape[0]
    boxes, scores = decoding.proposed(cls_prob, bbox_delta, im_info.reshape(batch, -1), anchors, feat_stride)
    scores = np.where(decoding.has_short_side(boxes, min_size), 0, scores)
    cuts: dict[str, Any] = {"top_k": pre_nms_topn, "iou_threshold": iou_threshold, "most": post_nms_topn}
    ranked = decoding.suppressed(boxes[:, None], scores[:, None], threshold=0, pixel=1, **cuts)
    places, counts = first_true(ranked.stays, post_nms_topn)
    kept = picked(ranked.boxes, places)
    rois = np.concatenate([np.zeros_like(kept[..., :1]) + counting(batch).reshape(-1, 1, 1), kept], 2)
    return [with_rows(rois, counts, post_nms_topn, 5).transpose(0, 2, 1), in_eight_columns(counts)]


def seeded_columns(rng: Any, attrs: Any, shapes: Any, shape: Ints) -> Array:
    """Regions (N, 5, R) in a picture of 200 pixels."""
    near = rng.uniform(0, 100, (shape[0], 2, shape[2]))
    return np.concatenate([0 * near[:, :1], near, near + rng.uniform(20, 99, near.shape)], 1)


@defines(
    "FSRDetectionOutput",
    outputs=("actual_bbox_num", "box"),
    traits=Trait.SORTS,
    discrete=["actual_bbox_num"],
    samples={
        "rois": seeded_columns,
        "im_info": lambda *_: [200],
        "actual_rois_num": lambda rng, attrs, shapes, shape: [shapes["rois"][2]],
    },
)
def fsr_detection_output_shape(
    rois: Shape,
    bbox_delta: Shape,
    score: Shape,
    im_info: Shape,
    actual_rois_num: Shape | None,
    *,
    num_classes: Count,
    score_threshold: float,
    iou_threshold: float,
) -> list[Shape]:
    """For each image and class, class 0 too, rows of (x1, y1, x2, y2, score, label, image, 0), best first.

    `rois` is (N, 5, R). With a count, the images' offsets and scores follow each other without gaps.
    """
    batch, five, regions = with_rank(rois, 3, "the regions' bottom")
    same(five, 5, "the size of a region")
    for shape, each, what in ((bbox_delta, 4, "offsets"), (score, 1, "scores")):
        same(product(at_least(shape, 2, f"the {what}' bottom")[1:]), each * num_classes, f"a region's number of {what}")
        if isinstance(batch, int):
            same(shape[0], linear(regions, batch), f"the number of regions that have {what}")
    _check_info(im_info, batch)
    if actual_rois_num is not None:
        same_shape(actual_rois_num, (batch, 8), "the count")
    return [(batch, num_classes, 8), (batch, num_classes, min(fixed(regions, "the regions"), MOST_DETECTIONS), 8)]


@composes("FSRDetectionOutput")
def fsr_detection_output(
    rois: Any,
    bbox_delta: Any,
    score: Any,
    im_info: Any,
    actual_rois_num: Any,
    *,
    num_classes: int,
    score_threshold: float,
    iou_threshold: float,
) -> list[Any]:
    batch, _, regions = rois.shape
    offsets, scores = bbox_delta.reshape(batch, regions, num_classes, 4), score.reshape(batch, regions, num_classes)
    if actual_rois_num is not None:
        found = actual_rois_num[:, :1].astype(np.int64)
        if batch != 1:
            rows = np.cumsum(found, 0) - found + counting(regions)
            offsets, scores = (looked_up(x.reshape(-1, *x.shape[2:]), rows) for x in (offsets, scores))
        scores = np.where((counting(regions) < found)[..., None], scores, decoding.NO_SCORE)
    boxes = decoding.decoded(rois[:, None, 1:].swapaxes(2, 3), offsets.swapaxes(1, 2), pixel=1)
    boxes, most = decoding.within_picture(boxes, im_info.reshape(batch, -1)), min(regions, MOST_DETECTIONS)
    cuts: dict[str, Any] = {"top_k": MOST_CANDIDATES, "iou_threshold": iou_threshold, "most": most}
    ranked = decoding.suppressed(boxes, scores.swapaxes(1, 2), threshold=score_threshold, pixel=1, **cuts)
    table = decoding.detection_rows(ranked, counting(num_classes), batch).reshape(*ranked.scores.shape, 7)
    places, counts = first_true(ranked.stays, most)
    kept = with_rows(looked_up(picked(table, places), np.array([3, 4, 5, 6, 2, 1, 0]), 2), counts, most, 8)
    return [in_eight_columns(counts.reshape(batch, num_classes, 1)), kept.reshape(batch, num_classes, most, 8)]


@defines("FixedRows", outputs=("y", "count"), discrete=["count"], traits=Trait.DETECTS)
def fixed_rows_shape(x: Shape, *, rows: Count) -> list[Shape]:
    """`x`, with zeros after it up to `rows` along its first axis, and how many rows it had."""
    return [(rows, *at_least(x, 1)[1:]), (1, 1)]


@computes("FixedRows")
def fixed_rows(x: Array, *, rows: int) -> list[Array]:
    return [np.concatenate([x, np.zeros((rows - len(x), *x.shape[1:]))]), np.array([[len(x)]])]
