"""yjxiong's fork, for Temporal Segment Networks. Its BN changed from happynear's to PSPNet's in April 2016."""

from caffe_parser.forks.bvlc.convolution import convolution
from caffe_parser.frontend import MANY, Fork, Message, OpBuilder, Tops

fork = Fork("tsn", "yjxiong", "yjxiong/caffe", "TSN")


@fork.parses("Normalize", blobs=[0], dialects={"tsn": "yjxiong's plain L2 norm over each whole item"})
def normalize(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Normalize", op.bottom, [1.0], eps=0.0)


fork.parses(
    "Convolution",
    "Deconvolution",
    bottoms=(1, MANY),
    tops=(1, MANY),
    fields={"convolution_param": {"dilation_h": 0, "dilation_w": 0}},
)(convolution)
