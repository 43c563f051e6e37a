"""Which meaning each number in a saved layer has. A number that cannot be placed for certain is a question.

- Stock Caffe's meaning stands wherever the bytes fit it, but for the numbers that it took late.
- A fork's message is certain if the layer's type is the one that takes it, and all forks that can read it agree.
- Nothing ties a fork's single field to its number, which a fork that we do not know may use too. So it needs the user's
  word, or the marks of its fork in the net.
"""

import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from caffe_parser import wire
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.prototxt.checks import NO_EFFECT
from caffe_parser.frontend.prototxt.upgrade import camel_case
from caffe_parser.frontend.prototxt.values import read_string
from caffe_parser.frontend.saved.decoding import Decoder, Misfit, Text, by_number
from caffe_parser.frontend.saved.evidence import marked_forks, older_forks
from caffe_parser.frontend.saved.numbers import (
    CONTESTED,
    FIRST_LATE,
    STOCK_LAYERS,
    TYPE,
    Meaning,
    Meanings,
    is_for_type,
    is_named_after,
    known_forks,
)
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.weights.caffemodel import SavedLayer
from caffe_parser.wire import Raw

_STOCK = "bvlc"
_NAME, _BOTTOM = {"layer": 1, "layers": 4}, {"layer": 3, "layers": 2}
_WAYS_OUT = "give the prototxt before the weights, or the caffe.proto that saved them with --proto"

Readings = dict[Text, list[str]]  # each with the forks that read the field so


@dataclass
class PlacedLayer:
    """A saved layer as text. `doubts` are the fields that are left as numbers, and could change its result."""

    form: str
    numbers: set[int]  # of its fields
    name: str = ""
    type: str = ""
    fields: list[Text] = field(default_factory=list)
    doubts: list[LayerError] = field(default_factory=list)


