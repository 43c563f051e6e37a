"""The two depthwise convolutions that MobileNets are written in."""

from caffe_parser.forks.bvlc.convolution import convolution
from caffe_parser.frontend import IGNORED, MANY, Fork, Message, OpBuilder, Tops

fork = Fork("depthwise", "yonghenglh6", "yonghenglh6/DepthwiseConvolution", "MobileNet")


@fork.parses("DepthwiseConvolution", bottoms=(1, MANY), tops=(1, MANY))
def depthwise_convolution(layer: Message, op: OpBuilder) -> Tops:
    """On the CPU it is Convolution. The GPU code needs no `group`, and then only the weights show it."""
    is_left_out = not layer.convolution_param.HasField("group") and op.stored and op.stored[0].dims[1:2] == (1,)
    return convolution(layer, op, groups=op.channels() if is_left_out else 0)


@fork.parses(
    "ConvolutionDepthwise",
    in_place=False,
    origin="caffe-mobilenet",
    fields={"convolution_param": {"group": IGNORED, "num_output": IGNORED}},
)
def convolution_depthwise(layer: Message, op: OpBuilder) -> Tops:
    return convolution(layer, op, outputs=op.channels(), groups=op.channels())
