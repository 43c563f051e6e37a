"""Two-stage detectors. A region is a row of (batch index, x1, y1, x2, y2), in the image's pixels.

Cell borders are computed in float32, as Caffe does: another precision moves some of them by a whole pixel.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Dim, Shape, Trait
from caffe_parser.graph.attributes import Count, Floats, Ints, require
from caffe_parser.graph.shape import at_least, mismatch, product, same, same_shape, with_rank
from caffe_parser.ops.boxes import best_first, random_corners, survivors
from caffe_parser.ops.built_in import composes, computes, defines
from caffe_parser.ops.indices import as_indices
from caffe_parser.ops.sampling import Taps, blended, neighbours


def seeded_image_info(rng: Any, attrs: Mapping[str, Any], shapes: Mapping[str, Ints], shape: Ints) -> list[float]:
    """The size of the picture that the map covers, and scales of 1."""
    return [size * attrs["feat_stride"] for size in shapes["cls_prob"][2:]] + [1] * (math.prod(shape) - 2)


@defines(
    "RegionProposal",
    outputs=("rois", "scores"),
    traits=Trait.SORTS | Trait.DETECTS,
    samples={"im_info": seeded_image_info},
)
def region_proposal_shape(
    cls_prob: Shape,
    bbox_delta: Shape,
    im_info: Shape,
    *,
    anchors: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    iou_threshold: float,
    keep_small: bool,
) -> list[Shape]:
    """`anchors` holds four corners each. A cut of 0 or less cuts nothing.

    Without `keep_small` (py-faster-rcnn), `im_info` is (height, width, scale) and small boxes are removed.
    With it (the C++ layer), `im_info` is (height, width, scale_h, scale_w) and small boxes score 0.
    """
    require(anchors and len(anchors) % 4 == 0, "four corners for each anchor")
    same(with_rank(cls_prob, 4, "the scores' bottom")[0], 1, "the batch")
    same(cls_prob[1], len(anchors) // 2, "the number of score channels, two per anchor,")
    same_shape(bbox_delta, (1, len(anchors), *cls_prob[2:]), "the deltas' bottom")
    if isinstance(size := product(im_info), int) and size < 3 + keep_small:
        raise mismatch(f"im_info has {size} values, but this layer reads {3 + keep_small}")
    return [(None, 5), (None, 1)]


@computes("RegionProposal")
def region_proposal(
    cls_prob: Array,
    bbox_delta: Array,
    im_info: Array,
    *,
    anchors: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    iou_threshold: float,
    keep_small: bool,
) -> list[Array]:
    rows, columns = cls_prob.shape[2:]
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)) * 2, -1).reshape(-1, 1, 4)
    placed = (cells * feat_stride + np.reshape(anchors, (-1, 4))).reshape(-1, 4).astype(np.float32)
    scores = cls_prob[0, len(anchors) // 4 :].transpose(1, 2, 0).reshape(-1)
    deltas = bbox_delta[0].transpose(1, 2, 0).reshape(-1, 4)

    sizes = placed[:, 2:] - placed[:, :2] + 1
    centres, halves = placed[:, :2] + sizes / 2 + deltas[:, :2] * sizes, np.exp(deltas[:, 2:]) * sizes / 2
    info = im_info.reshape(-1)
    boxes = np.maximum(np.minimum(np.hstack([centres - halves, centres + halves]), info[[1, 0, 1, 0]] - 1), 0)

    is_large = (boxes[:, 2:] - boxes[:, :2] + 1 >= min_size * info[[3, 2] if keep_small else [2, 2]]).all(1)
    boxes, scores = (boxes, scores * is_large) if keep_small else (boxes[is_large], scores[is_large])
    ranked = best_first(scores, pre_nms_topn)
    kept = ranked[survivors(boxes[ranked], iou_threshold, post_nms_topn, pixel=1)]
    return [np.column_stack([np.zeros(len(kept)), boxes[kept]]), scores[kept, None]]


def _seeded_regions(rng: Any, attrs: Mapping[str, Any], shapes: Mapping[str, Ints], shape: Ints) -> Array:
    scale, (batch, _, height, width) = attrs.get("spatial_scale") or attrs["spatial_scale_h"], shapes["x"]
    return np.column_stack([np.arange(shape[0]) % batch, random_corners(rng, shape[0], width / scale, height / scale)])


_OVER_REGIONS: dict[str, Any] = {"indices": ["rois"], "samples": {"rois": _seeded_regions}}


def _count(x: Shape, rois: Shape) -> Dim:
    with_rank(x, 4)
    same(product(at_least(rois, 2, "the regions' bottom")[1:]), 5, "the size of a region")
    return rois[0]


def _regions(x: Array, rois: Array) -> tuple[Array, Array, Array]:
    """Each region's item, and its first and last corners as (y, x)."""
    rois = rois.reshape(-1, 5)
    return as_indices(rois[:, 0], len(x), "a region's batch index"), rois[:, [2, 1]], rois[:, [4, 3]]


