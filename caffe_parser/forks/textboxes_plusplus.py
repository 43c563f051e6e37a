"""TextBoxes++, an SSD that also gives each word's four corners."""

from collections.abc import Callable
from typing import Any

import numpy as np

from caffe_parser.forks.ssd import PRIOR_FIELDS, box_sizes, is_plain, output_attributes, output_fields, placed_priors
from caffe_parser.forks.ssd import prior_box as ssd_prior_box
from caffe_parser.forks.textboxes import doubled
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, unsupported
from caffe_parser.ops import decoding
from caffe_parser.ops.detection import BoxCode, detection_output_shape
from caffe_parser.ops.of_forks.rows import kept_or
from caffe_parser.ops.selection import counting, picked

fork = Fork("textboxes_plusplus", "TextBoxes++", "MhLiao/TextBoxes_plusplus", "TextBoxes++")

_OUTPUT = "detection_output_param"


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": {**PRIOR_FIELDS, "denser_prior_boxes": False}},
    is_rival=False,
    proves=True,
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    param = layer.prior_box_param
    if not param.denser_prior_boxes:
        return ssd_prior_box(layer, op)
    return placed_priors(param, op, doubled(box_sizes(param), param.offset))


def longer_rows(param: Message, op: OpBuilder, width: int, columns: Callable[[Any, Any, Any, Any], list[Any]]) -> Tops:
    """SSD's detections, with other `columns` after the score. A prior has `width` offsets, SSD's four first.

    `columns(boxes, offsets, priors, variances)` gives them for every prior, each as (N, priors, n).
    """
    how, (loc, conf, priors) = output_attributes(param), op.bottoms[:3]
    if not param.share_location:
        raise unsupported("this fork's rows are supported with share_location only", f"{_OUTPUT}.share_location")
    batch = loc.shape[0]
    offsets = loc.reshape(batch, -1, width)
    detection_output_shape(offsets[..., :4].edge.shape, conf.edge.shape, priors.edge.shape, None, None, **how)
    anchors = priors[:1, 0].reshape(1, -1, 4)
    variances = np.ones((1, 1, 4), np.float32) if param.variance_encoded_in_target else priors[:1, 1].reshape(1, -1, 4)
    boxes = decoding.decoded(anchors, offsets[..., :4] * variances, BoxCode(param.code_type))
    labels, scores = decoding.by_class(conf, param.num_classes, param.background_label_id)
    cuts = {name: how[name] for name in ("top_k", "iou_threshold", "eta")}
    ranked = decoding.suppressed(
        boxes[:, None], scores, threshold=param.confidence_threshold, most=how["keep_top_k"], **cuts
    )
    stays = decoding.kept_best(ranked, batch, len(labels) * ranked.scores.shape[1], how["keep_top_k"])
    rest = picked(np.concatenate(columns(boxes, offsets, anchors, variances), 2), ranked.places.reshape(batch, -1))
    table = np.concatenate([decoding.detection_rows(ranked, labels, batch)[..., :3], rest], 2)
    is_first = np.eye(1, table.shape[2], dtype=np.float32)
    blanks = counting(batch).astype(np.float32)[:, None] * is_first + (is_first - 1)
    return kept_or(table.reshape(-1, table.shape[2]), stays.ravel(), blanks)[None, None]


def _polygon(boxes: Any, offsets: Any, priors: Any, variances: Any) -> list[Any]:
    """Four points, each moved from a corner of the prior, clockwise from the top left."""
    scale = np.tile(variances[..., :2] * (priors[..., 2:] - priors[..., :2]), 4)
    return [boxes, priors[..., [0, 1, 2, 1, 2, 3, 0, 3]] + offsets[..., 4:] * scale]


def _rotated_box(boxes: Any, offsets: Any, priors: Any, variances: Any) -> list[Any]:
    """Two points, each moved from the prior's centre, and a height."""
    sizes, centres = priors[..., 2:] - priors[..., :2], (priors[..., :2] + priors[..., 2:]) / 2
    points = np.tile(centres, 2) + offsets[..., 4:8] * np.tile(variances[..., :2] * sizes, 2)
    return [boxes, points, np.exp(offsets[..., 8:] * variances[..., 3:]) * sizes[..., 1:]]


@fork.parses(
    "DetectionOutput",
    bottoms=(3, 4),
    in_place=False,
    fields=output_fields(use_polygon=True),
    fits=is_plain,
    is_unmarked=True,
    is_rival=False,
    proves=True,
    dialects={"textboxes_plusplus": "SSD's rows, followed by a polygon or a rotated box"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    param = layer.detection_output_param
    if param.code_type != "CENTER_SIZE" or param.variance_encoded_in_target:
        message = "the fork works out its points only for CENTER_SIZE, with the variances in the priors"
        raise unsupported(message, f"{_OUTPUT}.code_type")
    return longer_rows(param, op, *((12, _polygon) if param.use_polygon else (9, _rotated_box)))
