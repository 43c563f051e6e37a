"""Which fork's parser reads each layer.

A parser fits a layer if it takes its fields, its bottoms and tops, and its stored blobs. Where several fit, these
decide, in turn: --set, --fork, what other layers prove, and whether the readings would differ at all. Else we ask.
`readings.py` adds what the net's shapes prove.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import Context, OpBuilder
from caffe_parser.frontend.catalogue import Catalogue, Trial
from caffe_parser.frontend.fork import Fork, Parser, dialects_of
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.checks import UnknownField
from caffe_parser.frontend.prototxt.schema import LAYER, NET, Schema
from caffe_parser.frontend.prototxt.source import Fault


class _Misfit(NamedTuple):
    """How badly a parser fits a layer. The weightiest comes first, so that the least is the nearest."""

    fields: int  # that it cannot hold
    has_other_counts: bool  # of bottoms or tops
    has_other_blobs: bool
    fillers: int  # that it does not know; they only break a tie


class Dialects:
    """One net ran on one Caffe, so the evidence of all its layers is gathered before any is read."""

    def __init__(self, catalogue: Catalogue, context: Context, head: Layer, layers: Sequence[Layer]) -> None:
        self._catalogue, self._context = catalogue, context
        words = {*_unusual_words([head], NET), *_unusual_words(layers, LAYER)}
        if context.parameters.has_raw_blobs:
            words.add("raw_data")
        # The forks that the net has shown, by a mark or by a layer that no other fits.
        self._shown: set[Fork] = {fork for w in words for fork in catalogue.forks_naming(w) if w in fork.marks}
        self.marks = {mark for fork in self._shown for mark in fork.marks}
        name = context.options.fork
        self._named = (
            [fork for fork in (catalogue.stock, *catalogue.forks_naming(name)) if fork.name == name] if name else []
        )
        # For each layer that rules out a reading of its type, the readings that remain.
        self._remaining: dict[frozenset[Parser], None] = {}
        # The types that have an unmarked reading in a fork which has some other layer of the net.
        self._unmarked_types: set[str] = set()
        self._fitting_stock: set[Layer] = set()  # the layers that stock Caffe was found to read
        for layer in layers:
            with suppress(LayerError):  # it is reported when the layer is parsed
                self._learn_from(layer)
        for kind in context.layers_by_kind.keys() - catalogue.stock.parsers.keys():
            self._learn_from_type(kind)
        self._trial = catalogue.trial or Trial()
        self._trial.layers = layers
        if self._trial.fork and self._trial.fork is not catalogue.stock:
            self._shown.add(self._trial.fork)
        context.forks.update(fork.name for fork in self._named or self._shown)

    def faults(self, layer: Layer, schema: Schema) -> list[Fault]:
        """What in the layer's text the schema cannot hold, and could change the result."""
        misfits = layer.misfits(schema)
        return [f for f in misfits if not (isinstance(f, UnknownField) and (f.is_filler or f.name in self.marks))]

    def choose(self, layer: Layer, op: OpBuilder) -> Parser | None:
        """None for an unknown type. If no parser fits, the nearest, whose faults say most."""
        first, context = self._catalogue.first(layer), self._context
        if first is None or first.type != layer.kind:  # the second is a fork's data layer, read as stock Caffe's
            return first
        is_told = context.options.fork or context.settings.has("dialect", layer.name, layer.type)
        if not is_told and not self._is_in_doubt(layer, first):
            return first
        parsers = self._catalogue.parsers(layer.kind)
        dialects = dialects_of(parsers)
        if wanted := op.setting("dialect", "") if dialects else "":
            if wanted not in dialects:
                raise op.question(dialects)
            # A choice for a whole type leaves alone the layers on which forks do not differ.
            parsers = [
                p for p in parsers if wanted in (*p.dialects, p.fork.name) or self._is_stock(p) or not p.dialects
            ]
        nearest, do_fit = self._nearest(layer, parsers)
        chosen, *rivals = self._likeliest(nearest, wanted, op) if do_fit else nearest[:1]
        if do_fit and not (is_told or self._trial.fork or chosen.is_unmarked):
            suspected = [parser for parser in nearest if parser.is_unmarked and parser.is_worth_asking_about(op)]
            self._trial.asked_about.update(parser.fork for parser in suspected)
            rivals += suspected
        if rivals:
            return self._unless_we_must_ask([chosen, *rivals], op)
        if len(chosen.dialects) == 1 and (wanted in chosen.dialects or not self._is_stock(chosen)):
            op.note_dialect(*next(iter(chosen.dialects.items())))
        return chosen

    def _likeliest(self, parsers: list[Parser], wanted: str, op: OpBuilder) -> list[Parser]:
        """Of parsers that all fit, those that the user's choice and the net's evidence speak for."""
        fork = self._context.options.fork
        parsers = _prefer(parsers, lambda parser: wanted in (*parser.dialects, parser.fork.name))
        parsers = _prefer(parsers, lambda parser: any(each.has(parser) for each in self._named))
        parsers = _prefer(parsers, lambda parser: any(each.has(parser) for each in self._shown))
        for remaining in sorted(self._remaining, key=len):
            parsers = _prefer(parsers, remaining.__contains__)
        parsers = _prefer(parsers, lambda parser: wanted in parser.dialects)
        parsers = _prefer(parsers, lambda parser: not parser.is_unmarked)
        # A fork that the user names reads as stock Caffe does wherever it has no parser of its own.
        parsers = _prefer(parsers, lambda parser: self._is_stock(parser) and (fork or not parser.is_contested))
        return _prefer(parsers, lambda parser: parser.is_worth_asking_about(op))

    def _unless_we_must_ask(self, rivals: list[Parser], op: OpBuilder) -> Parser:
        """`check` may have no weights to go by, and then goes on with a reading that they could prove."""
        for parser in () if self._context.parameters.are_known else rivals:
            others = [other.blobs for other in rivals if other is not parser]
            if parser.blobs and all(blobs and set(blobs).isdisjoint(parser.blobs) for blobs in others):
                op.note("forks differ on this layer, and the weights may tell which is meant")
                return parser
        raise op.question(dialects_of(rivals), dict.fromkeys(parser.hint for parser in rivals if parser.hint))

    def _learn_from(self, layer: Layer) -> None:
        first = self._catalogue.first(layer)
        if first is None or first.type != layer.kind or not self._is_in_doubt(layer, first):
            return
        parsers = self._catalogue.parsers(layer.kind)
        nearest, do_fit = self._nearest(layer, parsers)
        # A layer that stock Caffe reads speaks for no fork, since most forks have no parser of their own for it.
        if do_fit and len(nearest) < len(parsers) and (len(nearest) == 1 or not any(map(self._is_stock, nearest))):
            self._remaining[frozenset(nearest)] = None
        if do_fit and len(nearest) == 1 and nearest[0].proves:
            self._shown.add(nearest[0].fork)

    def _learn_from_type(self, kind: str) -> None:
        """A fork's type brings that fork's unmarked readings into view. One that the user chose shows the fork."""
        settings = self._context.settings
        wanted = settings.has("dialect", kind) and settings.get("dialect", "", kind)
        for parser in self._catalogue.parsers(kind):
            if parser.is_unmarked and wanted in parser.dialects:
                self._shown.add(parser.fork)
            self._unmarked_types |= {p.type for each in parser.fork.parsers.values() for p in each if p.is_unmarked}

    def _is_in_doubt(self, layer: Layer, first: Parser) -> bool:
        """Whether any but stock Caffe's parser has to be looked at. If not, no fork is loaded."""
        if layer not in self._fitting_stock:
            if not self._is_stock(first) or first.is_contested or any(self._misfit(layer, first)):
                return True
            self._fitting_stock.add(layer)
        if layer.kind in self._unmarked_types:
            return True
        if not (self._remaining or self._shown):
            return False
        is_type_in_doubt = any(parser.type == layer.kind for remaining in self._remaining for parser in remaining)
        return is_type_in_doubt or any(layer.kind in fork.parsers or layer.kind in fork.shares for fork in self._shown)

    def _is_stock(self, parser: Parser) -> bool:
        return parser.fork is self._catalogue.stock

    def _nearest(self, layer: Layer, parsers: list[Parser]) -> tuple[list[Parser], bool]:
        """The parsers that fit best, and whether they fit at all. Missing blobs are another fault than a misfit."""
        stored = self._context.parameters.stored_for(layer)
        suited = [parser for parser in parsers if parser.suits(layer, stored)] or parsers
        misfits = {parser: self._misfit(layer, parser) for parser in suited}
        least = min(misfits.values())
        do_fit = not (least.fields or least.has_other_counts or (least.has_other_blobs and stored))
        return [parser for parser in suited if misfits[parser] == least], do_fit

    def _misfit(self, layer: Layer, parser: Parser) -> _Misfit:
        parameters, (bottoms, tops) = self._context.parameters, parser.counts
        has_counts = len(layer.bottom) in bottoms and len(layer.top) in tops
        has_other_blobs = (
            parser.blobs is not None and parameters.are_known and len(parameters.stored_for(layer)) not in parser.blobs
        )
        if not layer.misfits(parser.schema):  # as nearly always
            return _Misfit(0, not has_counts, has_other_blobs, 0)
        fillers = sum(isinstance(fault, UnknownField) and fault.is_filler for fault in layer.misfits(parser.schema))
        return _Misfit(len(self.faults(layer, parser.schema)), not has_counts, has_other_blobs, fillers)


def _prefer(parsers: list[Parser], condition: Callable[[Parser], object]) -> list[Parser]:
    """Those that meet the condition or, if none does, all."""
    return parsers if len(parsers) == 1 else list(filter(condition, parsers)) or parsers


def _unusual_words(layers: Sequence[Layer], schema: Schema) -> list[str]:
    """The names of the fields and of the engines that stock Caffe lacks."""
    words = [fault.name for layer in layers for fault in layer.misfits(schema) if isinstance(fault, UnknownField)]
    blocks = [layer.block for layer in layers]
    blocks += [item.value for x in blocks for items in x.values() for item in items if isinstance(item.value, dict)]
    for engine in {str(item.value) for block in blocks for item in block.get("engine", ())}:
        words += set(re.findall(r"\w+", engine)) - {"DEFAULT", "CAFFE", "CUDNN"}
    return words
