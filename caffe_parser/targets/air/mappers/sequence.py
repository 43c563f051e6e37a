"""Recurrent ops. RNN is left to be unrolled, since GE finds its inputs now by name and now by position."""

from caffe_parser.graph import Edge, Tensor, TensorDesc
from caffe_parser.targets.air.mapping import AirBuilder, known, maps


@maps("LSTM")
def lstm(
    g: AirBuilder,
    x: Edge,
    cont: Edge | None,
    w_x: Edge,
    bias: Edge,
    w_h: Edge,
    x_static: Edge | None,
    h_0: Edge | None,
    c_0: Edge | None,
    w_x_static: Edge | None,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[Edge]:
    """Whatever its ports are called, GE reads Caffe's bottoms and then Caffe's blobs, by position."""
    if cont is None:
        steps, batch = known(x.shape[:2], "the number of steps and sequences")
        marks = Tensor.joined([Tensor.full((batch,), 0), Tensor.full((steps - 1, batch), 1)])
        cont = g.const(marks.reshaped((steps, batch)))
    bottoms = [g.flatten(x, 2), cont, x_static and g.flatten(x_static, 1), h_0, c_0]
    # GE rewrites these constants in place, so no other op may share them.
    blobs = [g.const(blob.constant) if blob.constant else blob for blob in filter(None, (w_x, bias, w_x_static, w_h))]
    state = TensorDesc((1, g.shape[1], num_output))
    outputs = g.op_with_outputs(
        "LSTM",
        [*filter(None, bottoms), *blobs],
        [TensorDesc(g.shape), state, state],
        num_output=num_output,
        expose_hidden=expose_hidden,
    )
    return outputs[: len(g.shapes)]
