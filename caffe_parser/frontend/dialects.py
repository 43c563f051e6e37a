"""Which fork's parser reads each layer.

A parser fits a layer if it takes its fields, its bottoms and tops, and its stored blobs. Where several fit, these
decide, in turn: --set, --fork, what other layers prove, and whether the readings would differ at all. Else we ask.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import Context, OpBuilder
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.fork import Parser
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.checks import UnknownField
from caffe_parser.frontend.prototxt.schema import LAYER, NET, Schema
from caffe_parser.frontend.prototxt.source import Block, Fault


class Dialects:
    """One net ran on one Caffe, so the evidence of all its layers is gathered before any is read."""

    def __init__(self, catalogue: Catalogue, context: Context, head: Layer, layers: Sequence[Layer]) -> None:
        self._catalogue, self._context = catalogue, context
        words = {*_words(head, NET), *(word for layer in layers for word in _words(layer, LAYER))}
        words.update(["raw_data"] * context.parameters.has_raw_blobs)
        self._forks = {f for word in words for f in catalogue.forks_naming(word) if word in f.marks}
        self.marks = {mark for fork in self._forks for mark in fork.marks}
        self._fits: dict[frozenset[Parser], None] = {}  # for each layer that rules out a reading, those that remain
        for layer in layers:
            with suppress(LayerError):  # it is reported when the layer is parsed
                self._learn_from(layer)

    def faults(self, layer: Layer, schema: Schema) -> list[Fault]:
        """What in the layer's text the schema cannot hold, and could change the result."""
        misfits = layer.misfits(schema)
        return [f for f in misfits if not (isinstance(f, UnknownField) and (f.is_filler or f.name in self.marks))]

    def choose(self, layer: Layer, op: OpBuilder) -> Parser | None:
        """None for an unknown type. A parser that does not fit is the nearest, whose faults say most."""
        first, context = self._catalogue.first(layer), self._context
        is_told = context.options.fork or context.settings.has("dialect", layer.name, layer.type)
        if first is None or first.type != layer.kind or not (is_told or self._is_in_doubt(layer, first)):
            return first
        parsers = self._catalogue.parsers(layer.kind)
        dialects = {name: meaning for parser in parsers for name, meaning in parser.dialects.items()}
        if wanted := op.setting("dialect", "") if dialects else "":
            if wanted not in dialects:
                raise op.question(dialects)
            parsers = [parser for parser in parsers if wanted in (*parser.dialects, parser.fork.name)]
        fitting, is_sure = self._nearest(layer, parsers)
        filters: list[Callable[[Parser], object]] = [
            lambda parser: parser.fork.name == context.options.fork,
            *(remaining.__contains__ for remaining in sorted(self._fits, key=len)),
            lambda parser: parser.fork in self._forks,
            lambda parser: wanted in parser.dialects,
            lambda parser: self._is_stock(parser) and (context.options.fork or not parser.is_contested),
            lambda parser: (
                parser.is_rival(layer.message(parser.schema), op) if callable(parser.is_rival) else parser.is_rival
            ),
        ]
        for keeps in filters if is_sure else ():
            fitting = fitting if len(fitting) == 1 else list(filter(keeps, fitting)) or fitting
        if len(fitting) > 1 and is_sure:
            return self._until_the_weights_tell(fitting, op)
        if len((chosen := fitting[0]).dialects) == 1 and (wanted or not self._is_stock(chosen)):
            op.dialect(next(iter(chosen.dialects)), chosen.dialects)
        return chosen

    def _is_stock(self, parser: Parser) -> bool:
        return parser.fork is self._catalogue.stock

    def _is_in_doubt(self, layer: Layer, first: Parser) -> bool:
        """Whether any but stock Caffe's parser has to be looked at."""
        if not self._is_stock(first) or first.is_contested or any(self._misfit(layer, first)):
            return True
        is_shown = any(parser.type == layer.kind for remaining in self._fits for parser in remaining)
        return is_shown or any(layer.kind in fork.parsers for fork in self._forks)

    def _learn_from(self, layer: Layer) -> None:
        if (first := self._catalogue.first(layer)) and first.type == layer.kind and self._is_in_doubt(layer, first):
            fitting, is_sure = self._nearest(layer, parsers := self._catalogue.parsers(layer.kind))
            if is_sure and len(fitting) < len(parsers):
                self._fits[frozenset(fitting)] = None
            if is_sure and len(fitting) == 1 and fitting[0].proves:
                self._forks.add(fitting[0].fork)

    def _nearest(self, layer: Layer, parsers: list[Parser]) -> tuple[list[Parser], bool]:
        """The parsers that fit best, and whether they fit at all."""
        stored = self._context.parameters.stored_for(layer)
        suited = [p for p in parsers if not p.fits or _holds(p.fits, layer.message(p.schema), stored)] or parsers
        misfits = {parser: self._misfit(layer, parser) for parser in suited}
        faults, counts, blobs, _ = least = min(misfits.values())
        return [parser for parser in suited if misfits[parser] == least], not (faults or counts or (blobs and stored))

    def _misfit(self, layer: Layer, parser: Parser) -> tuple[int, bool, bool, int]:
        """How badly a parser fits, with the weightiest first: fields, bottoms and tops, stored blobs, fillers."""
        parameters, misfits = self._context.parameters, layer.misfits(parser.schema)
        has_counts = len(layer.bottom) in parser.counts("bottoms") and len(layer.top) in parser.counts("tops")
        has_blobs = (
            parser.blobs is None or not parameters.are_known or len(parameters.stored_for(layer)) in parser.blobs
        )
        fillers = sum(isinstance(fault, UnknownField) and fault.is_filler for fault in misfits)
        return len(self.faults(layer, parser.schema)), not has_counts, not has_blobs, fillers

    def _until_the_weights_tell(self, rivals: list[Parser], op: OpBuilder) -> Parser:
        """`check` has no weights to go by, and goes on with a reading that they could prove."""
        for parser in () if self._context.parameters.are_known else rivals:
            others = [other.blobs for other in rivals if other is not parser]
            if parser.blobs and all(blobs and set(blobs).isdisjoint(parser.blobs) for blobs in others):
                op.note("forks differ on this layer, and the weights may tell which is meant")
                return parser
        dialects = {name: meaning for parser in rivals for name, meaning in parser.dialects.items()}
        raise op.question(dialects, dict.fromkeys(parser.hint for parser in rivals if parser.hint))


def _holds(fits: Callable[..., object], *arguments: object) -> bool:
    with suppress(Fault):  # a value that this fork's schema cannot hold, which counts against it anyway
        return bool(fits(*arguments))
    return True


def _words(layer: Layer, schema: Schema) -> Iterator[str]:
    """The names of the fields that stock Caffe lacks, and of the engines."""
    yield from (fault.name for fault in layer.misfits(schema) if isinstance(fault, UnknownField))
    blocks: list[Block] = [
        layer.block,
        *(i.value for items in layer.block.values() for i in items if isinstance(i.value, dict)),
    ]
    for block in blocks:
        for item in block.get("engine", ()):
            yield from set(re.findall(r"\w+", str(item.value))) - {"DEFAULT", "CAFFE", "CUDNN"}
