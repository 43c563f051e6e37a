"""Region proposals, and pooling over regions. No tensor here grows as regions by channels by the map."""

from functools import reduce
from typing import Any

import numpy as np

from caffe_parser.graph import INT, Floats
from caffe_parser.targets.onnx.mappers.boxes import cells, halves, survivors
from caffe_parser.targets.onnx.mapping import LOWEST, OnnxBuilder, OnnxValue, Size, maps


@maps("RegionProposal", since=10)
def region_proposal(
    g: OnnxBuilder,
    cls_prob: OnnxValue,
    bbox_delta: OnnxValue,
    im_info: OnnxValue,
    *,
    anchors: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    iou_threshold: float,
    keep_small: bool,
) -> list[OnnxValue]:
    """Sizes count both end pixels here, hence each + 1."""
    corners = np.reshape(anchors, (-1, 4))
    kinds, sides = len(corners), corners[:, 2:] - corners[:, :2] + 1
    centres = g.reshape(cells(g, cls_prob) * feat_stride, [-1, 1, 2]) + g.const(corners[:, :2] + sides / 2)
    shift, growth = halves(g, g.reshape(g.transpose(bbox_delta, 0, 2, 3, 1), [-1, kinds, 4]), 2)
    centres, reach = shift * g.const(sides) + centres, g.node("Exp", growth) * g.const(sides / 2)

    info = g.reshape(im_info, [-1])
    last = g.gather(info, g.ints([1, 0])) - 1
    low, high = (g.reshape(g.between(corner, 0, last), [-1, 2]) for corner in (centres - reach, centres + reach))
    smallest = g.gather(info, g.ints([3, 2] if keep_small else [2, 2])) * min_size
    is_small = g.reduce("ReduceMax", g.real(high - low + 1 < smallest), [1], keepdims=False) > 0
    scores = g.reshape(g.transpose(g.slice(cls_prob, 1, kinds, 2 * kinds), 0, 2, 3, 1), [-1])
    scores = g.node("Where", is_small, 0.0 if keep_small else LOWEST, scores)

    count = g.size(cls_prob, 2) * g.size(cls_prob, 3) * kinds
    k = g.least(pre_nms_topn, count) if pre_nms_topn > 0 else count
    scores, order = g.top_k(scores, k, 0)
    low, high = g.gather(low, order), g.gather(high, order)
    pixels = g.unsqueeze(g.concat([low, high + 1], 1), 0)
    most = post_nms_topn if post_nms_topn > 0 else k
    _, kept = survivors(g, pixels, g.unsqueeze(scores, 0) > LOWEST, k, most, iou_threshold)
    boxes = g.gather(g.concat([low, high], 1), kept)
    return [g.pad(boxes, [0, 1], [0, 0]), g.unsqueeze(g.gather(scores, kept), 1)]


def _table(g: OnnxBuilder, rois: OnnxValue) -> OnnxValue:
    return rois if rois.rank == 2 else g.node("Flatten", rois)


def _columns(g: OnnxBuilder, rois: OnnxValue) -> list[OnnxValue]:
    """Each region's image, x1, y1, x2 and y2, as (R, 1)."""
    return g.split(_table(g, rois), 1, [1] * 5)


@maps("ROIPooling")
def roi_pooling(
    g: OnnxBuilder, x: OnnxValue, rois: OnnxValue, *, pooled_h: int, pooled_w: int, spatial_scale_h: float, **_: Any
) -> OnnxValue:
    return g.node("MaxRoiPool", x, _table(g, rois), pooled_shape=[pooled_h, pooled_w], spatial_scale=spatial_scale_h)


@maps("ROIAlignAverage", since=10)
def roi_align_average(
    g: OnnxBuilder,
    x: OnnxValue,
    rois: OnnxValue,
    *,
    pooled_h: int,
    pooled_w: int,
    spatial_scale: float,
    sampling_ratio: int,
) -> OnnxValue:
    image, boxes = g.split(_table(g, rois), 1, [1, 4])
    return g.node(
        "RoiAlign",
        x,
        boxes,
        g.cast(g.reshape(image, [-1]), INT),
        output_height=pooled_h,
        output_width=pooled_w,
        spatial_scale=spatial_scale,
        sampling_ratio=sampling_ratio,
        **({"coordinate_transformation_mode": "output_half_pixel"} if g.opset >= 16 else {}),  # whose default changed
    )


