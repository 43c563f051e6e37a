"""An LSTM whose states are maps, and whose gates are convolutions."""

from typing import Any

import numpy as np

from caffe_parser.forks.bvlc.convolution import Window
from caffe_parser.forks.bvlc.sequence import recurrent_bottoms, with_final_states
from caffe_parser.forks.caffe_3d import SIDE_FIELDS
from caffe_parser.frontend import FILLER, IGNORED, Blob, Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.fields import positive, unsupported
from caffe_parser.graph.shape import mismatch, same_shape
from caffe_parser.ops.sequence import unrolled_steps

fork = Fork("convlstm", "ConvLSTM-for-Caffe", "agethen/ConvLSTM-for-Caffe", "ConvLSTM")

_PATH = "lstm_conv_param"
_CONVOLUTION = {
    "num_output": 0,
    "bias_term": True,
    "group": 1,
    "weight_filler": FILLER,
    "bias_filler": FILLER,
    "type": "all",
    "kernel_size": [int],
    "stride": [int],
    "pad": [int],
    "dilation": [int],
    **dict.fromkeys((*SIDE_FIELDS, "axis"), IGNORED),  # the layer does not pass them on
}
_PEEPHOLES = {"disable_hadamard": False, "axis_hadamard": 3, "num_axes_hadamard": 2}
_UNUSED = [Blob("unused", (1,))] * 2


def _convolution(params: list[Message], other: str) -> tuple[Message, Window]:
    """The fields for the input or for the state: the first, unless its `type` names the other."""
    if len(params) not in (1, 2) or (params[0].type == other and len(params) == 1):
        raise LayerError(f"`{_PATH}` is needed once, or once for the input and once for the state", field=_PATH)
    param = params[params[0].type == other]
    if not (window := Window.over(param, 2, reads_sides=False)).keeps_size:
        help = "give `kernel_size`, stride 1, and a `pad` of half the dilated kernel"
        raise LayerError("the convolutions must keep the map's size", field=_PATH, help=help)
    return param, window


def _filter(name: str, param: Message, window: Window, inputs: int, size: int) -> Blob:
    if inputs % positive(param, "group") or 4 * size % param.group or param.num_output != size:
        raise LayerError("`group` must divide the channels, and `num_output` be the same throughout", field=_PATH)
    return Blob(name, (4 * size, inputs // param.group, *window.kernel), param.weight_filler)


def _peepholes(param: Message, state: tuple[Any, ...]) -> tuple[list[Blob], tuple[int, ...]]:
    """Their blobs, and the shape in which they meet a state (N, C, H, W)."""
    first, last = param.axis_hadamard - 1, param.axis_hadamard - 1 + param.num_axes_hadamard
    if param.disable_hadamard:
        return [], ()
    if not 0 <= first <= last <= 4:
        raise mismatch("the peepholes' axes lie outside the state")
    shape = tuple(map(int, state[first:last]))
    return [Blob(f"peephole_{gate}", shape, 1.0) for gate in "ifo"], (*shape, *[1] * (4 - last))


@fork.parses(
    "ConvLSTM",
    bottoms=(2, 5),
    tops=(1, 3),
    in_place=False,
    fields={_PATH: [_CONVOLUTION], "lstm_debug_param": _PEEPHOLES, "recurrent_param": {"num_output": IGNORED}},
)
def conv_lstm(layer: Message, op: OpBuilder) -> Tops:
    """All three gates peep at the state before the step, which `cont` has not yet cleared."""
    (x, cont), params = op.bottoms[:2], layer.lstm_conv_param
    (on_x, x_window), (on_h, h_window) = _convolution(params, "hidden"), _convolution(params, "input")
    size, (_, batch, _, *extent) = positive(on_x, "num_output"), op.sizes(5)
    still, states = recurrent_bottoms(layer, op, (size, *x.edge.shape[3:]), "hc")
    if still is not None:
        raise unsupported("a static input is not supported", "bottom")
    same_shape(cont.edge.shape, x.edge.shape[:2], "`cont`")
    for state in filter(lambda state: state is not None, states):
        same_shape(state.edge.shape, (1, x.edge.shape[1], size, *x.edge.shape[3:]), "an initial state")

    bias = [Blob("bias", (4 * size,), on_h.bias_filler)] * on_h.bias_term
    peepholes, meeting = _peepholes(layer.lstm_debug_param, (batch, size, *extent))
    w_x, w_h = _filter("w_x", on_x, x_window, op.channels(2), size), _filter("w_h", on_h, h_window, size, size)
    w_x, _, _, *rest = op.weights(w_x, *_UNUSED, w_h, *bias, *peepholes, *_UNUSED)
    h_weights, peeps = rest[: 1 + len(bias)], [p.reshape(meeting) for p in rest[1 + len(bias) : -2]] or [0] * 3

    zeros = np.zeros_like(x, shape=(batch, size, *extent))
    (h, c), outputs = (zeros if state is None else state[0] for state in states), []
    for step in range(unrolled_steps(x)):
        keep = cont[step].reshape(-1, 1, 1, 1)
        gates = x_window.convolved(op, x[step], [w_x], on_x.group) + h_window.convolved(
            op, h * keep, h_weights, on_h.group
        )
        *gates, candidate = np.split(gates, 4, 1)
        i, f, o = (
            op.add("Sigmoid", gate + peep * c if peepholes else gate) for gate, peep in zip(gates, peeps, strict=True)
        )
        c = keep * f * c + i * np.tanh(candidate)
        outputs.append(h := o * np.tanh(c))
    finals: list[Any] = [] if states[0] is None else [h[None], c[None]]
    return with_final_states(op, [op.cast(np.stack(outputs), float), *finals], "hc")
