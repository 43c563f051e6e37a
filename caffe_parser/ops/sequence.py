"""Ops over (T, N, ...): T steps of N sequences.

`cont` (T, N) multiplies the state that enters each step. Left open, it is 1 throughout. A composite here is
unrolled, since ONNX's LSTM cannot reset midway and Ascend has no loop.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Array, Dim, Shape, Trait, Value
from caffe_parser.graph.attributes import Count, Ints, require
from caffe_parser.graph.shape import at_least, fixed, linear, product, same, same_shape, with_rank
from caffe_parser.ops.built_in import call, composes, computes, defines
from caffe_parser.ops.indices import as_indices


def _shapes(x: Shape, cont: Shape | None, static: Shape | None, size: int, *states: Shape | None) -> list[Shape]:
    """The shapes of the output and of each final state."""
    steps, batch = at_least(x, 2)[:2] if cont is None else same_shape(cont, x[:2], "`cont`")
    if static is not None:
        same(at_least(static, 1, "the static input")[0], batch, "the static input's batch")
    for state in states:
        if state is not None:
            same_shape(state, (1, batch, size), "an initial state")
    finals: list[Shape] = [(1, batch, size) for state in states if state is not None]
    return [(steps, batch, size), *finals]


def _check_static(x: Shape | None, w: Shape | None, width: int) -> None:
    require(w == (None if x is None else (width, product(x[1:]))), "a static input and a weight for it together")


def _cost(y: tuple[int, ...], *matrices: tuple[int, ...]) -> int:
    return y[0] * y[1] * sum(map(math.prod, matrices))


def _markers(rng: Any, attrs: Any, shapes: Mapping[str, Ints], shape: Ints) -> Any:
    """Mostly 1. A sequence begins with 0, unless it is given a state to begin from."""
    markers = rng.random(shape) < 0.85
    markers[0] = "h_0" in shapes or "c_prev" in shapes
    return markers


def _dense(x: Array, w: Array, bias: Array | None = None, axis: int = 1) -> Any:
    return call("FullyConnection", x, w, bias, num_output=len(w), axis=axis)


def unrolled_steps(x: Any) -> int:
    """The number of steps, each of which is to get ops of its own."""
    count = fixed(x.shape[0], "the number of steps")
    if isinstance(x, Value) and count > limits.UNROLLED_STEPS:
        message = f"{count} steps are past the limit of {limits.UNROLLED_STEPS} for unrolling"
        raise LayerError(message, code="too-large", help="run shorter pieces, and pass the state on with expose_hidden")
    return count


def _steps(
    x: Array, cont: Array | None, w_x: Array, bias: Array, static: Array | None, w_static: Array | None
) -> Iterator[tuple[Any, Any]]:
    """For each step, what the inputs add whatever the state, (N, width), and the multiplier of the state, (N, 1)."""
    count, drives = unrolled_steps(x), _dense(x, w_x, bias, axis=2)
    if static is not None and w_static is not None:
        drives = drives + _dense(static, w_static)
    keeps = None if cont is None else cont[..., None]
    return ((drives[step], 1 if keeps is None else keeps[step]) for step in range(count))


def _cell(gates: Array, c: Array | None, keep: Any) -> list[Array]:
    """The new c and h. No state is the same as one of zeros."""
    i, f, o, candidate = np.split(gates, 4, axis=-1)
    fresh = call("Sigmoid", i) * np.tanh(candidate)
    c = fresh if c is None else call("Sigmoid", f) * keep * c + fresh
    return [c, call("Sigmoid", o) * np.tanh(c)]


def _stacked(states: list[Array]) -> Array:
    return np.concatenate(states).reshape(len(states), -1, states[0].shape[-1])


@defines(
    "LSTM",
    outputs=("h", "h_t", "c_t"),
    traits=Trait.HALF,
    samples={"cont": _markers},
    cost=lambda y, x, cont, w_x, b, w_h, *_: _cost(y, w_x, w_h),
)
def lstm_shape(
    x: Shape,
    cont: Shape | None,
    w_x: Shape,
    bias: Shape,
    w_h: Shape,
    x_static: Shape | None,
    h_0: Shape | None,
    c_0: Shape | None,
    w_x_static: Shape | None,
    *,
    num_output: Count,
    expose_hidden: bool = False,
) -> list[Shape]:
    """Gates are in Caffe's order: i, f, o, g."""
    require(w_h == (4 * num_output, num_output) and bias == w_h[:1] == w_x[:1], "weights for four gates of num_output")
    require(expose_hidden == (h_0 is not None) == (c_0 is not None), "initial states exactly where they are exposed")
    _check_static(x_static, w_x_static, 4 * num_output)
    same(product(x[2:]), w_x[1], "the size of a step's input")
    return _shapes(x, cont, x_static, num_output, h_0, c_0)


