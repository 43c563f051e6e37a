"""Recurrent layers, and those that serve them."""

from collections.abc import Sequence

import numpy as np

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import positive
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import Tops, parses
from caffe_parser.graph import Edge
from caffe_parser.graph.shape import at_least, fixed, mismatch, product


def _item_size(x: Edge, first_axis: int) -> int:
    return fixed(product(at_least(x.shape, first_axis)[first_axis:]), "the size of a step's input")


def _recurrent_bottoms(layer: LayerParameter, op: OpBuilder, states: int) -> tuple[Edge | None, Sequence[Edge | None]]:
    """The static input, if any, and the initial states. They follow x and cont."""
    exposed = states if layer.recurrent_param.expose_hidden else 0
    rest = op.bottoms[2:]
    if len(rest) - exposed not in (0, 1) or len(layer.top) != 1 + exposed:
        message = f"the layer takes {2 + exposed} bottoms, or one more with a static input, and {1 + exposed} tops"
        raise LayerError(message, field="bottom", help="check expose_hidden")
    if not exposed and op.bottoms[1].producer.type != "Copy":
        op.note("each run starts from a zero state; Caffe carries it over where cont begins with 1")
    return (rest[0] if len(rest) > exposed else None), rest[-exposed:] if exposed else [None] * states


@parses("LSTM", bottoms=(2, 5), tops=(1, 3), in_place=False)
def parse_lstm(layer: LayerParameter, op: OpBuilder) -> Tops:
    param = layer.recurrent_param
    size = positive(param, "recurrent_param.num_output")
    (x, cont), (still, states) = op.bottoms[:2], _recurrent_bottoms(layer, op, 2)
    w_x, bias, *w_static, w_h = op.weights(
        Blob("w_x", (4 * size, _item_size(x, 2)), param.weight_filler),
        Blob("bias", (4 * size,), param.bias_filler),
        *([Blob("w_x_static", (4 * size, _item_size(still, 1)), param.weight_filler)] if still else []),
        Blob("w_h", (4 * size, size), param.weight_filler),
    )
    return op.add_many(
        "LSTM",
        x,
        cont,
        w_x,
        bias,
        w_h,
        still,
        *states,
        *w_static,
        num_output=size,
        expose_hidden=param.expose_hidden,
    )


@parses("RNN", bottoms=(2, 4), tops=(1, 2), in_place=False)
def parse_rnn(layer: LayerParameter, op: OpBuilder) -> Tops:
    param = layer.recurrent_param
    size = positive(param, "recurrent_param.num_output")
    (x, cont), (still, states) = op.bottoms[:2], _recurrent_bottoms(layer, op, 1)
    w_xh, bias_h, *w_static, w_hh, w_ho, bias_o = op.weights(
        Blob("w_xh", (size, _item_size(x, 2)), param.weight_filler),
        Blob("bias_h", (size,), param.bias_filler),
        *([Blob("w_sh", (size, _item_size(still, 1)), param.weight_filler)] if still else []),
        Blob("w_hh", (size, size), param.weight_filler),
        Blob("w_ho", (size, size), param.weight_filler),
        Blob("bias_o", (size,), param.bias_filler),
    )
    weights = (w_xh, bias_h, w_static[0] if still else None, w_hh, w_ho, bias_o)
    return op.add_many("RNN", x, cont, still, *states, *weights, num_output=size, expose_hidden=param.expose_hidden)


@parses("LSTMUnit", bottoms=3, tops=2, in_place=False)
def parse_lstm_unit(layer: LayerParameter, op: OpBuilder) -> Tops:
    return op.add_many("LSTMUnit", *op.bottoms)


@parses("Lstm", bottoms=(1, 2), in_place=False, origin="caffe_ocr")
def parse_junhyuk_lstm(layer: LayerParameter, op: OpBuilder) -> Edge:
    """Not stock Caffe's LSTM: its blobs come in another order. For a batch, this follows the GPU code."""
    param, x, cont = layer.lstm_param, op.bottom, None
    size = positive(param, "lstm_param.num_output")
    if x.rank < 3 or product(x.shape[3:]) != 1:
        raise mismatch("the input is not (steps, batch, values); other forks' Lstm read other layouts")
    if len(op.bottoms) == 2:
        cont = op.reshape(op.bottoms[1], [-1, 1])  # one marker for each step
        op.note("each run starts from a zero state; Caffe carries it over where the markers begin with 1")
    w_x, w_h, bias = op.weights(
        Blob("w_x", (4 * size, _item_size(x, 2)), param.weight_filler),
        Blob("w_h", (4 * size, size), param.weight_filler),
        Blob("bias", (4 * size,), param.bias_filler),
    )
    return op.add("LSTM", x, cont, w_x, bias, w_h, num_output=size)


@parses("ContinuationIndicator", bottoms=(0, 1), origin="crnn.caffe")
def parse_continuation_indicator(layer: LayerParameter, op: OpBuilder) -> Edge:
    steps, batch = (
        positive(layer.continuation_indicator_param, f"continuation_indicator_param.{name}")
        for name in ("time_step", "batch_size")
    )
    if steps * batch > limits.FOLDED_ELEMENTS:
        raise LayerError("time_step by batch_size is past the limit for a constant", code="too-large")
    return op.const("cont", np.broadcast_to(np.arange(steps)[:, None] > 0, (steps, batch)))


@parses("ReverseTime", bottoms=2, in_place=False, origin="caffe_ocr")
def parse_reverse_time(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("ReverseTime", *op.bottoms, copy_remaining=layer.reverse_time_param.copy_remaining)
