"""Recurrent layers."""

from collections.abc import Sequence
from typing import Any

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import Blob, LayerError, Message, OpBuilder, Tops, positive
from caffe_parser.graph import Shape, Trait, Value
from caffe_parser.graph.shape import at_least, fixed, product


def item_size(x: Value, first_axis: int) -> int:
    return fixed(product(at_least(x.shape, first_axis)[first_axis:]), "the size of a step's input")


def carried_states(op: OpBuilder, cont: Value, size: int | Shape, names: str) -> list[Value] | None:
    """New inputs for the states that Caffe carries from one call to the next, if the layer is to be streamed."""
    source, (steps, batch) = cont.edge, at_least(op.bottom.edge.shape, 2)[:2]
    while source.producer.has(Trait.KEEPS_ORDER):
        source = source.producer.operands[0]
    markers = source.constant
    may_carry = markers is None or not isinstance(batch, int) or markers.read(0, min(batch, markers.size)).any()
    state = op.choice("state", "exposed" if may_carry and steps == 1 else "zero", ("exposed", "zero"))
    if state == "exposed":
        starts, ends = (" and ".join(f"LAYER_{name}{end}" for name in names) for end in "0T")
        op.note(f"it carries its state from run to run: feed {starts} zeros at first, and then the last run's {ends}")
        shape = (1, batch or f"{op.name}_batch", *((size,) if isinstance(size, int) else size))
        return [op.add_input(f"{name}0", shape) for name in names]
    if may_carry:
        op.note("each run starts from a zero state; to carry it over as Caffe does, use --set LAYER.state=exposed")
    return None


def with_final_states(op: OpBuilder, results: list[Value], names: str) -> list[Value]:
    """The tops. Any results beyond them are the states of a layer that is streamed, and become outputs."""
    for name, state in zip(names, results[len(op.layer.top) :], strict=False):
        op.add_output(f"{name}T", state)
    return results


def recurrent_bottoms(
    layer: Message, op: OpBuilder, size: int | Shape, names: str
) -> tuple[Value | None, Sequence[Any]]:
    """The static input, if any, and the initial states. They follow x and cont."""
    exposed, rest = len(names) if layer.recurrent_param.expose_hidden else 0, op.bottoms[2:]
    if len(rest) - exposed not in (0, 1) or len(layer.top) != 1 + exposed:
        message = f"the layer takes {2 + exposed} bottoms, or one more with a static input, and {1 + exposed} tops"
        raise LayerError(message, field="bottom", help="check expose_hidden")
    states = rest[-exposed:] if exposed else carried_states(op, op.bottoms[1], size, names)
    return (rest[0] if len(rest) > exposed else None), states or [None] * len(names)


@fork.parses("LSTM", bottoms=(2, 5), tops=(1, 3), in_place=False)
def lstm(layer: Message, op: OpBuilder) -> Tops:
    param = layer.recurrent_param
    size = positive(param, "num_output")
    (x, cont), (still, states) = op.bottoms[:2], recurrent_bottoms(layer, op, size, "hc")
    w_x, bias, *w_static, w_h = op.weights(
        Blob("w_x", (4 * size, item_size(x, 2)), param.weight_filler),
        Blob("bias", (4 * size,), param.bias_filler),
        *([Blob("w_x_static", (4 * size, item_size(still, 1)), param.weight_filler)] if still is not None else []),
        Blob("w_h", (4 * size, size), param.weight_filler),
    )
    inputs, is_exposed = (x, cont, w_x, bias, w_h, still, *states, *w_static), states[0] is not None
    return with_final_states(op, op.add_many("LSTM", *inputs, num_output=size, expose_hidden=is_exposed), "hc")


@fork.parses("RNN", bottoms=(2, 4), tops=(1, 2), in_place=False)
def rnn(layer: Message, op: OpBuilder) -> Tops:
    param = layer.recurrent_param
    size = positive(param, "num_output")
    (x, cont), (still, states) = op.bottoms[:2], recurrent_bottoms(layer, op, size, "h")
    w_xh, bias_h, *w_static, w_hh, w_ho, bias_o = op.weights(
        Blob("w_xh", (size, item_size(x, 2)), param.weight_filler),
        Blob("bias_h", (size,), param.bias_filler),
        *([Blob("w_sh", (size, item_size(still, 1)), param.weight_filler)] if still is not None else []),
        Blob("w_hh", (size, size), param.weight_filler),
        Blob("w_ho", (size, size), param.weight_filler),
        Blob("bias_o", (size,), param.bias_filler),
    )
    inputs = (x, cont, still, *states, w_xh, bias_h, w_static[0] if w_static else None, w_hh, w_ho, bias_o)
    return with_final_states(op, op.add_many("RNN", *inputs, num_output=size, expose_hidden=states[0] is not None), "h")


@fork.parses("LSTMUnit", bottoms=3, tops=2, in_place=False)
def lstm_unit(layer: Message, op: OpBuilder) -> Tops:
    return op.add_many("LSTMUnit", *op.bottoms)
