"""The bounded ReLU of nets that remove haze."""

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops

fork = Fork("brelu", "mycaffe", "yanhuama/mycaffe", "FPCNet")


@fork.parses("BReLU", fields={"brelu_param": {"minval": 0.0, "maxval": 0.0}})
def brelu(layer: Message, op: OpBuilder) -> Tops:
    param = layer.brelu_param
    if not (param.HasField("minval") and param.HasField("maxval")):
        raise LayerError("both `minval` and `maxval` are needed", field="brelu_param")
    return op.add("Clip", op.bottom, low=min(param.minval, param.maxval), high=param.maxval)
