"""Pooling over regions. No tensor here grows as regions by channels by the map."""

from typing import Any

from caffe_parser.graph import INT
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Size, maps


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
