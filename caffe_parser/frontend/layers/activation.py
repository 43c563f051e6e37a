"""Activations, and Dropout."""

import numpy as np

from caffe_parser._generated.caffe_pb2 import TRAIN, LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import filler_or
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import parses
from caffe_parser.graph import Edge

_SAME_MEANING = {
    "AbsVal": "Abs",
    "BNLL": "BNLL",
    "Sigmoid": "Sigmoid",
    "TanH": "Tanh",
    "Mish": "Mish",
    "HardSwish": "HardSwish",
}


@parses("AbsVal", "BNLL", "Sigmoid", "TanH")
@parses("Mish", origin="darknet2caffe")
@parses("HardSwish", origin="inisis")
def parse_without_parameters(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add(_SAME_MEANING[layer.type], op.bottom)


@parses("ReLU")
def parse_relu(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("LeakyRelu", op.bottom, negative_slope=layer.relu_param.negative_slope)


@parses("ReLU6", origin="MobileNet-SSD, inisis")
def parse_relu6(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.relu6_param
    if layer.relu_param.negative_slope:
        raise LayerError("forks differ on whether ReLU6 reads relu_param", field="relu_param", help="use relu6_param")
    if not param.negative_slope:
        return op.add("Clip", op.bottom, low=min(0.0, param.threshold), high=param.threshold)
    leaky = op.add("LeakyRelu", op.bottom, negative_slope=param.negative_slope)
    return op.add("Clip", leaky, low=float(np.finfo(np.float32).min), high=param.threshold)


@parses("PReLU")
def parse_prelu(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.prelu_param
    count = 1 if param.channel_shared else op.channels()
    return op.add("PRelu", op.bottom, *op.weights(Blob("slope", (count,), filler_or(param, "filler", 0.25))))


@parses("ELU")
def parse_elu(layer: LayerParameter, op: OpBuilder) -> Edge:
    y = op.add("Elu", op.bottom, alpha=layer.elu_param.alpha)
    gain = getattr(layer.elu_param, "lambda")  # NVCaffe's
    return y if gain == 1 else op.add("Power", y, scale=gain)


@parses("Clip")
def parse_clip(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.clip_param
    if not (param.HasField("min") and param.HasField("max")):
        raise LayerError("both `min` and `max` are needed", field="clip_param")
    return op.add("Clip", op.bottom, low=param.min, high=max(param.min, param.max))


@parses("HardSigmoid", origin="inisis")
def parse_hard_sigmoid(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("HardSigmoid", op.bottom, alpha=layer.hardsigmoid_param.alpha, beta=layer.hardsigmoid_param.beta)


@parses("Swish")
def parse_swish(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("Swish", op.bottom, beta=layer.swish_param.beta)


@parses("Threshold")
def parse_threshold(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("Threshold", op.bottom, threshold=layer.threshold_param.threshold)


@parses("Dropout")
def parse_dropout(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.dropout_param
    if param.sample_weights_test or (layer.HasField("phase") and layer.phase == TRAIN):
        field = "dropout_param.sample_weights_test" if param.sample_weights_test else "phase"
        message = f"`{field.rpartition('.')[2]}` keeps this Dropout random in TEST, so it has no one result"
        raise LayerError(message, field=field, code="unsupported", help="remove that field to get the usual average")
    if param.scale_train:
        return op.add("Dropout", op.bottom)
    return op.add("Power", op.bottom, scale=1 - param.dropout_ratio)  # Fast R-CNN scales in TEST instead
