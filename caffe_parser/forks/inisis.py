"""inisis's fork, for nets that were exported from PyTorch."""

import numpy as np

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, named, positive
from caffe_parser.ops.of_forks.resampling import PIXEL_SHUFFLE

fork = Fork("inisis", "inisis", "inisis/caffe", "MobileNetV3")


@fork.parses("ReLU6", origin="MobileNet-SSD, inisis", fields={"relu6_param": {"negative_slope": 0.0, "threshold": 6.0}})
def relu6(layer: Message, op: OpBuilder) -> Tops:
    param = layer.relu6_param
    if layer.relu_param.negative_slope:
        raise LayerError(
            "forks differ on whether ReLU6 reads relu_param",
            field="relu_param",
            help="use relu6_param, or --fork xilinx",
        )
    if not param.negative_slope:
        return op.add("Clip", op.bottom, low=min(0.0, param.threshold), high=param.threshold)
    leaky = op.add("LeakyRelu", op.bottom, negative_slope=param.negative_slope)
    return op.add("Clip", leaky, low=float(np.finfo(np.float32).min), high=param.threshold)


@fork.parses("HardSwish")
def hard_swish(layer: Message, op: OpBuilder) -> Tops:
    return op.add("HardSwish", op.bottom)


@fork.parses("HardSigmoid", fields={"hardsigmoid_param": {"alpha": 0.2, "beta": 0.5}})
def hard_sigmoid(layer: Message, op: OpBuilder) -> Tops:
    return op.add("HardSigmoid", op.bottom, **named(layer.hardsigmoid_param, "alpha", "beta"))


@fork.parses("PixelShuffle", in_place=False, fields={"pixelshuffle_param": {"upscale_factor": 0}})
def pixel_shuffle(layer: Message, op: OpBuilder) -> Tops:
    return op.add(PIXEL_SHUFFLE, op.bottom, block=positive(layer.pixelshuffle_param, "upscale_factor"))
