"""MS-CNN. Cascade R-CNN grew out of its fork, and shares most of this."""

from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.forks.faster_rcnn import CELL_FIELDS, roi_pooling
from caffe_parser.frontend import IGNORED, MANY, Fork, LayerError, Message, OpBuilder, Tops, positive, unsupported
from caffe_parser.frontend.fields import path_of
from caffe_parser.graph.shape import mismatch, product, same
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.rows import kept_or
from caffe_parser.ops.selection import counting, looked_up

fork = Fork("mscnn", "MS-CNN", "zhaoweicai/mscnn", "MS-CNN", shares={"ROIAlign": "cascade-rcnn"})

REGION_FIELDS = {"roi_pooling_param": {**CELL_FIELDS, "pad_ratio": 0.0}}
CODE_FIELDS = {"bbox_reg_param": {"bbox_mean": [float], "bbox_std": [float], "cls_aware": IGNORED}}
OUTPUT_FIELDS = {
    "fg_thr": 0.0,
    "iou_thr": 0.5,
    "nms_type": "IOU",
    "field_whr": 2.0,
    "field_xyr": 2.0,
    "min_size": 15.0,
    "max_nms_num": 0,
    "max_post_nms_num": 0,
}


def region_table(op: OpBuilder, bottom: int) -> Any:
    """A bottom of regions, as (R, 5)."""
    rois = op.bottoms[bottom]
    same(product(rois.edge.shape[1:]), 5, "the size of a region")
    return rois.reshape(rois.shape[0], 5)


@fork.parses("ROIPooling", bottoms=2, in_place=False, fields=REGION_FIELDS, is_rival=False)
def padded_roi_pooling(layer: Message, op: OpBuilder) -> Tops:
    """Each region first grows by `pad_ratio` of its size on every side."""
    if ratio := layer.roi_pooling_param.pad_ratio:
        image, first, last = np.split(region_table(op, 1), [1, 3], 1)
        growth = (last - first + 1) * ratio
        op.bottoms[1] = np.concatenate([image, first - growth, last + growth], 1)
    return roi_pooling(layer, op)


def offsets_of(layer: Message, predicted: Any) -> Any:
    """The predictions (..., 4), scaled back if both the means and the deviations are given."""
    param = layer.bbox_reg_param
    if not (param.bbox_mean and param.bbox_std):
        return predicted
    if not len(param.bbox_mean) == len(param.bbox_std) == 4:
        raise LayerError("`bbox_mean` and `bbox_std` take four values each", field="bbox_reg_param")
    return predicted * np.array(param.bbox_std, np.float32) + np.array(param.bbox_mean, np.float32)


@fork.parses(
    "DecodeBBox", bottoms=(2, 3), in_place=False, fields={**CODE_FIELDS, "decode_bbox_param": {"gt_iou_thr": IGNORED}}
)
def decode_boxes(layer: Message, op: OpBuilder) -> Tops:
    """The regions, moved by the foreground's offsets. A third bottom counts in training only."""
    same(product(op.bottom.edge.shape[1:]), 8, "the number of offsets for a region")
    offsets = offsets_of(layer, op.bottom.reshape(op.bottom.shape[0], 8)[:, 4:])
    image, first, last = np.split(region_table(op, 1), [1, 3], 1)
    sizes = last - first + 1
    boxes = decoding.corners((first + last) / 2 + offsets[:, :2] * sizes, np.exp(offsets[:, 2:]) * sizes - 1)
    return op.as_4d(np.concatenate([image, boxes], 1))


def placed(layer: Message, param: Message, predicted: Any, fields: Any, stride: int) -> tuple[Any, Any]:
    """The first corner and the size of each box, from predictions (N, H, W, anchors, 4) and the anchors' sizes."""
    if stride < 1 or np.min(fields) < 1:
        raise LayerError("each map needs a stride and field sizes above 0", field=path_of(param, "").rstrip("."))
    offsets, fields = offsets_of(layer, predicted), np.array(fields, np.float32)
    reach, growth = 1 / positive(param, "field_xyr"), float(np.log(positive(param, "field_whr")))
    sizes = np.exp(np.clip(offsets[..., 2:], -growth, growth)) * fields
    centres = np.clip(offsets[..., :2], -reach, reach) * fields + (decoding.cells(*predicted.shape[1:3]) + 0.5) * stride
    return centres - sizes / 2, sizes


