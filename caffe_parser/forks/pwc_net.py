"""PWC-Net, which adds a warp to FlowNet2's fork."""

from caffe_parser.forks.flownet import flowed
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("pwc-net", "PWC-Net", "NVlabs/PWC-Net", "PWC-Net")


@fork.parses(
    "Warp",
    bottoms=2,
    in_place=False,
    dialects={"pwc-net": "a second bottom that holds each pixel's flow"},
    hint="LiteFlowNet's nets add a Grid to the flow first, and PWC-Net's warp by the flow itself",
)
def warp(layer: Message, op: OpBuilder) -> Tops:
    """As in the fork's GPU code. Its CPU code writes nothing."""
    return flowed(op, lambda position, size: ~(position > size - 1))[0]
