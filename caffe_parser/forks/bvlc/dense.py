"""InnerProduct and Embed."""

from collections.abc import Callable
from typing import Any

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import Blob, Message, OpBuilder, Tops, positive
from caffe_parser.graph.shape import axis_of, pinned, product


@fork.parses("InnerProduct", in_place=False)
def inner_product(layer: Message, op: OpBuilder, changed: Callable[[Any, int], Any] | None = None) -> Tops:
    """A fork may first change the weight, given the number of outputs."""
    param = layer.inner_product_param
    outputs = positive(param, "num_output")
    axis = axis_of(op.bottom.shape, param.axis)
    size = product(op.bottom.shape[axis:])
    if not isinstance(size, int):
        trained = op.stored[0].values.size // outputs if op.stored else None
        raise pinned(f"the number of values in an item of `{layer.bottom[0]}`", trained)
    shape = (size, outputs) if param.transpose else (outputs, size)
    blobs = [Blob("weight", shape, param.weight_filler), Blob("bias", (outputs,), param.bias_filler)]
    weight, *bias = op.weights(*blobs[: 1 + param.bias_term])
    weight = changed(weight, outputs) if changed else weight
    return op.add("FullyConnection", op.bottom, weight, *bias, num_output=outputs, transpose=param.transpose, axis=axis)


@fork.parses("Embed", in_place=False)
def embed(layer: Message, op: OpBuilder) -> Tops:
    param = layer.embed_param
    shape = (positive(param, "input_dim"), positive(param, "num_output"))
    blobs = [Blob("table", shape, param.weight_filler), Blob("bias", shape[1:], param.bias_filler)]
    return op.add("Embed", op.bottom, *op.weights(*blobs[: 1 + param.bias_term]))
