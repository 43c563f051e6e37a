"""Faster R-CNN and its kin. atc's Proposal gives (N, 5, R): a row for each of image, x1, y1, x2 and y2."""

import math
from typing import Any

import numpy as np

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.forks.faster_rcnn import CELL_FIELDS, RATIOS, SCALES, anchors, cells
from caffe_parser.forks.pvanet import ANCHOR_FIELDS
from caffe_parser.frontend import LayerError, Message, OpBuilder, Tops, named, positive
from caffe_parser.frontend.fields import path_of
from caffe_parser.graph import Value
from caffe_parser.graph.shape import same, same_shape, with_rank
from caffe_parser.ops.ascend_detection import REGION_BLOCK, in_eight_columns
from caffe_parser.ops.decoding import pair
from caffe_parser.ops.layout import before_copies
from caffe_parser.ops.selection import counting, first_true, looked_up

_CUTS = {"pre_nms_topn": 3000, "post_nms_topn": 304, "iou_threshold": 0.7, "nms_thresh": 0.7}


def _written(param: Message, name: str) -> Any:
    """A field that atc's schema requires."""
    if not param.HasField(name):
        raise LayerError(f"`{name}` is not given", field=path_of(param, name), help="write it; atc needs it too")
    return getattr(param, name)


@fork.parses(
    "Proposal",
    bottoms=3,
    tops=(1, 2),
    in_place=False,
    fields={"proposal_param": {**ANCHOR_FIELDS, **_CUTS, "output_actual_rois_num": False}},
    is_rival=False,
    proves=True,
    dialects={"ascend": "regions as [N, 5, post_nms_topn], padded with zeros, and their count as a second top"},
)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    param = layer.proposal_param
    if param.HasField("nms_thresh"):  # it is declared, or --fork ascend would fall back to PVANet's layout unasked
        help = f"write `iou_threshold` or, for PVANet's own layer, add --set {layer.name}.dialect=pvanet"
        raise LayerError("atc's Proposal has no `nms_thresh`", field="proposal_param.nms_thresh", help=help)
    if len(layer.top) == 2 and not param.output_actual_rois_num:
        help = "write `output_actual_rois_num: true`, or remove that top"
        raise LayerError("the second top is the count of regions, which is not asked for", field="top", help=help)
    ratios, scales = param.ratio or RATIOS, param.scale or SCALES
    rois, count = op.add_many(
        "Proposal",
        *op.bottoms,
        anchors=anchors(param.base_size, ratios, scales, lambda size: math.floor(size + 0.5)),
        ratio=ratios,
        scale=scales,
        **named(param, "base_size", "min_size", "iou_threshold"),
        **{name: positive(param, name) for name in ("feat_stride", "pre_nms_topn", "post_nms_topn")},
    )
    return [rois, op.add("AsInt32", count)]


def _as_rows(x: Value, rois: Any) -> Any:
    """Regions as (R, 5), the form that Caffe has. In atc's own, each image has its regions, whatever their index."""
    if rois.ndim != 3:
        rois = rois.reshape(rois.shape[0], -1)
        same(rois.shape[1], 5, "the size of a region")
        return rois
    same(rois.shape[0], with_rank(x.shape, 4)[0], "the regions' batch")
    same(rois.shape[1], 5, "the size of a region")
    corners = rois[:, 1:].swapaxes(1, 2)
    images = np.zeros_like(corners[..., :1]) + counting(rois.shape[0]).reshape(-1, 1, 1)
    return np.concatenate([images, corners], 2).reshape(-1, 5)


@fork.parses(
    "ROIPooling",
    bottoms=(2, 3),
    in_place=False,
    fields={
        "roi_pooling_param": {**CELL_FIELDS, "spatial_scale": 0.0625, "spatial_scale_h": 0.0, "spatial_scale_w": 0.0}
    },
    is_rival=False,
    proves=True,
    dialects={"ascend": "with a scale of 1/16 by default, and regions that are cut to the map before they are divided"},
)
def roi_pooling(layer: Message, op: OpBuilder) -> Tops:
    """With a count as the third bottom, the images' regions follow each other without gaps."""
    param, (x, given, *count) = layer.roi_pooling_param, op.bottoms
    height, width, scale = cells(param).values()
    has_both = param.HasField("spatial_scale_h") and param.HasField("spatial_scale_w")
    scales = [positive(param, f"spatial_scale_{axis}") if has_both else scale for axis in "wh"]
    rois = _as_rows(x, given)
    if count and given.ndim == 3 and given.shape[0] != 1:
        same_shape(count[0].shape, (given.shape[0], 8), "the count")
        is_used = counting(given.shape[2]) < count[0][:, :1].astype(int)
        rois = looked_up(rois, first_true(is_used.reshape(1, -1), rois.shape[0])[0].reshape(-1))
    edges = np.concatenate([pair(*with_rank(x.shape, 4)[:1:-1])] * 2)
    rois = np.concatenate([rois[:, :1], np.minimum(np.rint(rois[:, 1:] * np.array(scales * 2)), edges)], 1)
    sizes = {"pooled_h": height, "pooled_w": width, "spatial_scale_h": 1, "spatial_scale_w": 1}
    return op.add("ROIPooling", x, rois, **sizes, as_ge=op.choice("op", "ge", ("plain", "ge")) == "ge")


