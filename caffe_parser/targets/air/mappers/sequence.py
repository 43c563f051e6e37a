"""Recurrent ops."""

from caffe_parser import limits
from caffe_parser.graph import Edge, Tensor, TensorDesc
from caffe_parser.ops.arithmetic import PRODUCT, SUM
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.mappers.dense import fully_connection
from caffe_parser.targets.air.registry import known, maps, refusal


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


@maps("RNN")
def rnn(
    g: AirBuilder,
    x: Edge,
    cont: Edge,
    x_static: Edge | None,
    h_0: Edge | None,
    w_xh: Edge,
    bias_h: Edge,
    w_sh: Edge | None,
    w_hh: Edge,
    w_ho: Edge,
    bias_o: Edge,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[Edge]:
    """Unrolled, since GE finds the inputs of its own RNN now by name and now by position."""

    def dense(values: Edge, weight: Edge, bias: Edge | None = None) -> Edge:
        return fully_connection(g, values, weight, bias, num_output=num_output, axis=2)

    (steps,) = known(x.shape[:1], "the number of steps")
    if steps > limits.UNROLLED_STEPS:
        raise refusal(f"it has {steps} steps, and at most {limits.UNROLLED_STEPS} are unrolled")
    drive = dense(g.flatten(x, 2), w_xh, bias_h)
    if x_static and w_sh:
        drive = g.bias(drive, fully_connection(g, g.flatten(x_static, 1), w_sh, None, num_output=num_output), 1)
    h, states = h_0, []
    for total, keep in zip(g.split(drive, 0, (1,) * steps), g.split(cont, 0, (1,) * steps), strict=True):
        h = g.op("Tanh", g.eltwise(SUM, total, dense(g.scale(h, keep, 0), w_hh)) if h else total)
        states.append(h)
    o = g.op("Tanh", dense(g.concat(states, 0, g.shape), w_ho, bias_o))
    return [o, states[-1]][: len(g.shapes)]


@maps("LSTMUnit")
def lstm_unit(g: AirBuilder, c_prev: Edge, gates: Edge, cont: Edge) -> list[Edge]:
    *sigmoids, candidate = g.split(gates, 2, known(c_prev.shape[2:], "the state's size") * 4)
    admit, forget, show = (g.op("Sigmoid", gate) for gate in sigmoids)
    kept = g.eltwise(PRODUCT, g.scale(forget, cont, 0), c_prev)
    c = g.eltwise(SUM, kept, g.eltwise(PRODUCT, admit, g.op("Tanh", candidate)))
    return [c, g.eltwise(PRODUCT, show, g.op("Tanh", c))]