def candidates(param: Message, first: Any, last: Any, sizes: Any, scores: Any) -> tuple[Any, Any]:
    """Boxes (N, n, 4) and scores (N, n). A box that is too small or too weak has no score."""
    is_out = (sizes < param.min_size).any(-1) | (scores < param.fg_thr)
    boxes, batch = np.concatenate([first, last], -1), scores.shape[0]
    return boxes.reshape(batch, -1, 4), np.where(is_out, decoding.NO_SCORE, scores).reshape(batch, -1)


def best_regions(param: Message, op: OpBuilder, boxes: Any, scores: Any, pixel: int) -> Tops:
    """The regions that survive in each image, and the same with their scores."""
    is_usual, most = param.nms_type not in ("IOMU", "IOFU"), param.max_post_nms_num
    cuts = {"iou_threshold": param.iou_thr if is_usual else 1.0, "most": most * is_usual, "top_k": param.max_nms_num}
    ranked = decoding.suppressed(boxes[:, None], scores[:, None], threshold=decoding.NO_SCORE, pixel=pixel, **cuts)
    stays = ranked.stays if is_usual else _survivors_by_area(param, ranked, pixel)
    images = np.zeros_like(ranked.scores) + counting(scores.shape[0])[:, None]
    table = np.concatenate([images[..., None], ranked.boxes, ranked.scores[..., None]], 2).reshape(-1, 6)
    rows = kept_or(table, stays.ravel(), np.zeros((1, 6), np.float32))
    rois = np.where(stays.any(), rows[:, :5], np.array([0, 1, 1, 10, 10], np.float32))
    return op.as_4d(rois), op.as_4d(rows)


def _survivors_by_area(param: Message, ranked: decoding.Ranked, pixel: int) -> Any:
    """NMS by the share of the smaller box (IOMU) or of the kept one (IOFU). No target has it, so it goes box by box."""
    count = ranked.scores.shape[1]
    if not isinstance(count, int) or count > limits.UNROLLED_STEPS:
        message = f"this kind of NMS is unrolled, so it takes at most {limits.UNROLLED_STEPS} boxes"
        raise unsupported(message, path_of(param, "nms_type"), "limit them with `max_nms_num`")
    first, last = ranked.boxes[..., :2], ranked.boxes[..., 2:] + pixel
    areas = (last - first).prod(-1)
    sides = np.minimum(last[:, :, None], last[:, None]) - np.maximum(first[:, :, None], first[:, None])
    shared = np.maximum(sides, 0).prod(-1)
    whole = np.minimum(areas[:, :, None], areas[:, None]) if param.nms_type == "IOMU" else areas[:, :, None]
    suppresses = ((shared / whole > param.iou_thr) & (counting(count)[:, None] < counting(count))).astype(float)
    stays = ranked.stays.astype(float)
    for index in range(count - 1):
        stays = stays * (1 - looked_up(stays, [index], 1) * looked_up(suppresses, index, 1))
    return (stays > 0) & (stays.cumsum(1) <= (param.max_post_nms_num or count))


@fork.parses(
    "BoxOutput",
    bottoms=(1, MANY),
    tops=(1, 2),
    in_place=False,
    fields={
        **CODE_FIELDS,
        "box_output_param": {**OUTPUT_FIELDS, "field_h": [int], "field_w": [int], "downsample_rate": [int]},
    },
)
def box_output(layer: Message, op: OpBuilder) -> Tops:
    """Each bottom has the classes' scores and then four offsets. A box that starts outside the map is moved in."""
    param, maps = layer.box_output_param, []
    if not len(param.field_w) == len(param.field_h) == len(param.downsample_rate) == len(op.bottoms):
        message = "each bottom needs a `field_w`, a `field_h` and a `downsample_rate`"
        raise LayerError(message, field="box_output_param")
    for index, (*field, stride) in enumerate(zip(param.field_w, param.field_h, param.downsample_rate, strict=True)):
        _, channels, height, width = op.sizes(4, index)
        if channels < 6:
            raise mismatch("a bottom needs two classes and four offsets")
        x = op.bottoms[index].transpose(0, 2, 3, 1)[:, :, :, None]
        first, sizes = placed(layer, param, x[..., -4:], field, stride)
        first = np.maximum(first, 0)
        sizes = np.minimum(sizes, decoding.pair(width, height) * stride - first)
        maps.append(candidates(param, first, first + sizes, sizes, x[..., 1:-4].max(-1) - x[..., 0]))
    # Of equal scores, the later goes first.
    boxes, scores = (np.concatenate(parts, 1)[:, ::-1] for parts in zip(*maps, strict=True))
    return best_regions(param, op, boxes, scores, pixel=0)