@fork.parses(
    "PSROIPooling",
    bottoms=2,
    in_place=False,
    fields={"psroi_pooling_param": {"output_dim": 0, "group_size": 0, "spatial_scale": 0.0}},
    is_rival=False,
)
def psroi_pooling(layer: Message, op: OpBuilder) -> Tops:
    sizes = {name: positive(layer.psroi_pooling_param, name) for name in ("output_dim", "group_size", "spatial_scale")}
    return op.add("PositionSensitivePooling", op.bottom, _as_rows(*op.bottoms), **sizes)


@fork.parses(
    "ROIAlign",
    bottoms=2,
    in_place=False,
    fields={"roi_align_param": {**CELL_FIELDS, "sampling_ratio": 2, "roi_end_mode": 0}},
    is_rival=False,
    proves=True,
    dialects={"ascend": "the mean of samples in each cell, 2 by 2 by default"},
)
def roi_align(layer: Message, op: OpBuilder) -> Tops:
    param, (x, rois) = layer.roi_align_param, op.bottoms
    if param.roi_end_mode not in (0, 1):
        help = "give 1 to add a pixel to the far corner, or 0"
        raise LayerError("`roi_end_mode` is neither 0 nor 1", field="roi_align_param.roi_end_mode", help=help)
    if rois.ndim == 3:
        help = "as for atc, put a Reshape to (5, R) and a Permute after the Proposal"
        raise LayerError("the regions must be rows of five values", field="bottom", help=help)
    rois = _as_rows(x, rois) + np.array([0, 0, 0, 1, 1]) if param.roi_end_mode else rois
    return op.add("ROIAlignAverage", x, rois, **cells(param), sampling_ratio=max(param.sampling_ratio, 0))


@fork.parses(
    "FSRDetectionOutput",
    bottoms=(4, 5),
    tops=2,
    in_place=False,
    fields={
        "fsrdetectionoutput_param": {"num_classes": 0, "score_threshold": 0.0, "iou_threshold": 0.0, "batch_rois": 1}
    },
    proves=True,
)
def fsr_detection_output(layer: Message, op: OpBuilder) -> Tops:
    """The regions' shape overrides `batch_rois`."""
    param = layer.fsrdetectionoutput_param
    thresholds = {name: _written(param, name) for name in ("score_threshold", "iou_threshold")}
    count, boxes = op.add_many(
        "FSRDetectionOutput", *op.bottoms, num_classes=positive(param, "num_classes"), **thresholds
    )
    return op.add("AsInt32", count), boxes


@fork.parses(
    "FSRDetectionOutput",
    bottoms=3,
    tops=2,
    in_place=False,
    fields={"detection_output_param": {"num_classes": 0, "nms_threshold": 0.0, "confidence_threshold": 0.0}},
    proves=True,
)
def early_fsr_detection_output(layer: Message, op: OpBuilder) -> Tops:
    """The form of atc's forerunner: scores, offsets and py-faster-rcnn's regions, whose layer knows the picture."""
    param, (scores, offsets, rois) = layer.detection_output_param, op.bottoms
    source = before_copies(rois.edge).producer
    if rois.ndim != 2 or source.type != "RegionProposal" or source.attrs["post_nms_topn"] < 1:
        help = "give atc's bottoms (rois, offsets, scores, im_info) and `fsrdetectionoutput_param`"
        raise LayerError("the last of three bottoms is not a Python proposal layer's top", field="bottom", help=help)
    op.note("written for atc's forerunner; the outputs have atc's layout, which may differ from that program's")
    rows = math.ceil(source.attrs["post_nms_topn"] / REGION_BLOCK) * REGION_BLOCK
    (rois, count), (offsets, _), (scores, _) = (op.add_many("FixedRows", x, rows=rows) for x in (rois, offsets, scores))
    count, boxes = op.add_many(
        "FSRDetectionOutput",
        rois.T[None],
        offsets,
        scores,
        Value(op, source.operands[2]).reshape(1, -1),
        in_eight_columns(count.astype(int)),
        num_classes=positive(param, "num_classes"),
        score_threshold=_written(param, "confidence_threshold"),
        iou_threshold=_written(param, "nms_threshold"),
    )
    return op.add("AsInt32", count), boxes
