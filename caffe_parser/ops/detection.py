"""Single-shot detectors: prior boxes, and the detections decoded from them."""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Array, Dim, Shape, Trait
from caffe_parser.graph.attributes import Count, Floats, Ints, Sizes, require
from caffe_parser.graph.shape import at_least, linear, mismatch, product, same, with_rank
from caffe_parser.ops.boxes import best_first, random_corners, survivors
from caffe_parser.ops.built_in import computes, defines, probes

_CLUSTER = 4  # in a probe, the neighbouring priors that see one object, for NMS to choose among


class BoxCode(IntEnum):
    """How a prediction moves its prior."""

    CORNER, CENTER_SIZE, CORNER_SIZE = 1, 2, 3


@defines("PriorBoxes", shape_only=("x", "img"))
def prior_boxes_shape(
    x: Shape,
    img: Shape,
    *,
    widths: Floats,
    heights: Floats,
    variance: Floats,
    img_h: int = 0,
    img_w: int = 0,
    step_h: float = 0.0,
    step_w: float = 0.0,
    offset: float = 0.5,
    clip: bool = False,
) -> Shape:
    """Boxes of the given sizes, in pixels, around each cell of `x`: corners in row 0, variances in row 1.

    An image size of 0 is taken from `img`, and a step of 0 is the image's size over the map's.
    """
    require(len(widths) == len(heights) > 0 and len(variance) == 4, "a height for each width, and four variances")
    require(bool(step_h) == bool(step_w), "both steps or neither")
    require(min(img_h, img_w) >= 0, "an image size that is not negative")
    with_rank(img, 4, "the second bottom")
    return (1, 2, product([*with_rank(x, 4)[2:], 4 * len(widths)]))


@computes("PriorBoxes")
def prior_boxes(
    x: Array,
    img: Array,
    *,
    widths: Floats,
    heights: Floats,
    variance: Floats,
    img_h: int,
    img_w: int,
    step_h: float,
    step_w: float,
    offset: float,
    clip: bool,
) -> Array:
    rows, columns = x.shape[2:]
    height, width = img_h or img.shape[2], img_w or img.shape[3]
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1).reshape(-1, 1, 2)
    centres = (cells + offset) * (step_w or width / columns, step_h or height / rows)
    halves = np.column_stack([widths, heights]) / 2
    corners = np.concatenate([centres - halves, centres + halves], -1) / (width, height, width, height)
    return np.stack([corners.clip(0, 1) if clip else corners, np.broadcast_to(variance, corners.shape)]).reshape(
        1, 2, -1
    )


def _per_prior(predictions: Shape, each: int, priors: Dim, what: str) -> None:
    size = product(at_least(predictions, 2, what)[1:])
    if isinstance(size, int) and isinstance(priors, int) and size != priors * each:
        raise LayerError(
            f"priors and predictions do not add up: {priors} priors need {priors * each} values "
            f"in {what}, which has {size}",
            code="priors-mismatch",
            help="check num_classes and each PriorBox. Some forks changed PriorBox's code and not its name: name "
            "yours with --fork or give its layer with --plugin, or end the net earlier with --outputs",
        )


def seeded_priors(rng: Any, attrs: Any, shapes: Any, shape: Ints) -> Array:
    """Boxes within the picture, and SSD's usual variances."""
    count = math.prod(shape[2:]) // 4
    return np.stack([random_corners(rng, count, 1, 1), np.tile([0.1, 0.1, 0.2, 0.2], (count, 1))])[: shape[1]]


@defines("DetectionOutput", traits=Trait.SORTS | Trait.DETECTS, samples={"priors": seeded_priors})
def detection_output_shape(
    loc: Shape,
    conf: Shape,
    priors: Shape,
    arm_conf: Shape | None,
    arm_loc: Shape | None,
    *,
    num_classes: Count,
    share_location: bool = True,
    background_label_id: int = 0,
    iou_threshold: float = 0.3,
    top_k: int = -1,
    eta: float = 1.0,
    variance_encoded_in_target: bool = False,
    code_type: BoxCode = BoxCode.CORNER,
    keep_top_k: int = -1,
    confidence_threshold: float,
    objectness_score: float = 0.01,
    in_pixels: bool = False,
    clip_to: Sizes = (),
    as_ge: bool = False,
) -> Shape:
    """Rows of (image, label, score, xmin, ymin, xmax, ymax). The `arm` inputs are RefineDet's.

    Two attributes are OpenCV's. With `in_pixels`, a box's size counts both end pixels. Before NMS, boxes are cut to
    lie between 0 and the width and height in `clip_to`, if any. With `as_ge`, AIR has SSDDetectionOutput in its place.
    """
    require(0 not in (top_k, keep_top_k) and 0 < eta <= 1, "no top_k or keep_top_k of 0, and an eta in (0, 1]")
    require(len(clip_to) in (0, 2), "a width and a height to clip to")
    rows, values = at_least(priors, 3, "the priors' bottom")[1], product(priors[2:])
    if rows not in ((1, 2) if variance_encoded_in_target else (2,)) or (isinstance(values, int) and values % 4):
        raise mismatch("the third bottom is not PriorBox's: a row of corners, and a row of variances")
    count = linear(values, over=4)
    _per_prior(loc, 4 if share_location else 4 * num_classes, count, "the locations")
    _per_prior(conf, num_classes, count, "the confidences")
    same(conf[0], loc[0], "the confidences' batch")
    for refinement, each in ((arm_conf, 2), (arm_loc, 4)):
        if refinement is not None:
            _per_prior(refinement, each, count, "a refinement bottom")
    return (1, 1, None, 7)


