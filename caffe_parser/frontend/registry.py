"""The layer parsers, by Caffe type."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.graph import Edge
from caffe_parser.graph.registry import Registry

if TYPE_CHECKING:
    from caffe_parser.frontend.builder import OpBuilder
    from caffe_parser.frontend.fork import Fork

Tops = Edge | Sequence[Edge | None]
Parse = TypeVar("Parse", bound=Callable[[Any, "OpBuilder"], Tops])

MANY = limits.LAYER_BLOBS
STOCK = "BVLC"

PARSERS: Registry[Parser] = Registry()


@dataclass(frozen=True)
class Parser:
    type: str
    parse: Callable[[Any, OpBuilder], Tops]
    bottoms: range
    tops: range
    in_place: bool
    origin: str
    dialects: Mapping[str, str]
    experimental: bool = False
    fork: Fork | None = None  # the schema that it reads layers in, where that is not ours
    reads_text: bool = False  # it is given the Layer, and takes whatever fields are written there


def parses(
    *types: str,
    bottoms: int | tuple[int, int] = 1,
    tops: int | tuple[int, int] = 1,
    in_place: bool = True,
    origin: str = STOCK,
    dialects: Mapping[str, str] | None = None,
    experimental: bool = False,
) -> Callable[[Parse], Parse]:
    """Register `parse(layer, op)`, which adds a layer's ops through `op` and returns its tops.

    `bottoms` and `tops` are counts, or (least, most). `in_place=False` marks a layer that Caffe cannot run
    in place. `origin` names the fork that has it, and `dialects` the meanings that forks give it.
    `experimental` marks a parser that has not been held to Caffe's outputs.
    A Python layer's type is `Python:module.Class`.
    """
    if not types or not all(isinstance(name, str) for name in types):
        raise TypeError('@parses takes the layer\'s type, as in @parses("MyLayer")')

    def counts(count: int | tuple[int, int]) -> range:
        return range(count, count + 1) if isinstance(count, int) else range(count[0], count[1] + 1)

    def register(parse: Parse) -> Parse:
        for name in types:
            table = PARSERS.table_for(f"a parser for the layer type `{name}`", name in PARSERS.built_in)
            meanings = dict(dialects or {})
            table[name] = Parser(name, parse, counts(bottoms), counts(tops), in_place, origin, meanings, experimental)
        return parse

    return register


def type_of(layer: LayerParameter) -> str:
    """The name that the layer's parser is registered under."""
    python = layer.python_param
    return f"Python:{python.module}.{python.layer}" if layer.type == "Python" else layer.type


def parser_for(layer: LayerParameter) -> Parser | None:
    return PARSERS.get(type_of(layer)) or (PARSERS.built_in["Data"] if is_data(layer) else None)


def parsers() -> list[Parser]:
    return sorted(PARSERS.entries().values(), key=lambda parser: parser.type.casefold())


def is_known(layer: LayerParameter) -> bool:
    return PARSERS.get(type_of(layer)) is not None


def is_data(layer: LayerParameter) -> bool:
    """Whether the layer reads a data set. Forks have added many, and all name them so."""
    return not layer.bottom and layer.type.endswith("Data")


def is_training_only(layer_type: str) -> bool:
    """Whether the layer only scores a result against labels."""
    return PARSERS.get(layer_type) is None and bool(re.search("Loss(?![a-z])|(Accuracy|Evaluate)$", layer_type))
