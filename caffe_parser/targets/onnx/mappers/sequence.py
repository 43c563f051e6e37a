"""Recurrent layers."""

from caffe_parser.graph import INT, Node, Tensor
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


def _is_plain(node: Node) -> bool:
    """ONNX's LSTM has no static input, and cannot reset midway. With no state, a reset at the start changes nothing."""
    cont, weights = node.inputs["cont"], (node.inputs[port] for port in ("w_x", "bias", "w_h"))
    if node.inputs["x_static"] or not all(x and x.constant for x in weights):
        return False
    first = 0 if node.attrs["expose_hidden"] else 1
    return cont is None or bool(cont.constant and (cont.constant.numpy()[first:] == 1).all())


def _in_onnx_order(g: OnnxBuilder, blob: OnnxValue, *more: Tensor) -> OnnxValue:
    """Caffe's gates i, f, o, g as ONNX's i, o, f, c, for one direction."""
    assert blob.constant
    quarter = blob.constant.size // 4
    parts = [blob.constant.part(index * quarter, quarter) for index in (0, 2, 1, 3)]
    return g.reshape(g.const(Tensor.joined([*parts, *more]), name=blob.name), [1, -1, *blob.constant.shape[1:]])


@maps("LSTM", when=_is_plain)
def lstm(
    g: OnnxBuilder,
    x: OnnxValue,
    cont: OnnxValue | None,
    w_x: OnnxValue,
    bias: OnnxValue,
    w_h: OnnxValue,
    x_static: OnnxValue | None,
    h_0: OnnxValue | None,
    c_0: OnnxValue | None,
    w_x_static: OnnxValue | None,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[OnnxValue]:
    no_second_bias = Tensor.full((4 * num_output,), 0).astype(x.dtype)
    weights = [_in_onnx_order(g, w_x), _in_onnx_order(g, w_h), _in_onnx_order(g, bias, no_second_bias)]
    inputs = [x if x.rank == 3 else g.reshape(x, [0, 0, -1]), *weights, None, h_0, c_0]
    y, *finals = g.nodes("LSTM", inputs, [x.dtype] * 3, hidden_size=num_output)  # with fewer outputs, MNN crashes
    return [g.squeeze(y, 1), *finals][: len(g.output_shapes)]


@maps("ReverseTime", since=10)
def reverse_time(g: OnnxBuilder, x: OnnxValue, lengths: OnnxValue, *, copy_remaining: bool) -> OnnxValue:
    counts = g.cast(g.reshape(lengths, [-1]), INT)
    y = g.node("ReverseSequence", x, counts, batch_axis=1, time_axis=0)
    if copy_remaining:
        return y
    within = g.cast(g.unsqueeze(g.arange(g.size(x, 0)), 1) < counts, x.dtype)
    return y * g.unsqueeze(within, *range(2, x.rank))