@maps("PositionSensitivePooling", since=11)
def position_sensitive_pooling(
    g: OnnxBuilder, x: OnnxValue, rois: OnnxValue, *, output_dim: int, group_size: int, spatial_scale: float
) -> OnnxValue:
    """A cell's sum is four look-ups in a table of running sums. Taking the mean out first keeps those small."""
    _, _, height, width = g.sizes(x)
    image, x1, y1, x2, y2 = _columns(g, rois)
    bins = g.real(g.arange(group_size))

    def edges(first: OnnxValue, last: OnnxValue, size: Size, axis: int) -> list[OnnxValue]:
        first, last = (g.node("Sign", at) * g.node("Floor", g.node("Abs", at) + 0.5) for at in (first, last))
        start = first * spatial_scale
        step = g.node("Max", (last + 1) * spatial_scale - start, 0.1) / group_size
        both = g.node("Floor", bins * step + start), g.node("Ceil", (bins + 1) * step + start)
        return [g.unsqueeze(g.cast(g.between(edge, 0, g.real(size)), INT), axis) for edge in both]

    def by_cell(maps: OnnxValue) -> OnnxValue:
        """Rows of `output_dim` values: image, cell, place."""
        return g.reshape(g.transpose(g.reshape(maps, [0, output_dim, -1]), 0, 2, 1), [-1, output_dim])

    (top, bottom), (left, right) = edges(y1, y2, height, 2), edges(x1, x2, width, 1)
    mean = g.reduce("ReduceMean", x, [2, 3])
    sums = g.node("CumSum", g.node("CumSum", x - mean, g.ints(2)), g.ints(3))
    table = by_cell(g.pad(sums, [0, 0, 1, 1], [0] * 4))
    cell = g.unsqueeze(g.cast(image, INT), 2) * group_size**2 + g.reshape(g.arange(group_size**2), [group_size] * 2)

    def corner(row: OnnxValue, column: OnnxValue) -> OnnxValue:
        return g.gather(table, (cell * (height + 1) + row) * (width + 1) + column)

    total = corner(bottom, right) - corner(bottom, left) - (corner(top, right) - corner(top, left))
    area = g.unsqueeze(g.real((bottom - top) * (right - left)), 3)
    cells = (total / g.node("Max", area, 1) + g.gather(by_cell(mean), cell)) * g.real(area > 0)
    return g.transpose(cells, 0, 3, 1, 2)


@maps("ROIAlignGrid", since=8)
def roi_align_grid(
    g: OnnxBuilder,
    x: OnnxValue,
    rois: OnnxValue,
    *,
    pooled_h: int,
    pooled_w: int,
    spatial_scale: float,
    pad_ratio: float,
) -> OnnxValue:
    _, channels, height, width = g.sizes(x)
    image, x1, y1, x2, y2 = _columns(g, rois)

    def taps(first: OnnxValue, last: OnnxValue, count: int, size: Size, axis: int) -> list[tuple[OnnxValue, OnnxValue]]:
        """For each point along one axis, its two neighbours and their weights."""
        margin, limit = (last - first + 1) * pad_ratio, g.real(size - 1)
        start, end = (first - margin) * spatial_scale - 0.5, (last + margin) * spatial_scale - 0.5
        points = start + g.real(g.arange(count + 1)) * ((end - start) / count)
        counts = g.real((end > start) & ~(points < -0.5) & ~(points > limit + 0.5))
        points = g.between(points, 0, limit)
        before = g.node("Floor", points)
        both = (
            (before, (before + 1 - points) * counts),
            (g.node("Min", before + 1, limit), (points - before) * counts),
        )
        return [(g.unsqueeze(g.cast(at, INT), axis), g.unsqueeze(weight, axis, 3)) for at, weight in both]

    table = g.reshape(g.transpose(x, 0, 2, 3, 1), [-1, channels])
    first_row = g.unsqueeze(g.cast(image, INT), 2) * height
    rows, columns = taps(y1, y2, pooled_h, height, 2), taps(x1, x2, pooled_w, width, 1)
    terms = [
        g.gather(table, (first_row + row) * width + column) * (down * across)
        for row, down in rows
        for column, across in columns
    ]
    return g.transpose(reduce(OnnxValue.__add__, terms), 0, 3, 1, 2)