class Placer:
    """`own` is the layer's fields in the schema of --proto, by form. If it is given, it alone decides."""

    def __init__(
        self,
        layers: Sequence[SavedLayer],
        catalogue: Catalogue,
        fork: str,
        settings: Settings,
        own: dict[str, Meanings] | None,
    ) -> None:
        self._layers, self._catalogue, self._fork, self._settings, self._own = layers, catalogue, fork, settings, own
        self.decoder = Decoder()

    def place(self, saved: SavedLayer) -> PlacedLayer:
        """Each field of the layer, under its meaning or else by its number."""
        layer = PlacedLayer(saved.form, {raw.number for raw in saved.fields})
        for raw in sorted(saved.fields, key=lambda raw: raw.number not in (_NAME[saved.form], TYPE[saved.form])):
            layer.fields.append(text := self._field(layer, raw))
            if text.name in ("name", "type") and text.values:
                value = text.values[0]
                setattr(layer, text.name, read_string(value) if value.startswith('"') else camel_case(value))
        return layer

    def _field(self, layer: PlacedLayer, raw: Raw) -> Text:
        if self._own is not None:
            meaning = self._own.get(layer.form, {}).get(raw.number)
            return self._message(layer, raw, meaning) or self._choose(layer, raw, self._readings(raw, [("", meaning)]))
        stock = STOCK_LAYERS[layer.form].get(raw.number)
        is_late = raw.number >= FIRST_LATE[layer.form]
        if stock and stock.kind == "message" and is_late and not self._takes(layer, stock.name):
            return self._forks_field(layer, raw, stock)
        if text := self._message(layer, raw, stock):
            return text
        if (layer.form, raw.number, raw.kind) == ("layers", TYPE["layers"], wire.VARINT):
            return self._old_type(layer, raw, stock)
        with suppress(Misfit):
            return self.decoder.text(raw, stock)
        return self._forks_field(layer, raw, None)

    def _message(self, layer: PlacedLayer, raw: Raw, meaning: Meaning | None) -> Text | None:
        """A message whose own number is certain, with each field in it placed by itself."""
        if meaning and meaning.kind == "message":
            with suppress(Misfit):
                parts = self.decoder.parts(raw)
                numbers = {part.number for part in parts}
                return Text(meaning.name, fields=tuple(self._part(layer, raw, meaning, x, numbers) for x in parts))
        return None

    def _part(self, layer: PlacedLayer, whole: Raw, message: Meaning, raw: Raw, numbers: Collection[int]) -> Text:
        meanings = [(_STOCK, message.inner.get(raw.number))]
        readings, is_contested = self._readings(raw, meanings), (message.name, raw.number) in CONTESTED
        if self._own is not None or (readings and not is_contested and not self._fork):
            return self._choose(layer, raw, readings, message.name)
        for fork, theirs in _forks_meanings(layer.form, whole.number):
            is_rival = is_contested or fork == self._fork or not readings
            if is_rival and theirs.name == message.name and not _lacks_partner(raw.number, theirs.inner, numbers):
                meanings.append((fork, theirs.inner.get(raw.number)))
        is_tied, readings = bool(readings) or is_contested, self._readings(raw, meanings)
        # A whole message that fits, such as SSD's `resize_param`, is taken in a data layer, whose size is then shown.
        is_tied |= _BOTTOM[layer.form] not in layer.numbers and all(text.fields for text in readings)
        return self._choose(layer, raw, readings, message.name, is_tied)

    def _forks_field(self, layer: PlacedLayer, raw: Raw, stock: Meaning | None) -> Text:
        meanings = _forks_meanings(layer.form, raw.number)
        messages = [(fork, x) for fork, x in meanings if x.kind == "message" and self._takes(layer, x.name)]
        if readings := self._readings(raw, messages):
            return self._choose(layer, raw, readings)
        # A fork's parser has to read all that is written, so there a wrong name cannot pass. A custom op does not.
        parsers = () if layer.type in self._catalogue.stock.parsers else self._catalogue.parsers(layer.type)
        is_forks = parsers and not any(parser.ignores_rest for parser in parsers)
        if is_forks and (text := self._message(layer, raw, stock)):
            return text
        singles = self._readings(raw, [(fork, x) for fork, x in meanings if x.kind != "message"])
        return self._choose(layer, raw, singles, is_tied=False)

    def _old_type(self, layer: PlacedLayer, raw: Raw, stock: Meaning | None) -> Text:
        """In the older form the type is a number too. The layer's message ties it to a name."""
        readings = self._readings(raw, [(_STOCK, stock), *_forks_meanings(layer.form, raw.number)])
        if not readings:
            layer.doubts.append(self._doubt(layer, raw, "", readings))
            return Text("type", (f"NUMBER_{next(wire.varints(raw.payload or b''), 0)}",))
        messages = [(_STOCK, meaning) for n, meaning in STOCK_LAYERS[layer.form].items() if n in layer.numbers]
        messages += [each for number in layer.numbers for each in _forks_meanings(layer.form, number)]
        tied = {
            text: forks
            for text, forks in readings.items()
            if any(fork in forks and is_named_after(x.name, camel_case(text.values[0])) for fork, x in messages)
        }
        is_stock = any(_STOCK in forks for forks in readings.values())
        return self._choose(layer, raw, tied or readings, is_tied=bool(tied) or is_stock)

    def _choose(self, layer: PlacedLayer, raw: Raw, readings: Readings, within: str = "", is_tied: bool = True) -> Text:
        """The one reading that is left. Unless the field `is_tied` to its number, even that needs evidence."""
        if len(readings) == 1 and is_tied:
            return next(iter(readings))
        unplaced = by_number(raw)
        wanted = self._settings.get(unplaced.name, "", layer.name, layer.type) if readings else ""
        tests: list[Callable[[Text, list[str]], object]] = [
            lambda text, _: wanted == _answer(text),
            lambda _, forks: self._fork in forks,
            lambda _, forks: not self._marked.isdisjoint(forks),
            lambda _, forks: is_tied and not self._too_old.issuperset(forks),
        ]
        for test in tests[: 1 if wanted else None]:
            left = [text for text, forks in readings.items() if test(text, forks)]
            if len(left) == 1 or (left and all(text.name in NO_EFFECT for text in left)):
                return left[0]
        if within not in (*NO_EFFECT, "param"):
            layer.doubts.append(self._doubt(layer, raw, within, readings))
        return unplaced

    def _doubt(self, layer: PlacedLayer, raw: Raw, within: str, readings: Readings) -> LayerError:
        key = by_number(raw).name
        what, path = f"field number {raw.number}{within and f' of `{within}`'}", f"{within}.{key}".lstrip(".")
        if not readings:
            where = "the schema of --proto does not have it so" if self._own is not None else "no known fork has it so"
            return LayerError(f"{what} has no name: {where}", field=path, code="unknown-field", help=_WAYS_OUT)
        notes = [f"it is `{str(text)[:100]}` in {', '.join(dict.fromkeys(forks))}" for text, forks in readings.items()]
        names = [_answer(text) for text in readings]
        setting = shlex.quote(f"{layer.type or layer.name}.{key}={names[0]}")
        by_name = f" or the field as in --set {setting};" if len(set(names)) == len(names) else ""
        help = f"name the fork with --fork,{by_name} or {_WAYS_OUT}"
        message = f"the caffemodel does not tell what {what} means, and forks use their numbers differently"
        return LayerError(message, field=path, code="ambiguous-field", help=help, notes=notes)

    def _readings(self, raw: Raw, meanings: Iterable[tuple[str, Meaning | None]]) -> Readings:
        readings: Readings = defaultdict(list)
        tried: dict[int, Text | None] = {}  # forks share their meanings
        for fork, meaning in meanings:
            if id(meaning) not in tried:
                tried[id(meaning)] = None
                with suppress(Misfit):
                    tried[id(meaning)] = self.decoder.text(raw, meaning)
            if text := tried[id(meaning)]:
                readings[text].append(fork)
        return readings

    def _takes(self, layer: PlacedLayer, message: str) -> bool:
        """Whether a layer of this type has the message."""
        return is_for_type(message, layer.type) or any(message in x.fields for x in self._catalogue.parsers(layer.type))

    @cached_property
    def _marked(self) -> set[str]:
        return marked_forks(self._layers, self._catalogue)

    @cached_property
    def _too_old(self) -> set[str]:
        return older_forks(self._layers)


def _answer(text: Text) -> str:
    """What the user says in --set to choose this reading."""
    return text.values[0] if text.name == "type" and text.values else text.name


def _forks_meanings(form: str, number: int) -> list[tuple[str, Meaning]]:
    return [(x.name, x.meanings[number]) for x in known_forks() if x.form == form and number in x.meanings]


def _lacks_partner(number: int, meanings: Meanings, written: Collection[int]) -> bool:
    """Whether this would be a height without its width, or the reverse, which a fork's code refuses."""
    name = meanings[number].name if number in meanings else ""
    partner = name[:-1] + {"_h": "w", "_w": "h"}.get(name[-2:], "?")
    return any(meaning.name == partner and other not in written for other, meaning in meanings.items())
