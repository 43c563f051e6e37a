"""mini-caffe, a small runtime. Its other layers are those of the forks that it took them from."""

import numpy as np

from caffe_parser.forks.pvanet import PROPOSAL_FIELDS
from caffe_parser.forks.pvanet import proposal as pvanet_proposal
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops
from caffe_parser.graph.shape import mismatch
from caffe_parser.ops.of_forks.picture_info import PICTURE_INFO

fork = Fork(
    "mini-caffe",
    "mini-caffe",
    "luoyetx/mini-caffe",
    "its R-FCN and SSD examples",
    shares={"BN": "happynear", "ConvolutionDepthwise": "depthwise", "Normalize": "ssd", "PSROIPooling": "r-fcn"},
)


@fork.parses(
    "Proposal",
    bottoms=3,
    tops=(1, 2),
    in_place=False,
    fields=PROPOSAL_FIELDS,
    is_unmarked=True,
    is_rival=False,
    dialects={"mini-caffe": "PVANet's layer, with one scale in im_info"},
)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    if int(op.bottoms[2].size) < 3:
        raise mismatch("im_info needs the picture's height, width and scale")
    op.sizes(4)
    info = op.add(PICTURE_INFO, op.bottoms[2], op.bottom, feat_stride=layer.proposal_param.feat_stride)
    op.bottoms[2] = np.take(info, [[0, 1, 2, 2]])
    return pvanet_proposal(layer, op)
