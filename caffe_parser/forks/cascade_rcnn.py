"""Cascade R-CNN's fork. DenseNet-Caffe and several others round a Pooling down as it does."""

from caffe_parser.forks.bvlc.pooling import pooling as stock_pooling
from caffe_parser.forks.faster_rcnn import CELL_FIELDS, cells, roi_pooling
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, unsupported

fork = Fork("cascade-rcnn", "Cascade R-CNN", "zhaoweicai/cascade-rcnn")

_REGION_FIELDS = {"roi_pooling_param": {**CELL_FIELDS, "pad_ratio": 0.0}}


@fork.parses("Pooling", tops=(1, 2), in_place=False, fields={"pooling_param": {"ceil_mode": True}})
def pooling(layer: Message, op: OpBuilder) -> Tops:
    param = layer.pooling_param
    if {"round_mode", "ceil_mode"} <= set(param) and (param.round_mode == "FLOOR") == param.ceil_mode:
        raise LayerError("`round_mode` and `ceil_mode` disagree", field="pooling_param.ceil_mode", help="keep one")
    return stock_pooling(layer, op, rounds_down=not param.ceil_mode)


@fork.parses("ROIPooling", bottoms=2, in_place=False, fields=_REGION_FIELDS, is_rival=False)
def padded_roi_pooling(layer: Message, op: OpBuilder) -> Tops:
    if layer.roi_pooling_param.pad_ratio:
        raise unsupported("`pad_ratio` is supported in ROIAlign only", "roi_pooling_param.pad_ratio")
    return roi_pooling(layer, op)


@fork.parses(
    "ROIAlign",
    bottoms=2,
    in_place=False,
    fields=_REGION_FIELDS,
    dialects={"cascade": "Cascade R-CNN's one sample at each corner"},
)
def roi_align(layer: Message, op: OpBuilder) -> Tops:
    param = layer.roi_pooling_param
    return op.add("ROIAlignGrid", *op.bottoms, **cells(param), pad_ratio=param.pad_ratio)
