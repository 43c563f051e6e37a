"""Matrix products."""

from caffe_parser.graph import Tensor
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


def _flattened(g: OnnxBuilder, x: OnnxValue, axis: int) -> OnnxValue:
    """A runtime looks for DequantizeLinear right before the product, and atc for AscendQuant."""
    if x.producer and x.producer.op_type == "AscendQuant":
        rows = g.node("Flatten", *x.producer.operands, axis=axis)
        return g.nodes("AscendQuant", [rows], [x.dtype], **x.producer.attributes)[0]
    if not x.producer or x.producer.op_type != "DequantizeLinear":
        return g.node("Flatten", x, axis=axis)
    whole, *grid = x.producer.operands
    return g.nodes("DequantizeLinear", [g.node("Flatten", whole, axis=axis), *grid], [x.dtype])[0]


@maps("FullyConnection")
def fully_connection(
    g: OnnxBuilder, x: OnnxValue, w: OnnxValue, b: OnnxValue | None, *, num_output: int, transpose: bool, axis: int
) -> OnnxValue:
    if b is None and g.opset < 11:
        b = g.const(Tensor.full((num_output,), 0).astype(x.dtype))
    rows = x if (axis, x.rank) == (1, 2) else _flattened(g, x, axis)
    y = g.node("Gemm", rows, w, b, transB=int(not transpose))  # the matrix stays as it is stored
    return y if axis == 1 else g.reshape(y, [*g.sizes(x)[:axis], num_output])
