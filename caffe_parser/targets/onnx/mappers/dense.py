"""Matrix products and look-ups."""

from caffe_parser.graph import Tensor
from caffe_parser.graph.shape import fixed
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import INT, OnnxValue


def gemm(g: OnnxBuilder, rows: OnnxValue, w: OnnxValue, bias: OnnxValue | None, transposed: bool = False) -> OnnxValue:
    """`rows` times Caffe's (outputs, inputs) matrix, which stays as it is stored."""
    if bias is None and g.opset < 11:
        bias = g.const(Tensor.full((fixed(w.shape[transposed], "the outputs"),), 0), rows.dtype)
    return g.node("Gemm", rows, w, bias, transB=int(not transposed))


@maps("FullyConnection", precision="half")
def fully_connection(
    g: OnnxBuilder,
    x: OnnxValue,
    w: OnnxValue,
    b: OnnxValue | None,
    *,
    num_output: int,
    transpose: bool,
    axis: int,
) -> OnnxValue:
    y = gemm(g, x if (axis, x.rank) == (1, 2) else g.node("Flatten", x, axis=axis), w, b, transpose)
    return y if axis == 1 else g.reshape(y, [*g.sizes(x)[:axis], num_output])


@maps("Embed", precision="half", indices=["x"])
def embed(g: OnnxBuilder, x: OnnxValue, table: OnnxValue, bias: OnnxValue | None) -> OnnxValue:
    rows = g.gather(table, g.cast(x, INT))
    return rows + bias if bias else rows
