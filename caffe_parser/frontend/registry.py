"""The layer parsers, by Caffe type."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.graph import Value

if TYPE_CHECKING:
    from caffe_parser.frontend.builder import OpBuilder

Tops = Value | Sequence[Value | None]
Parse = TypeVar("Parse", bound=Callable[[Any, "OpBuilder"], Tops])

MANY = limits.LAYER_BLOBS
STOCK = "BVLC"

_PARSERS: dict[str, Parser] = {}


@dataclass(frozen=True)
class Parser:
    type: str
    parse: Callable[[Any, OpBuilder], Tops]
    bottoms: range
    tops: range
    in_place: bool
    origin: str
    dialects: Mapping[str, str]


def parses(
    *types: str,
    bottoms: int | tuple[int, int] = 1,
    tops: int | tuple[int, int] = 1,
    in_place: bool = True,
    origin: str = STOCK,
    dialects: Mapping[str, str] | None = None,
) -> Callable[[Parse], Parse]:
    """Register `parse(layer, op)`, which adds a layer's ops through `op` and returns its tops.

    `bottoms` and `tops` are counts, or (least, most). `in_place=False` marks a layer that Caffe cannot run
    in place. `origin` names the fork that has it, and `dialects` the meanings that forks give it.
    A Python layer's type is `Python:module.Class`.
    """

    def counts(count: int | tuple[int, int]) -> range:
        return range(count, count + 1) if isinstance(count, int) else range(count[0], count[1] + 1)

    def register(parse: Parse) -> Parse:
        for name in types:
            if name in _PARSERS:
                raise ValueError(f"the layer type `{name}` already has a parser")
            _PARSERS[name] = Parser(name, parse, counts(bottoms), counts(tops), in_place, origin, dialects or {})
        return parse

    return register


def type_of(layer: LayerParameter) -> str:
    """The name that the layer's parser is registered under."""
    python = layer.python_param
    return f"Python:{python.module}.{python.layer}" if layer.type == "Python" else layer.type


def parser_for(layer: LayerParameter) -> Parser | None:
    return _PARSERS.get(type_of(layer)) or (_PARSERS["Data"] if is_data(layer) else None)


def parsers() -> list[Parser]:
    return sorted(_PARSERS.values(), key=lambda parser: parser.type.casefold())


def is_known(layer: LayerParameter) -> bool:
    return type_of(layer) in _PARSERS


def is_data(layer: LayerParameter) -> bool:
    """Whether the layer reads a data set. Forks have added many, and all name them so."""
    return not layer.bottom and layer.type.endswith("Data")


def is_training_only(layer_type: str) -> bool:
    """Whether the layer only scores a result against labels."""
    return layer_type not in _PARSERS and bool(re.search("(Loss|Accuracy|Evaluate)$", layer_type))
