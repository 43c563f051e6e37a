"""Recurrent ops. RNN is left to be unrolled, since GE finds its inputs now by name and now by position."""

import numpy as np

from caffe_parser.graph import BOOL, Edge, Tensor, TensorDesc
from caffe_parser.targets.air.mappers.indices import whole
from caffe_parser.targets.air.mapping import INT32, AirBuilder, known, maps_any_rank


@maps_any_rank("LSTM")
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


@maps_any_rank("ReverseTime")
def reverse_time(g: AirBuilder, x: Edge, lengths: Edge, *, copy_remaining: bool) -> Edge:
    (steps,) = known(x.shape[:1], "the number of steps")
    counts = g.reshape(whole(g, lengths, steps + 1), x.shape[1:2])
    y = g.op("ReverseSequence", x, counts, seq_dim=0, batch_dim=1)
    if copy_remaining:
        return y
    is_within = g.op("Greater", counts, g.const(np.arange(steps)[:, None], INT32), out=x.shape[:2], out_type=BOOL)
    return g.op("Mul", y, g.with_rank(g.cast(is_within, x.dtype), x.rank))