@composes("LSTM")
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
    (h, c), states = (None if state is None else state[0] for state in (h_0, c_0)), []
    for drive, keep in _steps(x, cont, w_x, bias, x_static, w_x_static):
        c, h = _cell(drive if h is None else drive + _dense(h * keep, w_h), c, keep)
        states.append(h)
    return [_stacked(states), *(state[None] for state in (h, c) if expose_hidden and state is not None)]


@defines(
    "RNN",
    outputs=("o", "h_t"),
    traits=Trait.HALF,
    samples={"cont": _markers},
    cost=lambda y, *inputs: _cost(y, inputs[4], inputs[7], inputs[8]),
)
def rnn_shape(
    x: Shape,
    cont: Shape,
    x_static: Shape | None,
    h_0: Shape | None,
    w_xh: Shape,
    bias_h: Shape,
    w_sh: Shape | None,
    w_hh: Shape,
    w_ho: Shape,
    bias_o: Shape,
    *,
    num_output: Count,
    expose_hidden: bool = False,
) -> list[Shape]:
    """The output is `tanh(w_ho h + bias_o)`, and the exposed state is h."""
    require(expose_hidden == (h_0 is not None), "initial states exactly where they are exposed")
    _check_static(x_static, w_sh, num_output)
    square, vectors = (num_output, num_output), {bias_h, bias_o, w_xh[:1]}
    require(w_hh == w_ho == square and vectors == {square[:1]} and len(w_xh) == 2, "weights for num_output")
    same(product(x[2:]), w_xh[1], "the size of a step's input")
    return _shapes(x, cont, x_static, num_output, h_0)


@composes("RNN")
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
    h, states = None if h_0 is None else h_0[0], []
    for drive, keep in _steps(x, cont, w_xh, bias_h, x_static, w_sh):
        h = np.tanh(drive if h is None else drive + _dense(h * keep, w_hh))
        states.append(h)
    return [np.tanh(_dense(_stacked(states), w_ho, bias_o, axis=2)), *[states[-1][None]] * expose_hidden]


@defines("LSTMUnit", outputs=("c", "h"), traits=Trait.FOLLOWS, samples={"cont": _markers})
def lstm_unit_shape(c_prev: Shape, gates: Shape, cont: Shape) -> list[Shape]:
    """One step of an LSTM, from its gates before their activations."""
    batch: Dim = same_shape(cont, (1, with_rank(c_prev, 3)[1]), "`cont`")[1]
    same(c_prev[0], 1, "the number of steps")
    same_shape(gates, (1, batch, linear(c_prev[2], 4)), "the gates' bottom")
    return [c_prev, c_prev]


@composes("LSTMUnit")
def lstm_unit(c_prev: Array, gates: Array, cont: Array) -> list[Array]:
    return _cell(gates, c_prev, cont[..., None])


def _lengths(rng: Any, attrs: Any, shapes: Mapping[str, Ints], shape: Ints) -> Array:
    steps, batch = shapes["x"][:2]
    return steps - np.arange(batch) % steps


@defines("ReverseTime", traits=Trait.FOLLOWS, indices=["lengths"], samples={"lengths": _lengths})
def reverse_time_shape(x: Shape, lengths: Shape, *, copy_remaining: bool = False) -> Shape:
    """Flip each sequence's first `lengths` steps. The rest is copied, or else 0."""
    same(product(lengths), at_least(x, 2)[1], "the number of lengths")
    return x


@computes("ReverseTime")
def reverse_time(x: Array, lengths: Array, *, copy_remaining: bool) -> Array:
    y = x.copy() if copy_remaining else np.zeros_like(x)
    for item, length in enumerate(as_indices(lengths.ravel(), len(x) + 1, "a sequence's length")):
        y[:length, item] = x[:length, item][::-1]
    return y
