"""From predictions to boxes, in NumPy's words: what the detectors' composites and forms share.

The kernels of Caffe's own detectors use none of this, so `verify` checks it. A box is a last axis of (x1, y1, x2, y2).
"""

from typing import Any, NamedTuple

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Floats, Value
from caffe_parser.ops.detection import BoxCode
from caffe_parser.ops.selection import applied, check_room, counting, least, looked_up, marked, picked

NO_SCORE = -65504.0  # ranks last. It is float16's lowest number, since a chip may turn an infinity into NaN


def array_if_constant(x: Any) -> Any:
    """A constant as an array, so that arithmetic on it adds no ops."""
    return x.edge.constant.numpy() if isinstance(x, Value) and x.edge.constant else x


def pair(x: Any, y: Any) -> Any:
    """Two sizes, of which either may be dynamic, as a vector of floats."""
    sizes = [size for size in (x, y) if not isinstance(size, int)]
    return sizes[0].builder.add("Sizes", sizes=[x, y]).astype(float) if sizes else np.array([x, y], np.float32)


def cells(height: Any, width: Any) -> Any:
    """The (x, y) of each cell of a map, as (H, W, 1, 2)."""
    check_room(height * width * 2)
    ys, xs = (counting(size).astype(np.float32) for size in (height, width))
    across, down = np.eye(2, dtype=np.float32)
    return xs.reshape(1, -1, 1, 1) * across + ys.reshape(-1, 1, 1, 1) * down


def corners(centres: Any, sizes: Any) -> Any:
    """The boxes that have these centres and sizes."""
    reach = sizes * 0.5
    return np.concatenate([centres - reach, centres + reach], -1)


def decoded(priors: Any, offsets: Any, code_type: BoxCode = BoxCode.CENTER_SIZE, pixel: int = 0) -> Any:
    """The priors, moved by the offsets. `pixel` is 1 where a box's size counts both end pixels."""
    if code_type == BoxCode.CORNER:
        return priors + offsets
    low, high = priors[..., :2], priors[..., 2:] + pixel
    sizes = high - low
    if code_type == BoxCode.CORNER_SIZE:
        return priors + offsets * np.concatenate([sizes, sizes], -1)
    return corners(offsets[..., :2] * sizes + (low + high) * 0.5, np.exp(offsets[..., 2:]) * sizes)


def within_picture(boxes: Any, im_info: Any) -> Any:
    """`boxes` (N, ..., 4), cut to each picture's pixels. `im_info` (N, n) begins with its height and its width."""
    last = looked_up(im_info, np.array([1, 0, 1, 0]), 1) - 1
    return np.maximum(np.minimum(boxes, last.reshape(-1, *[1] * (boxes.ndim - 2), 4)), 0)


def proposed(cls_prob: Any, bbox_delta: Any, im_info: Any, anchors: Floats, feat_stride: Any) -> tuple[Any, Any]:
    """The `moved_anchors`, cut to the picture."""
    boxes, scores = moved_anchors(cls_prob, bbox_delta, anchors, feat_stride)
    return within_picture(boxes, im_info), scores


def moved_anchors(cls_prob: Any, bbox_delta: Any, anchors: Floats, feat_stride: Any) -> tuple[Any, Any]:
    """A region proposal net's boxes (N, n, 4) and their scores (N, n), cell by cell. The stride may be an (x, y)."""
    batch, _, height, width = cls_prob.shape
    first, kinds = np.array(anchors, np.float32).reshape(-1, 4), len(anchors) // 4
    sizes = first[:, 2:] - first[:, :2] + 1
    check_room(height * width * kinds * 2)
    centres = (cells(height, width) * feat_stride).reshape(-1, 1, 2) + (first[:, :2] + sizes / 2)
    offsets = bbox_delta.transpose(0, 2, 3, 1).reshape(batch, -1, kinds, 4)
    boxes = corners(offsets[..., :2] * sizes + centres, np.exp(offsets[..., 2:]) * sizes).reshape(batch, -1, 4)
    return boxes, cls_prob[:, kinds:].transpose(0, 2, 3, 1).reshape(batch, -1)


def has_short_side(boxes: Any, shortest: Any) -> Any:
    """Whether a box's width or height, with both end pixels, is below `shortest`."""
    is_short = boxes[..., 2:] - boxes[..., :2] + 1 < shortest
    return is_short[..., 0] | is_short[..., 1]


def overlaps(first: Any, second: Any) -> Any:
    """The intersection over the union, of boxes (groups, m, 4) with boxes (groups, n, 4), as (groups, m, n)."""
    a, b = np.split(first, 4, 2), np.split(second.transpose(0, 2, 1), 4, 1)
    width, height = (np.maximum(np.minimum(a[n + 2], b[n + 2]) - np.maximum(a[n], b[n]), 0) for n in (0, 1))
    shared, (ours, theirs) = width * height, ((x[2] - x[0]) * (x[3] - x[1]) for x in (a, b))
    return shared / np.where(shared > 0, ours + theirs - shared, 1)


