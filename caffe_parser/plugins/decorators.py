"""The decorators with which users add layers and ops. Each only records what it was given."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from caffe_parser.frontend import Fork, Parser
from caffe_parser.graph import OpDefinition
from caffe_parser.graph.registry import Function
from caffe_parser.options import OPSETS


class Registration(NamedTuple):
    role: str  # "parser", "shape rule", "kernel" or "mapper"
    name: str  # of the layer type or the op
    function: Callable[..., Any]
    facts: dict[str, Any]


REGISTERED: list[Registration] = []  # what holds for the whole process
LOADING: dict[int, list[Registration]] = {}  # what the plugin that a thread is running has registered so far


def parses(*types: str, **facts: Any) -> Callable[[Function], Function]:
    """Register `parse(layer, op)`, which returns a value for each top. A Python layer's type is `Python:module.Class`.

    The keywords are `bottoms` and `tops` (a count, or the least and the most; 1 by default), `in_place`, `origin`,
    `experimental`, and `fields`, which declares the layer's own fields by their defaults, as in
    `fields={"my_param": {"gain": 1.0, "sizes": [int], "mode": ("SUM", "MAX")}}`.
    """
    parser = Parser(Fork("", ""), "", max, **facts)
    _ = parser.schema, parser.counts  # so a wrong keyword fails at the user's line
    return _recording("parser", types, facts)


def defines(*op_types: str, **facts: Any) -> Callable[[Function], Function]:
    """Define an op by its shape rule, which returns one shape, or a list of them for several outputs.

    Positional parameters are the inputs: `Shape | None` is optional and `*x` is any number. Keyword-only parameters
    are the attributes. The keyword `outputs` names the outputs, and `cost` counts multiply-adds.
    """
    OpDefinition("", **facts)
    return _recording("shape rule", op_types, facts)


def computes(*op_types: str) -> Callable[[Function], Function]:
    """Give your op its NumPy kernel, `kernel(*inputs, **attributes)`, which returns an array or a list of them."""
    return _recording("kernel", op_types, {})


def maps(*op_types: str, since: int = OPSETS[0]) -> Callable[[Function], Function]:
    """Give your op its ONNX form, `map(g, *inputs, **attributes)`, from the opset `since` until its next mapper."""
    if since > OPSETS[-1]:
        raise ValueError(f"opset {since} is past the last one, {OPSETS[-1]}")
    return _recording("mapper", op_types, {"since": since})


def _recording(role: str, names: tuple[str, ...], facts: dict[str, Any]) -> Callable[[Function], Function]:
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError("the decorator takes the layer's type or the op's, as in @parses(\"MyLayer\")")

    def register(function: Function) -> Function:
        LOADING.get(threading.get_ident(), REGISTERED).extend(
            Registration(role, name, function, facts) for name in names
        )
        return function

    return register
