"""Ops over (T, N, ...): T steps of N sequences."""

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.kernels.activation import sigmoid
from caffe_parser.kernels.indices import as_indices
from caffe_parser.kernels.registry import computes


def _driven(x: Array, w_x: Array, bias: Array, static: Array | None, w_static: Array | None) -> Array:
    """What the inputs add at each step, whatever the state."""
    drive: Array = (x.reshape(-1, w_x.shape[1]) @ w_x.T + bias).reshape(*x.shape[:2], len(w_x))
    if static is not None and w_static is not None:
        drive += static.reshape(len(static), -1) @ w_static.T
    return drive


def _initial(state: Array | None, x: Array, size: int) -> Array:
    return np.zeros((1, x.shape[1], size), np.float32) if state is None else state


@computes("LSTMUnit")
def lstm_unit(c_prev: Array, gates: Array, cont: Array) -> list[Array]:
    i, f, o, g = np.split(gates, 4, axis=-1)
    c = cont[..., None] * sigmoid(f) * c_prev + sigmoid(i) * np.tanh(g)
    return [c, sigmoid(o) * np.tanh(c)]


@computes("LSTM")
def lstm(
    x: Array,
    cont: Array | None,
    w_x: Array,
    bias: Array,
    w_h: Array,
    x_static: Array | None,
    h_0: Array | None,
    c_0: Array | None,
    w_x_static: Array | None,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[Array]:
    h, c, steps = _initial(h_0, x, num_output), _initial(c_0, x, num_output), []
    markers = np.ones(x.shape[:2], np.float32) if cont is None else cont
    for drive, carried in zip(_driven(x, w_x, bias, x_static, w_x_static), markers, strict=True):
        c, h = lstm_unit(c, drive + (carried[:, None] * h) @ w_h.T, carried)
        steps.append(h)
    return [np.concatenate(steps), *([h, c] if expose_hidden else [])]


@computes("RNN")
def rnn(
    x: Array,
    cont: Array,
    x_static: Array | None,
    h_0: Array | None,
    w_xh: Array,
    bias_h: Array,
    w_sh: Array | None,
    w_hh: Array,
    w_ho: Array,
    bias_o: Array,
    *,
    num_output: int,
    expose_hidden: bool,
) -> list[Array]:
    h, steps = _initial(h_0, x, num_output), []
    for drive, carried in zip(_driven(x, w_xh, bias_h, x_static, w_sh), cont, strict=True):
        h = np.tanh(drive + (carried[:, None] * h) @ w_hh.T)
        steps.append(h)
    return [np.tanh(np.concatenate(steps) @ w_ho.T + bias_o), *([h] if expose_hidden else [])]


@computes("ReverseTime")
def reverse_time(x: Array, lengths: Array, *, copy_remaining: bool) -> Array:
    y = x.copy() if copy_remaining else np.zeros_like(x)
    for item, length in enumerate(as_indices(lengths.ravel(), len(x) + 1, "a sequence's length")):
        y[:length, item] = x[:length, item][::-1]
    return y
