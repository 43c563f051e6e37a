"""Cascade R-CNN's fork. DenseNet-Caffe and several others round a Pooling down as it does."""

import math

import numpy as np

from caffe_parser.forks.bvlc.pooling import pooling as stock_pooling
from caffe_parser.forks.faster_rcnn import cells
from caffe_parser.forks.mscnn import (
    CODE_FIELDS,
    OUTPUT_FIELDS,
    REGION_FIELDS,
    best_regions,
    candidates,
    placed,
    region_table,
)
from caffe_parser.frontend import MANY, Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.graph.shape import same_shape
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.rows import places_of
from caffe_parser.ops.selection import looked_up

fork = Fork(
    "cascade-rcnn",
    "Cascade R-CNN",
    "zhaoweicai/cascade-rcnn",
    "Cascade R-CNN, DenseNet",
    shares={"DecodeBBox": "mscnn", "ROIPooling": "mscnn"},
)

_GROUPS = {"box_group_param": [{"field_h": [int], "field_w": [int], "stride": 0}]}


@fork.parses("Pooling", tops=(1, 2), in_place=False, fields={"pooling_param": {"ceil_mode": True}})
def pooling(layer: Message, op: OpBuilder) -> Tops:
    param = layer.pooling_param
    if {"round_mode", "ceil_mode"} <= set(param) and (param.round_mode == "FLOOR") == param.ceil_mode:
        raise LayerError("`round_mode` and `ceil_mode` disagree", field="pooling_param.ceil_mode", help="keep one")
    return stock_pooling(layer, op, rounds_down=not param.ceil_mode)


@fork.parses(
    "ROIAlign",
    bottoms=2,
    in_place=False,
    fields=REGION_FIELDS,
    dialects={"cascade": "Cascade R-CNN's one sample at each corner"},
)
def roi_align(layer: Message, op: OpBuilder) -> Tops:
    param = layer.roi_pooling_param
    return op.add("ROIAlignGrid", *op.bottoms, **cells(param), pad_ratio=param.pad_ratio)


@fork.parses(
    "BoxGroupOutput",
    bottoms=(2, MANY),
    tops=(1, 2),
    in_place=False,
    fields={**CODE_FIELDS, "box_group_output_param": {**OUTPUT_FIELDS, **_GROUPS}},
)
def box_group_output(layer: Message, op: OpBuilder) -> Tops:
    """The bottoms come in pairs, of probabilities and offsets, whose first axis has each image's anchors in a row."""
    param, maps = layer.box_group_output_param, []
    groups = param.box_group_param
    if len(op.bottoms) != 2 * len(groups) or any(not 0 < len(x.field_w) == len(x.field_h) for x in groups):
        message = "each pair of bottoms needs a box_group_param, with a `field_h` for each `field_w`"
        raise LayerError(message, field="box_group_output_param")
    for index, group in enumerate(groups):
        (chances, deltas), (height, width) = op.bottoms[2 * index : 2 * index + 2], op.sizes(4, 2 * index)[2:]
        same_shape(deltas.edge.shape, (chances.edge.shape[0], 4, *chances.edge.shape[2:]), "the offsets' bottom")
        fields = list(zip(group.field_w, group.field_h, strict=True))
        predicted = deltas.reshape(-1, len(fields), 4, height, width).transpose(0, 3, 4, 1, 2)
        scores = 1 - chances[:, :1].reshape(-1, len(fields), height, width).transpose(0, 2, 3, 1)
        first, sizes = placed(layer, param, predicted, fields, group.stride)
        first, last = np.maximum(first, 0), np.minimum(first + sizes - 1, decoding.pair(width, height) * group.stride)
        maps.append(candidates(param, first, last, last - first + 1, scores))
    boxes, scores = (np.concatenate(parts, 1) for parts in zip(*maps, strict=True))
    return best_regions(param, op, boxes, scores, pixel=1)


@fork.parses(
    "ScaleRoute",
    bottoms=(1, MANY),
    tops=(1, MANY),
    in_place=False,
    fields={"scale_route_param": {"low_scale": 0.0, "high_scale": 0.0}},
)
def scale_route(layer: Message, op: OpBuilder) -> Tops:
    """The regions whose size is in range, and those rows of any other bottoms. If none is, the nearest one."""
    param, rois = layer.scale_route_param, region_table(op, 0)
    if len(layer.top) != len(layer.bottom):
        raise LayerError("the layer needs one top for each bottom", field="top")
    sides = np.maximum(rois[:, 3:] - rois[:, 1:3] + 1, 0)
    scales = np.sqrt(sides[:, 0] * sides[:, 1])
    fits = ~(scales < param.low_scale) & (scales < (param.high_scale if param.HasField("high_scale") else math.inf))
    bounds = [getattr(param, name) for name in param] or [256.0]
    middle = abs(math.prod(bounds)) ** (1 / len(bounds))
    places = places_of(fits, otherwise=abs(np.log(scales / middle)).argmin())
    return [looked_up(x, places) for x in op.bottoms]
