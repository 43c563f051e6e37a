"""The parsers that one import can choose from."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from caffe_parser.diagnostics import LayerError, quoted
from caffe_parser.frontend.fork import Fork, Parser, dialects_of
from caffe_parser.frontend.prototxt import Layer


class Entry(NamedTuple):
    """A layer type, as `caffe-parser layers` lists it."""

    type: str
    origin: str
    dialects: dict[str, str]
    experimental: bool


class ForkEntry(NamedTuple):
    """A fork, as `caffe-parser layers` lists it."""

    name: str
    repository: str
    models: str
    layers: list[str]


class Trial:
    """One of the imports that `readings.py` compares."""

    def __init__(self, fork: Fork | None = None) -> None:
        self.fork = fork  # whose unmarked readings it takes, if any. With None, it asks where it suspects one
        # The import fills in the rest.
        self.layers: Sequence[Layer] = ()  # those that no output needs included
        self.asked_about: set[Fork] = set()


@dataclass(eq=False, repr=False)
class Catalogue:
    """`forks_naming(word)` loads the forks that have that type, mark or name, or all for None."""

    stock: Fork
    forks_naming: Callable[[str | None], Iterable[Fork]]
    own: Mapping[str, Parser] = field(default_factory=dict)  # the user's, which replace all others of their type
    trial: Trial | None = None

    def parsers(self, kind: str) -> list[Parser]:
        """Every reading of a layer type, stock Caffe's first."""
        if kind in self.own:
            return [self.own[kind]]
        return [parser for fork in (self.stock, *self.forks_naming(kind)) for parser in fork.parsers.get(kind, ())]

    def first(self, layer: Layer) -> Parser | None:
        """The layer's first reading, if it has any. A stock layer loads no fork."""
        if layer.kind in self.own:
            return self.own[layer.kind]
        found = self.stock.parsers.get(layer.kind) or self.parsers(layer.kind)
        return found[0] if found else self.stock.parsers["Data"][0] if self.is_data(layer) else None

    def forks(self) -> list[Fork]:
        return [self.stock, *self.forks_naming(None)]

    def kinds(self) -> list[str]:
        kinds = {*self.own, *(kind for fork in self.forks() for kind in fork.parsers)}
        return sorted(kinds, key=lambda kind: (kind.casefold(), kind))

    def owners(self, path: str) -> Iterator[str]:
        """Notes on the forks' layers that have this field."""
        message, _, name = path.rpartition(".")
        for fork in self.forks_naming(name):
            if kinds := [k for k, ps in fork.parsers.items() if any(name in p.fields.get(message, ()) for p in ps)]:
                yield f"{fork.title} has `{name}` in {quoted(kinds)}"

    def advice(self, layer: Layer, path: str = "") -> str:
        """What to do about a layer, or one of its fields, that is known, and known not to convert."""
        word = path or layer.kind
        texts = (fork.advice.get(word, "") for fork in self.forks_naming(word))
        return "".join(text(layer.name) if callable(text) else text for text in texts)

    def listing(self) -> list[Entry]:
        def entry(kind: str, parsers: list[Parser]) -> Entry:
            origin = ", ".join(dict.fromkeys(parser.origin or parser.fork.title for parser in parsers))
            return Entry(kind, origin, dialects_of(parsers), all(parser.experimental for parser in parsers))

        return [entry(kind, self.parsers(kind)) for kind in self.kinds()]

    def fork_listing(self) -> list[ForkEntry]:
        """Each fork, with its own layers and those that it reads otherwise than stock Caffe."""
        forks = sorted(self.forks_naming(None), key=lambda fork: fork.name)
        return [
            ForkEntry(fork.name, fork.repository, fork.models, sorted({*fork.parsers, *fork.shares})) for fork in forks
        ]

    @staticmethod
    def is_data(layer: Layer) -> bool:
        """Whether the layer reads a data set. Forks have added many, and all name them so."""
        return not layer.bottom and layer.type.endswith("Data")

    def is_training_only(self, layer: Layer) -> bool:
        """Whether the layer only scores a result against labels."""
        return bool(re.search("Loss(?![a-z])|(Accuracy|Evaluate)$", layer.type)) and self.first(layer) is None

    def may_be_unmarked(self, layer: Layer) -> bool:
        """Whether the layer is a reason to look for forks that left no field."""
        if (parser := self.first(layer)) and parser.may_be_unmarked:
            with suppress(LayerError):  # it is reported when the layer is parsed
                return bool(parser.may_be_unmarked(layer.message(parser.schema)))
        return bool(parser) and layer.kind not in self.stock.parsers and not self.is_data(layer)

    def shares_memory(self, layer: Layer) -> bool:
        """Whether Caffe's layer gives its tops the bottom's own memory instead of a copy."""
        if (parser := self.first(layer)) and parser.shares_memory:
            with suppress(LayerError):  # it is reported when the layer is parsed
                return parser.shares_memory(layer.message(parser.schema))
        return False
