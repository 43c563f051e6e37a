"""Recurrent layers. ONNX's LSTM cannot reset midway and Ascend has no Loop, so those that may are unrolled."""

from collections.abc import Iterator, Sequence

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Tensor
from caffe_parser.graph.shape import fixed
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.mappers.dense import gemm
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import INT, OnnxValue, Operand


def _steps(
    g: OnnxBuilder,
    x: OnnxValue,
    cont: OnnxValue | None,
    w_x: OnnxValue,
    bias: OnnxValue,
    still: OnnxValue | None,
    w_still: OnnxValue | None,
) -> Iterator[tuple[OnnxValue, Operand]]:
    """For each step, the input's share of the sum, (N, width), and the multiplier of the state, (N, 1)."""
    count, width = fixed(x.shape[0], "the number of steps"), g.size(w_x, 0)
    if count > limits.UNROLLED_STEPS:
        message = f"{count} steps are past the limit of {limits.UNROLLED_STEPS} for unrolling"
        raise LayerError(message, code="too-large", help="run shorter pieces, and pass the state on with expose_hidden")
    shares = g.reshape(gemm(g, g.node("Flatten", x, axis=2), w_x, bias), [count, -1, width])
    if still and w_still:
        shares = shares + gemm(g, g.node("Flatten", still), w_still, None)
    keeps = g.unsqueeze(cont, 2) if cont else None
    for step in map(g.ints, range(count)):
        yield g.gather(shares, step), g.gather(keeps, step) if keeps else 1


def _stacked(g: OnnxBuilder, steps: Sequence[OnnxValue], size: int) -> OnnxValue:
    return g.reshape(g.concat(steps, 0), [len(steps), -1, size])


def _cell(
    g: OnnxBuilder, gates: OnnxValue, axis: int, size: int, c: OnnxValue | None, keep: Operand
) -> tuple[OnnxValue, OnnxValue]:
    i, f, o, candidate = g.split(gates, axis, [size] * 4)
    fresh = g.node("Sigmoid", i) * g.node("Tanh", candidate)
    c = g.node("Sigmoid", f) * keep * c + fresh if c else fresh
    return c, g.node("Sigmoid", o) * g.node("Tanh", c)


def _never_resets(cont: OnnxValue | None, has_state: bool) -> bool:
    """Without an initial state, what `cont` does to the first step does not matter."""
    return cont is None or (
        cont.constant is not None and bool((cont.constant.numpy()[int(not has_state) :] == 1).all())
    )


def _in_onnx_order(g: OnnxBuilder, blob: OnnxValue, *more: Tensor) -> OnnxValue:
    """Caffe's gates i, f, o, g as ONNX's i, o, f, c, for one direction."""
    assert blob.constant
    quarter = blob.constant.size // 4
    parts = [blob.constant.part(index * quarter, quarter) for index in (0, 2, 1, 3)]
    return g.reshape(g.const(Tensor.joined([*parts, *more]), name=blob.name), [1, -1, *blob.constant.shape[1:]])


@maps("LSTM", precision="half")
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
    if x_static is None and _never_resets(cont, expose_hidden):
        no_second_bias = Tensor.full((4 * num_output,), 0).astype(x.dtype)
        weights = [_in_onnx_order(g, w_x), _in_onnx_order(g, w_h), _in_onnx_order(g, bias, no_second_bias)]
        inputs = [x if x.rank == 3 else g.reshape(x, [0, 0, -1]), *weights, None, h_0, c_0]
        y, *finals = g.nodes("LSTM", inputs, [x.dtype] * len(g.output_shapes), hidden_size=num_output)
        return [g.reshape(y, [0, -1, num_output]), *finals]
    h, c = (g.reshape(state, [-1, num_output]) if state else None for state in (h_0, c_0))
    outputs = []
    for share, keep in _steps(g, x, cont, w_x, bias, x_static, w_x_static):
        c, h = _cell(g, gemm(g, h * keep, w_h, share) if h else share, 1, num_output, c, keep)
        outputs.append(h)
    finals = [g.unsqueeze(state, 0) for state in (h, c) if state and expose_hidden]
    return [_stacked(g, outputs, num_output), *finals]


@maps("RNN", precision="half")
def rnn(
    g: OnnxBuilder,
    x: OnnxValue,
    cont: OnnxValue,
    x_static: OnnxValue | None,
    h_0: OnnxValue | None,
    w_xh: OnnxValue,
    bias_h: OnnxValue,
    w_sh: OnnxValue | None,
    w_hh: OnnxValue,
    w_ho: OnnxValue,
    bias_o: OnnxValue,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[OnnxValue]:
    h = g.reshape(h_0, [-1, num_output]) if h_0 else None
    states = []
    for share, keep in _steps(g, x, cont, w_xh, bias_h, x_static, w_sh):
        h = g.node("Tanh", gemm(g, h * keep, w_hh, share) if h else share)
        states.append(h)
    o = g.reshape(g.node("Tanh", gemm(g, g.concat(states, 0), w_ho, bias_o)), [len(states), -1, num_output])
    return [o, g.unsqueeze(states[-1], 0)] if expose_hidden else [o]


@maps("LSTMUnit", precision="follow")
def lstm_unit(g: OnnxBuilder, c_prev: OnnxValue, gates: OnnxValue, cont: OnnxValue) -> Sequence[OnnxValue]:
    return _cell(g, gates, 2, fixed(c_prev.shape[2], "the state's size"), c_prev, g.unsqueeze(cont, 2))


@maps("ReverseTime", since=10, precision="follow", indices=["lengths"])
def reverse_time(g: OnnxBuilder, x: OnnxValue, lengths: OnnxValue, *, copy_remaining: bool) -> OnnxValue:
    counts = g.cast(g.reshape(lengths, [-1]), INT)
    y = g.node("ReverseSequence", x, counts, batch_axis=1, time_axis=0)
    if copy_remaining:
        return y
    within = g.cast(g.unsqueeze(g.arange(g.size(x, 0)), 1) < counts, x.dtype)
    return y * g.unsqueeze(within, *range(2, x.rank))
