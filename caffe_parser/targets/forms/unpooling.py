"""A pooling's mask and the unpooling that reads it, for Ascend's chips."""

from typing import Any

import numpy as np

from caffe_parser.graph import Ints, Node, Value, static
from caffe_parser.ops.layout import before_copies
from caffe_parser.ops.pooling import Rounding
from caffe_parser.ops.selection import applied, counting, looked_up
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.forms.chips import CHIPS
from caffe_parser.targets.mappers import Mappers

TILES = Mappers()  # applied before all other forms, since it looks at the pooling itself


def _tiles(node: Node) -> bool:
    """Whether a pooling's windows lie side by side, on a map of known size."""
    attrs = node.attrs
    return attrs["window"] == attrs["stride"] and not any(attrs["pad"]) and bool(static(node.operands[0].shape[1:]))


def _cut_or_padded(x: Any, height: int, width: int, mode: Any) -> Any:
    x = x[..., :height, :width] if height < x.shape[2] or width < x.shape[3] else x
    return np.pad(x, [(0, 0), (0, 0), (0, height - x.shape[2]), (0, width - x.shape[3])], mode)


def _best_in_tiles(x: Any, window: Ints, counts: Ints) -> Any:
    """Which place in each window has its first maximum, as (N * C, 1, rows, columns)."""
    x = _cut_or_padded(x, counts[0] * window[0], counts[1] * window[1], "edge")  # a copy never comes first
    tiles = x.reshape(-1, counts[0], window[0], counts[1], window[1]).transpose(0, 2, 4, 1, 3)
    return tiles.reshape(-1, window[0] * window[1], *counts).argmax(1, keepdims=True)


@CHIPS.maps("MaxPoolWithMask")
def max_pool_with_mask(g: FormBuilder, x: Any, *, window: Ints, stride: Ints, pad: Ints, ceil_mode: Rounding) -> Any:
    """The chips' pooling has no such second output. A place outside the map stands for the nearest one inside."""
    y = g.add("Pooling", x, window=window, stride=stride, pad=pad, ceil_mode=ceil_mode)
    starts = [counting(y.shape[2 + axis]) * stride[axis] - pad[2 * axis] for axis in (0, 1)]
    lasts = [size - 1 for size in x.shape[2:]]
    rows, columns = (np.clip(np.arange(window[n])[:, None] + starts[n], 0, lasts[n]) for n in (0, 1))
    taps = looked_up(looked_up(x, rows, 2), columns, 4).transpose(0, 1, 2, 4, 3, 5)
    best = taps.reshape(*y.shape[:2], window[0] * window[1], *y.shape[2:]).argmax(2)
    down, across = (looked_up(steps.ravel(), best) for steps in np.indices(window))
    row, column = np.clip(starts[0][:, None] + down, 0, lasts[0]), np.clip(starts[1] + across, 0, lasts[1])
    return [y, row * x.shape[3] + column]


@CHIPS.maps("Unpooling")
def unpooling(g: FormBuilder, x: Any, mask: Any, *, size: Ints, scale: Ints, trim: Ints) -> Any:
    height, width = size or (x.shape[2 + axis] * scale[axis] - trim[axis] for axis in (0, 1))
    places, values = (y.reshape(*x.shape[:2], -1) for y in (mask, x))
    return applied("Scatter", values, places, size=[height * width]).reshape(*x.shape[:2], height, width)


def _undoes_tiles(node: Node) -> bool:
    pooling = (mask := before_copies(node.operands[1])).producer
    is_mask = pooling.type == "MaxPoolWithMask" and mask is not pooling.output
    return is_mask and _tiles(pooling) and pooling.operands[0].shape == node.output.shape


@TILES.maps("Unpooling", when=_undoes_tiles)
def unpooling_of_tiles(g: FormBuilder, x: Any, mask: Any, **_: Any) -> Any:
    """SegNet's usual case needs no scatter, which the older chips leave to their slow processor."""
    pooling, (channels, *counts) = before_copies(mask.edge).producer, x.shape[1:]
    before, window = Value(g, pooling.operands[0]), pooling.attrs["window"]
    is_best = _best_in_tiles(before, window, tuple(counts)) == np.arange(window[0] * window[1]).reshape(-1, 1, 1)
    tiles = (x.reshape(-1, 1, *counts) * is_best).reshape(-1, *window, *counts).transpose(0, 3, 1, 4, 2)
    y = tiles.reshape(-1, channels, counts[0] * window[0], counts[1] * window[1])
    return _cut_or_padded(y, before.shape[2], before.shape[3], "constant")