def _rounded(values: Array) -> Array:
    """C's rounding: halves go away from zero."""
    return np.asarray(np.trunc(values.astype(np.float64) + np.copysign(0.5, values)), np.float32)


def _cells(borders: Array, size: int, shift: Array | int = 0) -> tuple[Array, Array]:
    """The whole pixels, cut to the map, at which each cell between two borders starts and stops."""
    starts, stops = np.floor(borders[:, :-1]) + shift, np.ceil(borders[:, 1:]) + shift
    return np.nan_to_num(starts).clip(0, size).astype(np.intp), np.nan_to_num(stops).clip(0, size).astype(np.intp)


@defines("ROIPooling", **_OVER_REGIONS)
def roi_pooling_shape(
    x: Shape,
    rois: Shape,
    *,
    pooled_h: Count,
    pooled_w: Count,
    spatial_scale_h: float,
    spatial_scale_w: float,
    as_ge: bool = False,
) -> Shape:
    """Fast R-CNN's: the maximum in each cell of each region.

    With `as_ge`, an Ascend chip may use its own op, which puts some borders between cells a pixel away.
    """
    require(spatial_scale_h == spatial_scale_w > 0, "two equal scales above 0")
    return (_count(x, rois), x[1], pooled_h, pooled_w)


@computes("ROIPooling")
def roi_pooling(
    x: Array, rois: Array, *, pooled_h: int, pooled_w: int, spatial_scale_h: float, spatial_scale_w: float, as_ge: bool
) -> Array:
    items, first, last = _regions(x, rois)
    first, last = (
        _rounded(corner * np.array([spatial_scale_h, spatial_scale_w], np.float32)) for corner in (first, last)
    )
    bins = np.maximum(last - first + 1, 1) / np.array([pooled_h, pooled_w], np.float32)
    (tops, bottoms), (lefts, rights) = (
        _cells(bins[:, [axis]] * np.arange(count + 1, dtype=np.float32), x.shape[2 + axis], first[:, [axis]])
        for axis, count in enumerate((pooled_h, pooled_w))
    )
    maps = np.ascontiguousarray(x.transpose(0, 2, 3, 1))  # each maximum then runs over all channels at once
    y = np.empty((len(items), pooled_h, pooled_w, x.shape[1]), np.float32)
    for n, item in enumerate(items):
        origin = lefts[n, 0]
        region = maps[item, :, origin : rights[n, -1]]
        bands = np.stack(
            [rows.max(0, initial=-np.inf) for rows in map(region.__getitem__, map(slice, tops[n], bottoms[n]))]
        )
        for column, cell in enumerate(map(slice, lefts[n] - origin, rights[n] - origin)):
            y[n, :, column] = bands[:, cell].max(1, initial=-np.inf)
    y[(bottoms <= tops)[:, :, None] | (rights <= lefts)[:, None, :]] = 0
    return y.transpose(0, 3, 1, 2)


@defines("PositionSensitivePooling", **_OVER_REGIONS)
def position_sensitive_pooling_shape(
    x: Shape, rois: Shape, *, output_dim: Count, group_size: Count, spatial_scale: float
) -> Shape:
    """R-FCN's PSROIPooling."""
    count = _count(x, rois)
    same(x[1], output_dim * group_size**2, "the number of channels")
    return (count, output_dim, group_size, group_size)