class Ranked(NamedTuple):
    """For each image and class, k candidates in falling order of score."""

    places: Any  # (N * classes, k): where each was among the predictions
    scores: Any  # (N * classes, k)
    boxes: Any  # (N * classes, k, 4)
    stays: Any  # (N * classes, k): whether it passed the threshold and NMS


def suppressed(
    boxes: Any,
    scores: Any,
    *,
    threshold: float,
    top_k: int,
    iou_threshold: float,
    most: int,
    pixel: int = 0,
    eta: float = 1.0,
) -> Ranked:
    """NMS for each class, of `boxes` (N, 1 or classes, n, 4) with `scores` (N, classes, n).

    The best `top_k` take part, and at most `most` of them stay. A limit of 0 or less is none. `pixel` is 1 for boxes
    in pixels, and 0 for those in shares of the picture.
    """
    batch, classes, count = scores.shape
    scores, spare = scores.reshape(-1, count), 0 if isinstance(count, int) else max(top_k, most, 0)
    scores = np.pad(scores, [(0, 0), (0, spare)], constant_values=NO_SCORE)  # so that k is static
    order = applied("TopK", scores, k=[least(top_k, scores.shape[1])])
    best, places = picked(scores, order), np.minimum(order, count - 1) if spare else order
    if boxes.shape[1] == classes:
        boxes = picked(boxes.reshape(-1, count, 4), places)
    else:
        boxes = picked(boxes[:, 0], places.reshape(batch, -1)).reshape(*places.shape, 4)

    # NMS would turn an inside-out box round. To Caffe it is empty, and overlaps nothing.
    low = boxes[..., :2]
    upright = np.concatenate([low, np.maximum(low, boxes[..., 2:] + pixel)], -1)
    running, settled = best > np.float32(max(threshold, NO_SCORE)), None
    if eta < 1 and iou_threshold > 0.5:
        settled, running, iou_threshold = _with_falling_threshold(upright, running, iou_threshold, eta)
    how = {"iou_threshold": iou_threshold, "most": max(most, 0), "in_pixels": bool(pixel)}
    stays = applied("Survivors", upright, running, **how)
    return Ranked(places, best, boxes, stays if settled is None else stays | settled)


def _with_falling_threshold(boxes: Any, running: Any, threshold: float, eta: float) -> tuple[Any, Any, float]:
    """Keep boxes one by one while each lowers the threshold, which ends at 0.5.

    Returns which were kept, which are still in the running, and the threshold for those.
    """
    order, kept, worst = counting(running.shape[1]), running & ~running, running * 0.0
    for _ in range(limits.ADAPTIVE_STEPS):
        eligible = running & ~(worst > threshold)
        if threshold <= 0.5:
            return kept, eligible, threshold
        marks = eligible.astype(np.float32)
        first = marks.argmax(1, keepdims=True)
        kept = kept | ((order == first) & eligible)
        running = running & (order > first) & (marks.max(1, keepdims=True) > 0)
        worst = np.maximum(worst, overlaps(picked(boxes, first), boxes)[:, 0])
        threshold = float(np.float32(threshold) * np.float32(eta))
    message = f"with this eta, the threshold takes more than {limits.ADAPTIVE_STEPS} boxes to settle"
    raise LayerError(message, code="too-large", help="use a smaller eta, or 1")


def by_class(conf: Any, num_classes: int, background: int) -> tuple[Any, Any]:
    """The labels but the background's, and their scores (N, labels, n) from SSD's, which go prior by prior."""
    labels = counting(num_classes)
    labels = labels[labels != background]
    return labels, looked_up(conf.reshape(conf.shape[0], -1, num_classes).transpose(0, 2, 1), labels, 1)


def detection_rows(ranked: Ranked, labels: Any, batch: Any) -> Any:
    """Every candidate as (image, label, score, corners): (N, labels * k, 7), label by label."""
    shape = (batch, len(labels), ranked.scores.shape[1], 1)
    scores = ranked.scores.reshape(shape)
    zeros = np.zeros_like(scores)
    names = zeros + counting(batch).reshape(-1, 1, 1, 1), zeros + labels.reshape(-1, 1, 1)
    return np.concatenate([*names, scores, ranked.boxes.reshape(*shape[:3], 4)], 3).reshape(batch, -1, 7)


def leaders(ranked: Ranked, batch: Any, most: int) -> Any:
    """The places of each image's `most` best, over all its classes, as (N, most). Those that stay come first."""
    scores = np.where(ranked.stays, ranked.scores, NO_SCORE).reshape(batch, -1)
    return applied("TopK", scores, k=[most])


def kept_best(ranked: Ranked, batch: Any, candidates: Any, keep_top_k: int) -> Any:
    """Which of each image's `candidates` stay, as (N, candidates), if only its `keep_top_k` best may.

    The leaders are marked in their places, which keeps Caffe's order without a sort.
    """
    stays, most = ranked.stays.reshape(batch, -1), least(keep_top_k, candidates)
    return stays if most is candidates else stays & marked(leaders(ranked, batch, most), candidates)
