"""Pooling over regions, for Ascend's chips."""

from functools import reduce
from typing import Any

import numpy as np

from caffe_parser.graph import Node, static
from caffe_parser.ops.sampling import rounded
from caffe_parser.ops.selection import counting, looked_up
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.forms.chips import CHIPS

# For each number of cells along a side, the longest side of a map that GE's ROIPooling takes.
_LONGEST_SIDE = {2: 50, 3: 60, 17: 50} | dict.fromkeys((4, 5, *range(9, 17)), 70) | dict.fromkeys((6, 7, 8), 80)
_MOST_REGIONS = 6000
_LONGEST_REGION = 768  # in pixels of a map whose size is dynamic


def _misfits_of_ge(node: Node) -> list[str]:
    """What GE's own ROIPooling needs that this one lacks."""
    (batch, _, *sides), regions = node.operands[0].shape, node.output.shape[0]
    longest = min(_LONGEST_SIDE.get(node.attrs[name], 40) for name in ("pooled_h", "pooled_w"))
    needs = {
        "a batch of 1": batch == 1,
        f"a map of at most {longest} by {longest}": static(sides) and max(static(sides) or ()) <= longest,
        f"at most {_MOST_REGIONS} regions": not isinstance(regions, int) or regions <= _MOST_REGIONS,
    }
    return [need for need, is_met in needs.items() if not is_met]


def _columns(rois: Any) -> list[Any]:
    """Each region's image, x1, y1, x2 and y2, as (R, 1)."""
    return np.split(rois.reshape(rois.shape[0], 5), 5, 1)


def _whole(edges: Any, size: Any) -> Any:
    return np.clip(edges, 0, size).astype(int)


@CHIPS.maps("ROIPooling", when=lambda node: not node.attrs["as_ge"] or _misfits_of_ge(node))
def roi_pooling(
    g: FormBuilder, x: Any, rois: Any, *, pooled_h: int, pooled_w: int, spatial_scale_h: float, **_: Any
) -> Any:
    """A table holds the maxima of all blocks whose sides are powers of two. Four such blocks cover any cell."""
    if g.source.attrs["as_ge"]:
        needs = "; ".join(_misfits_of_ge(g.source))
        g.graph.notes.append(f"layer `{g.place.layer}` is built from plain ops, since GE's ROIPooling needs {needs}")
    batch, channels, height, width = x.shape
    image, *corners = _columns(rois)
    x1, y1, x2, y2 = (rounded(corner * spatial_scale_h) for corner in corners)

    def cells(first: Any, last: Any, count: int, size: Any, spans: Any) -> tuple[Any, list[Any], Any]:
        """Along one axis: each cell's level in the table, where its two blocks begin, and whether it has pixels."""
        borders = np.maximum(last - first + 1, 1) / count * np.arange(count + 1)
        start, stop = _whole(np.floor(borders[:, :-1]) + first, size), _whole(np.ceil(borders[:, 1:]) + first, size)
        level = ((stop - start)[..., None] > 2 * spans).sum(2)
        level = np.minimum(level, len(spans) - 1)
        return level, [np.clip(at, 0, size - 1) for at in (start, stop - looked_up(spans, level))], stop > start

    if not (isinstance(height, int) and isinstance(width, int)):
        g.graph.notes.append(f"layer `{g.place.layer}` pools regions of up to {_LONGEST_REGION} map pixels a side")
    table, down, across = x.transpose(0, 2, 3, 1), _spans(height, pooled_h), _spans(width, pooled_w)
    table = _with_levels(_with_levels(table, 1, down), 2, across).reshape(-1, channels)
    row_level, rows, has_rows = cells(y1, y2, pooled_h, height, down)
    column_level, columns, has_columns = cells(x1, x2, pooled_w, width, across)
    planes = (column_level[:, None] * len(down) + row_level[..., None]) * batch + image.astype(int)[..., None]
    places = ((planes * height + row[..., None]) * width + column[:, None] for row in rows for column in columns)
    y = reduce(np.maximum, (looked_up(table, each) for each in places))
    return (y * (has_rows[..., None] & has_columns[:, None])[..., None]).transpose(0, 3, 1, 2)


def _spans(size: Any, cells: int) -> Any:
    """1, 2, 4 and so on, until two of the last cover any cell."""
    longest = size if isinstance(size, int) else _LONGEST_REGION // cells + 2
    return 2 ** np.arange(max(longest - 1, 1).bit_length())


def _with_levels(table: Any, axis: int, spans: Any) -> Any:
    """A copy for each span, joined along axis 0. Each value is the maximum of so many, from there along `axis`."""
    levels, size = [table], table.shape[axis]
    for span in spans[:-1].tolist():
        levels.append(np.maximum(levels[-1], looked_up(levels[-1], np.minimum(counting(size) + span, size - 1), axis)))
    return np.concatenate(levels)


@CHIPS.maps("PositionSensitivePooling")
def position_sensitive_pooling(
    g: FormBuilder, x: Any, rois: Any, *, output_dim: int, group_size: int, spatial_scale: float
) -> Any:
    """Each cell weighs the rows and the columns of its map. Running sums would lose their digits in float16."""
    batch, _, height, width = x.shape
    image, x1, y1, x2, y2 = _columns(rois)

    def shares(first: Any, last: Any, size: Any) -> Any:
        """(R, cells, pixels)."""
        start = rounded(first) * spatial_scale
        step = np.maximum((rounded(last) + 1) * spatial_scale - start, 0.1) / group_size
        borders = (np.arange(group_size + 1) * step + start)[..., None]
        pixels = counting(size)
        is_inside = (pixels + 1 > _whole(np.floor(borders[:, :-1]), size)) & (
            pixels < _whole(np.ceil(borders[:, 1:]), size)
        )
        weights = is_inside.astype(float)
        return weights / np.maximum(weights.sum(2, keepdims=True), 1)

    # The images lie one below another, and a region has no share in the rows of the others.
    rows = shares(y1, y2, height)[:, :, None] * (image.astype(int) == counting(batch))[:, None, :, None]
    maps = x.reshape(batch, output_dim, group_size, group_size, height, width).transpose(3, 5, 1, 2, 0, 4)
    bands = shares(x1, x2, width).transpose(1, 0, 2) @ maps.reshape(group_size, width, -1)
    bands = bands.reshape(group_size, rois.shape[0], output_dim, group_size, batch * height)
    return (bands * rows.reshape(rois.shape[0], 1, group_size, batch * height)).sum(4).transpose(1, 2, 3, 0)
