"""LiteFlowNet, which adds these to FlowNet2's fork."""

import numpy as np

from caffe_parser.forks.flownet import positions
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, named, unsupported
from caffe_parser.ops.of_forks.resampling import SAMPLE, steps

fork = Fork("liteflownet", "LiteFlowNet", "twhui/LiteFlowNet", "LiteFlowNet, LiteFlowNet2")


@fork.parses("Warp", bottoms=2, in_place=False, dialects={"liteflownet": "a second bottom that holds positions"})
def warp(layer: Message, op: OpBuilder) -> Tops:
    return op.add(SAMPLE, op.bottom, *positions(op))


@fork.parses("Grid", in_place=False, proves=True)
def grid(layer: Message, op: OpBuilder) -> Tops:
    """Each pixel's column, and then its row."""
    batch, _, height, width = op.sizes(4)
    planes = (op.cast(places, float) for places in (steps(width), steps(height)[:, None]))
    return np.concatenate([np.broadcast_to(plane, (batch, 1, height, width)) for plane in planes], 1)


@fork.parses("NegSquare", fields={"negsquare_param": {}})
def neg_square(layer: Message, op: OpBuilder) -> Tops:
    return -(op.bottom * op.bottom)


@fork.parses("ExpMax", fields={"expmax_param": {"base": -1.0, "scale": 1.0, "shift": 0.0}})
def exp_max(layer: Message, op: OpBuilder) -> Tops:
    param, x = layer.expmax_param, op.bottom
    if isinstance(batch := op.sizes(4)[0], int) and batch > 1:
        message = "the layer finds the maxima of the first item alone"
        raise unsupported(message, help="give a batch of 1 in --input-shape")
    if param.base <= 0 and param.base != -1:
        raise LayerError("the base must be positive, or -1 for e", field="expmax_param.base")
    return op.add("Exp", x - x.max(1, keepdims=True), **named(param, "base", "scale", "shift"))
