"""A feature pyramid network on py-faster-rcnn."""

from typing import Any

import numpy as np

from caffe_parser.forks.faster_rcnn import CUTS, RATIOS, anchors, configured
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import PARAM_STR, UNREAD_TEXT, numbers, param_str
from caffe_parser.graph.shape import mismatch, same, same_shape
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.picture_info import PICTURE_INFO
from caffe_parser.ops.of_forks.rows import kept_or
from caffe_parser.ops.selection import counting, first_true, looked_up

fork = Fork("fpn", "FPN", "unsky/FPN", "FPN")

_STRIDES = (4.0, 8.0, 16.0, 32.0, 64.0)
_ROWS = {"post_nms_topn": 1000}
_CONFIG = {**CUTS, **_ROWS, "ratios": RATIOS, "scales": (16.0, 32.0)}  # as in lib/fast_rcnn/config.py


def _rows(settings: dict[str, Any]) -> int:
    if (rows := settings["post_nms_topn"]) < 1:
        raise LayerError("--set: `post_nms_topn` must be above 0", code="bad-setting", help="it is the number of rows")
    return int(rows)


def _level(op: OpBuilder, level: int, info: Any, settings: dict[str, Any]) -> tuple[Any, Any]:
    """A level's boxes and scores. The cells that lie in the picture's padding get no score."""
    stride, deltas, scores = _STRIDES[level], op.bottoms[1 + level], op.bottoms[6 + level]
    first = anchors(stride, settings["ratios"], settings["scales"], round)
    height, width = op.sizes(4, 6 + level)[2:]
    same_shape(scores.edge.shape[:2], (1, len(first) // 2), f"the scores of stride {stride:g}")
    same_shape(deltas.edge.shape, (1, len(first), *scores.edge.shape[2:]), f"the deltas of stride {stride:g}")
    boxes, scores = decoding.proposed(scores, deltas, info, tuple(first), stride)
    is_inside = decoding.cells(height, width) < np.floor(info[0, 1::-1] / stride)
    is_inside = np.broadcast_to(is_inside[..., 0] & is_inside[..., 1], (height, width, len(first) // 4)).reshape(1, -1)
    is_large = ~decoding.has_short_side(boxes, info[0, 2] * settings["min_size"])
    return boxes, np.where(is_inside & is_large, scores, decoding.NO_SCORE)


@fork.parses("Python:rpn.proposal_layer.ProposalLayer", bottoms=11, in_place=False, proves=True)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    """The bottoms are im_info, five levels' deltas and their scores. One sort and one NMS serve them all."""
    strides = numbers(param_str(layer), "feat_stride", [0])
    if not set(strides) <= set(_STRIDES):
        raise LayerError("`feat_stride` chooses among 4, 8, 16, 32 and 64", field=PARAM_STR)
    if int(op.bottom.size) < 3:
        raise mismatch("im_info needs the picture's height, width and scale")
    op.sizes(4, 6)
    settings = configured(op, "FPN's proposals", _CONFIG)
    info = op.add(PICTURE_INFO, op.bottom, op.bottoms[6], feat_stride=_STRIDES[0]).reshape(1, -1)
    levels = [_level(op, _STRIDES.index(stride), info, settings) for stride in strides]
    boxes, scores = (np.concatenate(parts, 1)[:, None] for parts in zip(*levels, strict=True))
    rows = _rows(settings)
    cuts = {"top_k": settings["pre_nms_topn"], "iou_threshold": settings["nms_thresh"], "most": rows}
    ranked = decoding.suppressed(boxes, scores, threshold=decoding.NO_SCORE, pixel=1, **cuts)
    op.note("if too few regions survive, they are repeated in order, where FPN repeats them at random")
    places, count = first_true(ranked.stays, rows)
    order = looked_up(places[0], counting(rows) % np.maximum(count[0], 1))
    return np.pad(looked_up(ranked.boxes[0], order), [(0, 0), (1, 0)])


def _levels(op: OpBuilder) -> list[Any]:
    """Which regions belong to each of the levels 2 to 5. A region of 224 by 224 is the least of level 4."""
    same(op.sizes(2)[1], 5, "the size of a region")
    sides = op.bottom[:, 3:] - op.bottom[:, 1:3]
    level = (~((sides[:, :1] * sides[:, 1:]) < np.array([112, 224, 448], np.float32) ** 2)).sum(1)
    return [level == each for each in range(4)]


@fork.parses("Python:rpn.as_rois.As_roisLayer", tops=5, in_place=False, fields=UNREAD_TEXT)
def regions_by_level(layer: Message, op: OpBuilder) -> Tops:
    """Each level's regions, filled with zeros to a fixed number. The first top has them all."""
    rows = _rows(configured(op, "FPN's levels", _ROWS))
    if isinstance(count := op.bottom.shape[0], int) and count > rows:
        raise LayerError(
            f"{count} regions do not fit in {rows} rows", help="give --set Python.post_nms_topn to both layers"
        )
    places, counts = first_true(np.stack(_levels(op)), rows)
    levels = looked_up(op.bottom, places) * (counting(rows) < counts)[..., None]
    return [levels.reshape(-1, 5), *levels]


@fork.parses("Python:rpn.as_rois_mrcnn.As_rois_MergeRcnnLayer", tops=5, in_place=False, fields=UNREAD_TEXT)
def unfilled_regions_by_level(layer: Message, op: OpBuilder) -> Tops:
    """Only an empty level is filled, with four rows."""
    levels = [kept_or(op.bottom, marks, np.zeros((4, 5), np.float32)) for marks in _levels(op)]
    return [np.concatenate(levels), *levels]
