"""Ops over (T, N, ...): T steps of N sequences.

`cont` (T, N) multiplies the state that enters each step. Left open, it is 1 throughout.
"""

import math

from caffe_parser.graph import Shape, defines
from caffe_parser.graph.shape import Dim, at_least, linear, product, same, same_shape, with_rank


def _steps(x: Shape, cont: Shape | None, static: Shape | None, size: int, *states: Shape | None) -> list[Shape]:
    """The shapes of the output and of each final state."""
    steps, batch = at_least(x, 2)[:2] if cont is None else same_shape(cont, x[:2], "`cont`")
    if static is not None:
        same(at_least(static, 1, "the static input")[0], batch, "the static input's batch")
    for state in states:
        if state is not None:
            same_shape(state, (1, batch, size), "an initial state")
    finals: list[Shape] = [(1, batch, size) for state in states if state is not None]
    return [(steps, batch, size), *finals]


def _cost(y: tuple[int, ...], *matrices: tuple[int, ...]) -> int:
    return y[0] * y[1] * sum(map(math.prod, matrices))


@defines("LSTM", outputs=("h", "h_t", "c_t"), cost=lambda y, x, cont, w_x, b, w_h, *_: _cost(y, w_x, w_h))
def lstm(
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
    num_output: int,
    expose_hidden: bool = False,
) -> list[Shape]:
    """Gates are in Caffe's order: i, f, o, g."""
    same(product(x[2:]), w_x[1], "the size of a step's input")
    return _steps(x, cont, x_static, num_output, h_0, c_0)


@defines("RNN", outputs=("o", "h_t"), cost=lambda y, *inputs: _cost(y, inputs[4], inputs[7], inputs[8]))
def rnn(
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
    num_output: int,
    expose_hidden: bool = False,
) -> list[Shape]:
    """The output is `tanh(w_ho h + bias_o)`, and the exposed state is h."""
    same(product(x[2:]), w_xh[1], "the size of a step's input")
    return _steps(x, cont, x_static, num_output, h_0)


@defines("LSTMUnit", outputs=("c", "h"))
def lstm_unit(c_prev: Shape, gates: Shape, cont: Shape) -> list[Shape]:
    """One step of an LSTM, from its gates before their activations."""
    batch: Dim = same_shape(cont, (1, with_rank(c_prev, 3)[1]), "`cont`")[1]
    same(c_prev[0], 1, "the number of steps")
    same_shape(gates, (1, batch, linear(c_prev[2], 4)), "the gates' bottom")
    return [c_prev, c_prev]


@defines("ReverseTime")
def reverse_time(x: Shape, lengths: Shape, *, copy_remaining: bool = False) -> Shape:
    """Flip each sequence's first `lengths` steps. The rest is copied, or else 0."""
    same(product(lengths), at_least(x, 2)[1], "the number of lengths")
    return x
