"""Activations, and Dropout."""

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import Blob, LayerError, Message, OpBuilder, Tops, filler_or
from caffe_parser.graph import OpDefinition, Shape, Trait

_SAME_MEANING = {"AbsVal": "Abs", "BNLL": "BNLL", "Sigmoid": "Sigmoid", "TanH": "Tanh"}


def _noise_shape(x: Shape) -> Shape:
    """Uniform from 0 to 1."""
    return x


# It has no kernel, so no pass folds it and `verify` says that there is nothing to compare with.
_NOISE = OpDefinition(
    "RandomUniform",
    _noise_shape,
    traits=Trait.ELEMENTWISE,
    mappers={7: lambda g, x: g.node("RandomUniformLike", x)},
)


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
    return sampled(layer, op, "phase") if layer.HasField("phase") and layer.phase == "TRAIN" else op.bottom


def sampled(layer: Message, op: OpBuilder, field: str) -> Tops:
    """A Dropout that `field` keeps on in TEST, as in Bayesian nets, whose callers average many runs."""
    if not op.setting("sampling", ""):
        doubt = f"`{field.rpartition('.')[2]}` keeps this Dropout random in TEST, so it has no one result"
        help = "choose --set Dropout.sampling=mean for its average, or =random for a new sample in each run"
        raise LayerError(doubt, field=field, code="ambiguous-dialect", help=help)
    sampling, ratio = op.choice("sampling", "", ("mean", "random")), layer.dropout_param.dropout_ratio
    if sampling == "mean":
        op.note("it gives its average, where Caffe draws a sample")
        return op.bottom
    if not 0 <= ratio < 1:
        raise LayerError("dropout_ratio must be at least 0, and below 1", field="dropout_param.dropout_ratio")
    op.note("it draws a new sample in each run, so the model cannot be verified; verify it with sampling=mean")
    return op.bottom * (op.add(_NOISE, op.bottom) > ratio) / (1 - ratio)
