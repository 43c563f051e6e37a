"""Stock Caffe's layers, where atc has another name for them or reads them otherwise."""

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.forks.bvlc.activation import dropout as stock_dropout
from caffe_parser.forks.bvlc.arithmetic import argmax as stock_argmax
from caffe_parser.forks.bvlc.pooling import pooling as stock_pooling
from caffe_parser.frontend import Message, OpBuilder, Tops, positive
from caffe_parser.graph.shape import at_least


@fork.parses("LeakyReLU", "RReLU", dialects={"ascend": "ReLU, whose `negative_slope` is 0 by default"})
def leaky_relu(layer: Message, op: OpBuilder) -> Tops:
    """Other forks have these names too, with other slopes by default."""
    op.dialect("ascend" if layer.relu_param.HasField("negative_slope") else None)
    return op.add("LeakyRelu", op.bottom, negative_slope=layer.relu_param.negative_slope)


@fork.parses("Elu")
def elu(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Elu", op.bottom, alpha=layer.elu_param.alpha)


@fork.parses("Pooling", tops=(1, 2), in_place=False, fields={"pooling_param": {"ceil_mode": True}}, is_rival=False)
def pooling(layer: Message, op: OpBuilder) -> Tops:
    if not layer.pooling_param.ceil_mode and layer.pooling_param.round_mode != "FLOOR":
        op.note("atc ignores `ceil_mode`, so the size rounds up; `round_mode: FLOOR` rounds it down")
    return stock_pooling(layer, op)


@fork.parses("Dropout", fields={"dropout_param": {"scale_train": True}}, is_rival=False)
def dropout(layer: Message, op: OpBuilder) -> Tops:
    if not layer.dropout_param.scale_train:
        op.note("atc ignores `scale_train`, so the values are not scaled")
    return stock_dropout(layer, op)


@fork.parses("ArgMax", tops=(1, 2), in_place=False, is_rival=False)
def argmax(layer: Message, op: OpBuilder) -> Tops:
    """Indices are int32. Without `axis` they are (N, top_k), and `out_max_val` adds the values as a second top."""
    param = layer.argmax_param
    if param.HasField("axis"):
        y = stock_argmax(layer, op)
        return y if param.out_max_val else op.add("AsInt32", y)
    items, top_k = op.bottom.reshape(at_least(op.bottom.shape, 1)[0], -1), positive(param, "top_k")
    kinds = (False, True)[: 1 + param.out_max_val]
    indices, *values = (op.add("ArgMax", items, axis=1, top_k=top_k, out_max_val=each) for each in kinds)
    return [op.add("AsInt32", indices), *values]
