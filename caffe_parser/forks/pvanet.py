"""PVANet's fork, with a proposal layer in C++."""

import math
from collections.abc import Sequence

from caffe_parser.forks.faster_rcnn import anchors
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive

fork = Fork("pvanet", "PVANet", "sanghoon/caffe", "PVANet")

ANCHOR_FIELDS = {"feat_stride": 16.0, "base_size": 16.0, "min_size": 16.0, "ratio": [float], "scale": [float]}
PROPOSAL_FIELDS = {"proposal_param": {**ANCHOR_FIELDS, "pre_nms_topn": 6000, "post_nms_topn": 300, "nms_thresh": 0.7}}


@fork.parses(
    "Proposal",
    bottoms=3,
    tops=(1, 2),
    in_place=False,
    fields=PROPOSAL_FIELDS,
    dialects={"pvanet": "PVANet's C++ layer"},
)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    param = layer.proposal_param
    return proposals(param, op, param.ratio, param.scale, param.nms_thresh)


def proposals(param: Message, op: OpBuilder, ratios: Sequence[float], scales: Sequence[float], overlap: float) -> Tops:
    rois, scores = op.add_many(
        "RegionProposal",
        *op.bottoms,
        anchors=anchors(param.base_size, ratios, scales, lambda size: math.floor(size + 0.5)),
        feat_stride=param.feat_stride,
        min_size=param.min_size,
        iou_threshold=overlap,
        keep_small=True,
        **{name: positive(param, name) for name in ("pre_nms_topn", "post_nms_topn")},
    )
    return [rois, op.reshape(scores, [], axis=1)] if len(op.layer.top) == 2 else rois
