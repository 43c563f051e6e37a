"""CTPN, which finds text as rows of narrow boxes."""

import numpy as np

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import numbers, param_str
from caffe_parser.graph.shape import mismatch, same_shape
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.picture_info import PICTURE_INFO

fork = Fork("ctpn", "CTPN", "tianzhi0549/CTPN", "CTPN")

# The anchors' top and bottom edges. The halves of their heights are Python 2's, which rounds down.
_EDGES = np.trunc(7.5 + np.outer(np.array([11, 16, 23, 33, 48, 68, 97, 139, 198, 283]) // 2, [-1, 1])).astype(
    np.float32
)


@fork.parses("Python:layers.text_proposal_layer.ProposalLayer", bottoms=3, tops=2, in_place=False)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    """Every anchor's box and score. The net only moves the boxes up and down, and nothing is sorted or removed."""
    (stride,), (scores, deltas, info), count = numbers(param_str(layer), "feat_stride"), op.bottoms, len(_EDGES)
    height, width = op.sizes(4)[2:]
    for name, x in (("the scores' bottom", scores), ("the deltas' bottom", deltas)):
        same_shape(x.edge.shape, (1, 2 * count, *scores.edge.shape[2:]), name)
    if int(info.size) < 2:
        raise mismatch("im_info needs the picture's height and width")
    info = op.add(PICTURE_INFO, info, scores, feat_stride=stride)
    shift, growth = np.split(deltas.transpose(0, 2, 3, 1).reshape(height, width, count, 2), 2, 3)
    x, y = np.split(decoding.cells(height, width) * np.float32(stride), 2, 3)
    heights = _EDGES[:, 1:] - _EDGES[:, :1] + 1
    middle, reach = shift * heights + (y + _EDGES.mean(1, keepdims=True)), np.exp(growth) * (heights / 2)
    left = np.zeros_like(middle) + x
    boxes = np.concatenate([left, middle - reach, left + 15, middle + reach], 3).reshape(-1, 4)
    return decoding.within_picture(boxes, info.reshape(1, -1)), scores[:, count:].transpose(0, 2, 3, 1).reshape(-1, 1)
