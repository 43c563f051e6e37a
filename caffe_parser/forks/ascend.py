"""The dialect that Huawei's atc reads. Only --fork, or a field of its own, chooses it."""

from caffe_parser.forks.faster_rcnn import RATIOS, SCALES
from caffe_parser.forks.pvanet import ANCHOR_FIELDS, proposals
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, pair, unsupported

fork = Fork("ascend", "Ascend", "Ascend/metadef")

_CUTS = {"pre_nms_topn": 3000, "post_nms_topn": 304}


@fork.parses(
    "Upsample",
    in_place=False,
    fields={"upsample_param": {"scale": 1.0, "stride": 2, "stride_h": 2, "stride_w": 2}},
    is_rival=lambda layer, op: not layer.upsample_param.HasField("scale"),
    proves=True,
    dialects={"ascend": "nearest neighbour, enlarged by `stride`, which is 2 by default, and multiplied by `scale`"},
)
def upsample(layer: Message, op: OpBuilder) -> Tops:
    param = layer.upsample_param
    height, width = pair(param, "stride", "stride")
    return op.add("Upsample", op.bottom, scale=param.scale, stride_h=height, stride_w=width)


@fork.parses(
    "Proposal",
    bottoms=3,
    tops=(1, 2),
    in_place=False,
    fields={"proposal_param": {**ANCHOR_FIELDS, **_CUTS, "iou_threshold": 0.7, "output_actual_rois_num": False}},
    is_rival=False,
    proves=True,
    dialects={"ascend": "PVANet's layer with Ascend's defaults: 3000 boxes before NMS, and 304 after"},
)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    param = layer.proposal_param
    if param.output_actual_rois_num:
        help = "remove it and its top: the regions are not padded here"
        raise unsupported("`output_actual_rois_num` is not supported", "proposal_param.output_actual_rois_num", help)
    return proposals(param, op, param.ratio or RATIOS, param.scale or SCALES, param.iou_threshold)
