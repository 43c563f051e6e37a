"""Matrix products."""

from caffe_parser.graph import Tensor
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


@maps("FullyConnection")
def fully_connection(
    g: OnnxBuilder, x: OnnxValue, w: OnnxValue, b: OnnxValue | None, *, num_output: int, transpose: bool, axis: int
) -> OnnxValue:
    if b is None and g.opset < 11:
        b = g.const(Tensor.full((num_output,), 0).astype(x.dtype))
    rows = x if (axis, x.rank) == (1, 2) else g.node("Flatten", x, axis=axis)
    y = g.node("Gemm", rows, w, b, transB=int(not transpose))  # the matrix stays as it is stored
    return y if axis == 1 else g.reshape(y, [*g.sizes(x)[:axis], num_output])
