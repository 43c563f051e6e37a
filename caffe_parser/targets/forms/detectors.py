"""Caffe's detectors, without a loop. Each makes a table of all its candidates, and marks the rows that stay."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Floats, Value
from caffe_parser.ops import decoding
from caffe_parser.ops.built_in import call
from caffe_parser.ops.detection import BoxCode
from caffe_parser.ops.selection import counting, least, looked_up, picked
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.mappers import Mappers

DETECTORS = Mappers()


def _detections(g: FormBuilder, table: Any, keep: Any, batch: Any, most: Any) -> Any:
    """`[1, 1, K, 7]`, from each image's candidates, of which at most `most` are kept."""
    table, keep = table.reshape(-1, 7), keep.reshape(-1)
    if not g.is_padded:  # when the whole batch has no detection, Caffe gives a row of (image, -1, ...) for each image
        images, is_first = counting(batch), np.eye(7, dtype=np.float32)[0]
        table = np.concatenate([table, images.astype(np.float32)[:, None] * is_first + (is_first - 1)])
        keep = np.concatenate([keep, (keep.astype(float).max(keepdims=True) < 1) & (images > -1)])
    return g.chosen(table, keep, batch * most, -1)[None, None]


def _needs_a_bound(g: FormBuilder, candidates: Any, setting: str) -> None:
    if g.is_padded and not isinstance(candidates, int):
        message = "its rows are padded to a fixed number, and with a dynamic picture size nothing limits them"
        cut = setting and f"write a `{setting}`, "
        help = f"give numbers for the height and the width in --input-shape, {cut}or write plain ONNX"
        raise LayerError(message, code="size-pinned", help=help)


@DETECTORS.maps("DetectionOutput")
def detection_output(
    g: FormBuilder,
    loc: Any,
    conf: Any,
    priors: Any,
    arm_conf: Any,
    arm_loc: Any,
    *,
    num_classes: int,
    share_location: bool,
    background_label_id: int,
    variance_encoded_in_target: bool,
    code_type: BoxCode,
    objectness_score: float,
    in_pixels: bool,
    clip_to: Sequence[Any],
    keep_top_k: int,
    confidence_threshold: float,
    as_ge: bool,
    **cuts: Any,
) -> Any:
    if as_ge:  # the AIR target has taken those nodes already
        message = "`op=ge` asks for GE's SSDDetectionOutput, which ONNX does not have"
        raise LayerError(message, code="bad-setting", help="write AIR, or leave that setting out")
    batch, priors = loc.shape[0], decoding.array_if_constant(priors)
    anchors = priors[:1, 0].reshape(-1, 4)
    variances = 1 if variance_encoded_in_target else priors[:1, 1].reshape(-1, 4)
    labels, scores = decoding.by_class(conf, num_classes, background_label_id)
    if arm_conf is not None:
        is_background = arm_conf.reshape(batch, 1, -1, 2)[..., 1] < objectness_score
        scores = np.where(is_background, (labels == 0).astype(np.float32)[:, None], scores)
    if arm_loc is not None:
        anchors = decoding.decoded(anchors, arm_loc.reshape(batch, 1, -1, 4) * variances, code_type, int(in_pixels))
    if share_location:
        offsets = loc.reshape(batch, 1, -1, 4)
    else:
        offsets = looked_up(loc.reshape(batch, -1, num_classes, 4).swapaxes(1, 2), labels, 1)
    boxes = decoding.decoded(anchors, offsets * variances, code_type, int(in_pixels))
    if clip_to:
        boxes = np.clip(boxes, 0, np.concatenate([decoding.pair(*clip_to)] * 2))

    ranked = decoding.suppressed(
        boxes, scores, threshold=confidence_threshold, most=keep_top_k, pixel=int(in_pixels), **cuts
    )
    candidates = len(labels) * ranked.scores.shape[1]
    _needs_a_bound(g, candidates, "top_k")
    keep, most = decoding.kept_best(ranked, batch, candidates, keep_top_k), least(keep_top_k, candidates)
    return _detections(g, decoding.detection_rows(ranked, labels, batch), keep, batch, most)


def _yolo_candidates(x: Any, anchors: Any, softmax: bool) -> Any:
    """A row of (label, score, corners) for each cell of a map and, within it, each anchor."""
    _, channels, height, width = x.shape
    fields = x.transpose(0, 2, 3, 1).reshape(height, width, len(anchors), channels // len(anchors))
    shift, growth, objectness, logits = np.split(fields, [2, 4, 5], 3)
    grid = decoding.pair(width, height)
    centres = (decoding.cells(height, width) + call("Sigmoid", shift)) / grid
    boxes = decoding.corners(centres, np.exp(growth) * (anchors / grid))
    if softmax:
        best = call("SoftmaxV2", logits, axes=[3]).max(3, keepdims=True)
    else:
        best = call("Sigmoid", logits.max(3, keepdims=True))
    label = logits.argmax(3, keepdims=True) + 1
    return np.concatenate([label, best * call("Sigmoid", objectness), boxes], 3).reshape(1, -1, 6)


@DETECTORS.maps("YoloDetectionOutput")
def yolo_detection_output(
    g: FormBuilder,
    *x: Any,
    N: int,
    anchors: Floats,
    num_classes: int,
    softmax: bool,
    confidence_threshold: float,
    iou_threshold: float,
) -> Any:
    maps = zip(x, np.array(anchors, np.float32).reshape(N, -1, 2), strict=True)
    rows = np.concatenate([_yolo_candidates(part, sizes, softmax) for part, sizes in maps], 1)
    _needs_a_bound(g, count := rows.shape[1], "")
    cuts: dict[str, Any] = {"threshold": confidence_threshold, "top_k": 0, "iou_threshold": iou_threshold, "most": 0}
    ranked = decoding.suppressed(rows[:, None, :, 2:], rows[:, None, :, 1], **cuts)
    return _detections(g, np.pad(picked(rows, ranked.places), [(0, 0), (0, 0), (1, 0)]), ranked.stays, 1, count)


@DETECTORS.maps("RegionProposal")
def region_proposal(
    g: FormBuilder,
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
    keep_small: bool,
) -> list[Any]:
    info = im_info.reshape(1, -1)
    boxes, scores = decoding.proposed(cls_prob, bbox_delta, info, anchors, feat_stride)
    shortest = looked_up(info, np.array([3, 2] if keep_small else [2, 2]), 1) * min_size
    scores = np.where(decoding.has_short_side(boxes, shortest), 0 if keep_small else decoding.NO_SCORE, scores)
    cuts: dict[str, Any] = {"top_k": pre_nms_topn, "iou_threshold": iou_threshold, "most": post_nms_topn}
    ranked = decoding.suppressed(boxes[:, None], scores[:, None], threshold=decoding.NO_SCORE, pixel=1, **cuts)
    _needs_a_bound(g, candidates := ranked.scores.shape[1], "pre_nms_topn")
    table = np.concatenate([ranked.boxes, ranked.scores[..., None]], 2).reshape(-1, 5)
    rows = g.chosen(table, ranked.stays.reshape(-1), least(post_nms_topn, candidates), 0)
    return [np.pad(rows[:, :4], [(0, 0), (1, 0)]), rows[:, 4:]]


@DETECTORS.maps("FixedRows")
def fixed_rows(g: FormBuilder, x: Any, *, rows: int) -> list[Any]:
    count = Value(g, g.padding.used) if g.padding else g.cast(x.shape[0], int)
    return [np.pad(x, [(0, rows - x.shape[0]), *[(0, 0)] * (x.ndim - 1)]), count.reshape(1, 1)]
