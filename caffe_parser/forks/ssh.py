"""SSH, the single-stage face detector."""

import math
from typing import Any

from caffe_parser.forks.faster_rcnn import RATIOS, SCALES, anchors, configured, proposals
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import numbers, param_str

fork = Fork("ssh", "SSH", "mahyarnajibi/SSH", "SSH")


@fork.parses("Python:SSH.layers.proposal_layer.ProposalLayer", bottoms=3, tops=(1, 2), in_place=False)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    """The best boxes, with no NMS: the application merges those of its three layers first."""
    written: dict[str, Any] = {"base_size": 16, "ratios": RATIOS} | param_str(layer)
    (stride,), (base,) = numbers(written, "feat_stride"), numbers(written, "base_size")
    ratios, scales = numbers(written, "ratios", RATIOS), numbers(written, "scales", SCALES)
    are_whole = all(isinstance(ratio, int) for ratio in written["ratios"])  # then Python 2 divides in whole numbers
    first = anchors(base, ratios, scales, round, math.floor if are_whole else float)
    settings = configured(op, "SSH's proposals", {"n_dets": 1000, "min_size": 0.0})
    cuts = {"pre_nms_topn": settings["n_dets"], "post_nms_topn": 0, "nms_thresh": 1.0}
    return proposals(op, stride, first, settings | cuts)