@computes("PositionSensitivePooling")
def position_sensitive_pooling(
    x: Array, rois: Array, *, output_dim: int, group_size: int, spatial_scale: float
) -> Array:
    items, first, last = _regions(x, rois)
    first, last = _rounded(first) * spatial_scale, (_rounded(last) + 1) * spatial_scale
    bins = np.maximum(last - first, 0.1) / group_size
    steps = np.arange(group_size + 1, dtype=np.float32)
    (tops, bottoms), (lefts, rights) = (
        _cells(steps * bins[:, [axis]] + first[:, [axis]], x.shape[2 + axis]) for axis in (0, 1)
    )
    maps = x.reshape(len(x), output_dim, group_size, group_size, *x.shape[2:])
    y = np.empty((len(items), output_dim, group_size, group_size), np.float32)
    for i, j in np.ndindex(group_size, group_size):
        totals = np.pad(maps[:, :, i, j].cumsum(2, np.float64).cumsum(3), [(0, 0), (0, 0), (1, 0), (1, 0)])
        top, bottom, left, right = tops[:, i], bottoms[:, i], lefts[:, j], rights[:, j]
        sums = totals[items, :, bottom, right] - totals[items, :, top, right]
        sums -= totals[items, :, bottom, left] - totals[items, :, top, left]
        y[:, :, i, j] = sums / np.maximum((bottom - top) * (right - left), 1)[:, None]
    return y


def _bilinear(points: Array, size: int) -> Array:
    """Each pixel's share in a sample at each point. One that lies more than a pixel past a centre has none."""
    shares = np.maximum(1 - np.abs(points.clip(0, size - 1)[..., None] - np.arange(size, dtype=np.float32)), 0)
    kept: Array = np.where(((points >= -1) & (points <= size))[..., None], shares, 0)
    return kept


@defines("ROIAlignAverage", **_OVER_REGIONS)
def roi_align_average_shape(
    x: Shape, rois: Shape, *, pooled_h: Count, pooled_w: Count, spatial_scale: float, sampling_ratio: int = 0
) -> Shape:
    """Caffe2's ROIAlign: each cell is the mean of bilinear samples."""
    require(sampling_ratio >= 0, "a sampling_ratio that is not negative")
    return (_count(x, rois), x[1], pooled_h, pooled_w)


@computes("ROIAlignAverage")
def roi_align_average(
    x: Array, rois: Array, *, pooled_h: int, pooled_w: int, spatial_scale: float, sampling_ratio: int
) -> Array:
    items, first, last = _regions(x, rois)
    first, last, counts = first * spatial_scale, last * spatial_scale, (pooled_h, pooled_w)
    bins = np.maximum(last - first, 1) / np.array(counts, np.float32)

    def shares(n: int, axis: int) -> Array:
        samples = sampling_ratio or int(np.ceil(bins[n, axis]))
        steps = np.arange(counts[axis])[:, None] + (np.arange(samples) + 0.5) / samples
        points = first[n, axis] + steps.astype(np.float32) * bins[n, axis]
        return np.asarray(_bilinear(points, x.shape[2 + axis]).mean(1))

    y = np.empty((len(items), x.shape[1], *counts), np.float32)
    for n, item in enumerate(items):
        down, across = shares(n, 0), shares(n, 1)
        rows, columns = np.flatnonzero(down.any(0)), np.flatnonzero(across.any(0))
        y[n] = down[:, rows] @ x[item][:, rows[:, None], columns] @ across[:, columns].T
    return y


@defines("ROIAlignGrid", **_OVER_REGIONS)
def roi_align_grid_shape(
    x: Shape, rois: Shape, *, pooled_h: Count, pooled_w: Count, spatial_scale: float, pad_ratio: float = 0.0
) -> Shape:
    """Cascade R-CNN's ROIAlign: one bilinear sample at each corner of the cells."""
    return (_count(x, rois), x[1], pooled_h + 1, pooled_w + 1)


@composes("ROIAlignGrid")
def roi_align_grid(x: Any, rois: Any, *, pooled_h: int, pooled_w: int, spatial_scale: float, pad_ratio: float) -> Any:
    image, x1, y1, x2, y2 = np.split(rois.reshape(rois.shape[0], 5, 1, 1), 5, 1)

    def taps(first: Any, last: Any, steps: Array, size: Any) -> Taps:
        margin = (last - first + 1) * pad_ratio
        start, end = (first - margin) * spatial_scale - 0.5, (last + margin) * spatial_scale - 0.5
        points = start + steps * ((end - start) / np.float32(steps.size - 1))
        counts = (end > start) & ~(points < -0.5) & ~(points > size - 0.5)
        return [(at, share * counts) for at, share in neighbours(np.clip(points, 0, size - 1), size)]

    rows, columns = (np.arange(count + 1, dtype=np.float32) for count in (pooled_h, pooled_w))
    down, across = taps(y1, y2, rows[:, None], x.shape[2]), taps(x1, x2, columns, x.shape[3])
    return blended(x, image.astype(np.int64), down, across)