def _decoded(priors: Array, offsets: Array, code_type: BoxCode, pixel: bool) -> Array:
    if code_type == BoxCode.CORNER:
        return np.asarray(priors + offsets)
    low, high = priors[:, :2], priors[:, 2:] + pixel
    sizes = high - low
    if code_type == BoxCode.CORNER_SIZE:
        return np.asarray(priors + offsets * np.tile(sizes, 2))
    centres, halves = (low + high) / 2 + offsets[:, :2] * sizes, np.exp(offsets[:, 2:]) * sizes / 2
    return np.hstack([centres - halves, centres + halves])


@computes("DetectionOutput")
def detection_output(
    loc: Array,
    conf: Array,
    priors: Array,
    arm_conf: Array | None,
    arm_loc: Array | None,
    *,
    num_classes: int,
    share_location: bool,
    background_label_id: int,
    iou_threshold: float,
    top_k: int,
    eta: float,
    variance_encoded_in_target: bool,
    code_type: BoxCode,
    keep_top_k: int,
    confidence_threshold: float,
    objectness_score: float,
    in_pixels: bool,
    clip_to: Ints,
    as_ge: bool,
) -> Array:
    corners = priors[0, 0].reshape(-1, 4)
    variances = np.ones_like(corners) if variance_encoded_in_target else priors[0, 1].reshape(-1, 4)

    def detect(image: int) -> Array:
        offsets = loc[image].reshape(len(corners), -1, 4) * variances[:, None]
        scores, anchors = conf[image].reshape(-1, num_classes), corners
        if arm_conf is not None:
            is_empty = arm_conf[image].reshape(-1, 2)[:, 1:] < np.float32(objectness_score)
            scores = np.where(is_empty, np.arange(num_classes) == 0, scores)
        if arm_loc is not None:
            anchors = _decoded(corners, arm_loc[image].reshape(-1, 4) * variances, code_type, in_pixels)
        found = []
        for label in sorted(set(range(num_classes)) - {background_label_id}):
            chosen = np.flatnonzero(scores[:, label] > np.float32(confidence_threshold))
            chosen = chosen[best_first(scores[chosen, label], top_k)]
            boxes = _decoded(anchors[chosen], offsets[chosen, 0 if share_location else label], code_type, in_pixels)
            boxes = boxes.clip(0, np.array(clip_to * 2, np.float32)) if clip_to else boxes
            kept = survivors(boxes, iou_threshold, keep_top_k, pixel=in_pixels, eta=eta)
            names = np.full((len(kept), 2), (image, label))
            found.append(np.column_stack([names, scores[chosen[kept], label], boxes[kept]]))
        rows: Array = np.concatenate(found)
        return rows.take(np.sort(best_first(rows[:, 2], keep_top_k)), axis=0)

    rows: Array = np.concatenate([detect(image) for image in range(len(loc))])
    if not len(rows):
        rows = np.column_stack([np.arange(len(loc)), np.full((len(loc), 6), -1)])
    return rows.reshape(1, 1, -1, 7)


@probes("DetectionOutput")
def seeded_predictions(rng: Any, attrs: Mapping[str, Any], shapes: Mapping[str, Ints], count: int) -> dict[str, Array]:
    def offsets(shape: Ints) -> Any:
        return rng.uniform(-1, 1, shape) * (0.1 if attrs["variance_encoded_in_target"] else 1)

    def objectness(shape: Ints) -> Any:
        return rng.uniform(0.5, 4, shape) * attrs["objectness_score"]

    def scores(shape: Ints) -> Any:
        threshold = max(attrs["confidence_threshold"], 0)
        values = threshold * rng.uniform(0.5, 1, shape).reshape(shape[0], -1, attrs["num_classes"])
        batch, priors, classes = values.shape
        # The last maps have few priors, and need as many objects as the first.
        places = (priors - priors ** rng.random((count, 1)) + np.arange(_CLUSTER)).astype(np.intp).clip(0, priors - 1)
        images, labels = (rng.integers(size, size=(count, 1)) for size in (batch, classes))
        values[images, places, labels] = threshold + rng.random(places.shape) ** 4
        return values.reshape(shape)

    makers = {"loc": offsets, "conf": scores, "arm_conf": objectness, "arm_loc": offsets}
    return {port: makers[port](shape) for port, shape in shapes.items() if port in makers}
