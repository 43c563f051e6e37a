"""py-RFCN-priv, on which the models of soeaver/caffe-model were trained. Synopsys spells its two layers otherwise."""

from caffe_parser.frontend import IGNORED, Fork, Message, OpBuilder, Tops

fork = Fork("soeaver", "py-RFCN-priv", "soeaver/py-RFCN-priv", "PSPNet with SELU")

SELU_FIELDS = {"selu_param": {"lambda": 1.050700987, "alpha": 1.67326324}}
DROPOUT_FIELDS = {"selu_dropout_param": {"dropout_ratio": IGNORED, "alpha": IGNORED}}


@fork.parses("SeLu", fields=SELU_FIELDS)
def selu(layer: Message, op: OpBuilder) -> Tops:
    param = layer.selu_param
    return op.add("Power", op.add("Elu", op.bottom, alpha=param.alpha), scale=getattr(param, "lambda"))


@fork.parses("SeLuDropout", fields=DROPOUT_FIELDS)
def selu_dropout(layer: Message, op: OpBuilder) -> Tops:
    return op.bottom
