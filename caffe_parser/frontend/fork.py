"""A fork of Caffe: its layers' parsers, their fields, and what tells it from the others."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from caffe_parser import limits
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.prototxt import Layer, Message
from caffe_parser.frontend.prototxt.schema import LAYER, Schema
from caffe_parser.frontend.prototxt.source import Fault
from caffe_parser.frontend.weights import StoredBlob

Parse = TypeVar("Parse", bound=Callable[[Message, OpBuilder], Any])

Tops = Any  # what a parser returns: a value or an array, or a list with one for each top
MANY = limits.LAYER_BLOBS


@dataclass(eq=False, repr=False)
class Parser:
    """One fork's reading of one layer type. The fields after `parse` are the keywords of `Fork.parses`."""

    fork: Fork
    type: str
    parse: Callable[[Message, OpBuilder], Any]
    bottoms: int | tuple[int, int] = 1  # a count, or the least and the most
    tops: int | tuple[int, int] = 1
    in_place: bool = True  # whether Caffe can run it in place
    shares_memory: Callable[[Message], bool] | None = None  # whether its tops are its bottom's own memory
    origin: str = ""  # where it comes from, if the fork's title does not say
    experimental: bool = False  # it has not been held to its fork's outputs

    fields: Mapping[str, Any] = field(default_factory=dict)  # those that stock Caffe lacks; see `Schema.extended`
    base: Schema = field(default_factory=lambda: LAYER)  # the schema that they extend
    is_open: bool = False  # it may also read fields that nothing declares, as they are written
    ignores_rest: bool = False  # what it does not read cannot change its result

    # Where forks differ on a type, the rest chooses among their parsers; see `dialects.py`.
    dialects: Mapping[str, str] = field(default_factory=dict)  # names and meanings. Of several, `op.dialect` picks
    hint: str = ""  # how a user can tell whether this reading is theirs
    blobs: Collection[int] | None = None  # how many stored blobs it takes
    fits: Callable[[Message, Sequence[StoredBlob]], Any] | None = None  # anything else that it needs
    is_rival: bool | Callable[[Message, OpBuilder], Any] = True  # whether to ask about it, with no evidence for it
    is_contested: bool = False  # of a stock parser: a fork may be its rival though no field shows it
    proves: bool = False  # a layer that only this parser fits shows that the whole net ran on its fork
    # Its fork changed the layer's code and left no field. Only evidence chooses it, such as shapes that fit no other
    # reading (`readings.py`). A function says whether this layer is reason enough to try that.
    is_unmarked: bool | Callable[[Message], Any] = False
    # Of a stock parser: whether a fork has such a reading of this layer. Asking the forks themselves would load them.
    may_be_unmarked: Callable[[Message], Any] | None = None

    @cached_property
    def schema(self) -> Schema:
        return self.base.extended(self.fields) if self.fields else self.base

    @cached_property
    def counts(self) -> tuple[range, range]:
        """How many bottoms it takes, and how many tops."""
        return _range(self.bottoms), _range(self.tops)

    def suits(self, layer: Layer, stored: Sequence[StoredBlob]) -> bool:
        """Whether `fits` holds. A value that its schema cannot hold is no reason here, since that counts anyway."""
        with suppress(Fault):
            return self.fits is None or bool(self.fits(layer.message(self.schema), stored))
        return True

    def is_worth_trying(self, layer: Layer) -> bool:
        """Whether `is_unmarked` holds for this layer."""
        if not self.is_unmarked or layer.misfits(self.schema):
            return False
        return self.is_unmarked is True or bool(self.is_unmarked(layer.message(self.schema)))

    def is_worth_asking_about(self, op: OpBuilder) -> Any:
        """Whether `is_rival` holds for this layer."""
        return self.is_rival(op.layer.message(self.schema), op) if callable(self.is_rival) else self.is_rival


def _range(count: int | tuple[int, int]) -> range:
    return range(count, count + 1) if isinstance(count, int) else range(count[0], count[1] + 1)


def dialects_of(parsers: Iterable[Parser]) -> dict[str, str]:
    """The name and the meaning of each reading that these parsers offer."""
    return {name: meaning for parser in parsers for name, meaning in parser.dialects.items()}


@dataclass(eq=False, repr=False)
class Fork:
    """`marks` are words that only this fork's files have: names of fields that change no result, or of engines."""

    name: str  # for --fork
    title: str
    repository: str = ""
    models: str = ""  # the well-known ones that need it
    marks: Collection[str] = ()
    shares: Mapping[str, str] = field(default_factory=dict)  # types that it reads as the fork of that name does
    # For a type or a field's path that cannot be converted: why, and what to do. A function gets the layer's name.
    advice: Mapping[str, str | Callable[[str], str]] = field(default_factory=dict)
    parsers: dict[str, list[Parser]] = field(default_factory=dict)

    def has(self, parser: Parser) -> bool:
        """Whether this is a reading of its own, or one that it shares."""
        return parser.fork is self or self.shares.get(parser.type) == parser.fork.name

    def parses(self, *types: str, **facts: Any) -> Callable[[Parse], Parse]:
        """Register `parse(layer, op)`, which returns the tops. A Python layer's type is `Python:module.Class`."""

        def register(parse: Parse) -> Parse:
            for name in types:
                self.parsers.setdefault(name, []).append(Parser(self, name, parse, **facts))
            return parse

        return register
