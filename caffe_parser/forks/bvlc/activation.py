"""Activations, and Dropout."""

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import Blob, LayerError, Message, OpBuilder, Tops, filler_or, unsupported

_SAME_MEANING = {"AbsVal": "Abs", "BNLL": "BNLL", "Sigmoid": "Sigmoid", "TanH": "Tanh"}


@fork.parses(*_SAME_MEANING)
def without_parameters(layer: Message, op: OpBuilder) -> Tops:
    return op.add(_SAME_MEANING[layer.type], op.bottom)


@fork.parses("ReLU")
def relu(layer: Message, op: OpBuilder) -> Tops:
    return op.add("LeakyRelu", op.bottom, negative_slope=layer.relu_param.negative_slope)


@fork.parses("PReLU")
def prelu(layer: Message, op: OpBuilder) -> Tops:
    param = layer.prelu_param
    count = 1 if param.channel_shared else op.channels()
    return op.add("PRelu", op.bottom, *op.weights(Blob("slope", (count,), filler_or(param, "filler", 0.25))))


@fork.parses("ELU")
def elu(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Elu", op.bottom, alpha=layer.elu_param.alpha)


@fork.parses("Clip")
def clip(layer: Message, op: OpBuilder) -> Tops:
    param = layer.clip_param
    if not (param.HasField("min") and param.HasField("max")):
        raise LayerError("both `min` and `max` are needed", field="clip_param")
    return op.add("Clip", op.bottom, low=param.min, high=max(param.min, param.max))


@fork.parses("Swish")
def swish(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Swish", op.bottom, beta=layer.swish_param.beta)


@fork.parses("Threshold")
def threshold(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Threshold", op.bottom, threshold=layer.threshold_param.threshold)


@fork.parses("Dropout")
def dropout(layer: Message, op: OpBuilder) -> Tops:
    if layer.HasField("phase") and layer.phase == "TRAIN":
        raise stays_random("phase")
    return op.bottom


def stays_random(field: str) -> LayerError:
    message = f"`{field.rpartition('.')[2]}` keeps this Dropout random in TEST, so it has no one result"
    return unsupported(message, field, "remove that field to get the usual average")
