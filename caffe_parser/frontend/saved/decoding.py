"""A field's bytes as a prototxt would write them, under one meaning of its number."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np
from google.protobuf import text_encoding

from caffe_parser import limits, wire
from caffe_parser.frontend.saved.numbers import Meaning
from caffe_parser.wire import Raw

_FIXED = {"float": "<f", "fixed32": "<I", "sfixed32": "<i", "double": "<d", "fixed64": "<Q", "sfixed64": "<q"}
_RANGES = {"bool": (0, 2), "uint32": (0, 2**32), "int32": (-(2**31), 2**31), "enum": (-(2**31), 2**31)}


class Text(NamedTuple):
    """A field, with its values or its own fields. Several values come from one packed run."""

    name: str
    values: tuple[str, ...] = ()
    fields: tuple[Text, ...] | None = None

    def __str__(self) -> str:
        if self.fields is not None:
            return " ".join((self.name, "{", *map(str, self.fields), "}"))
        return " ".join(f"{self.name}: {value}" for value in self.values)


class Misfit(Exception):
    """The bytes cannot have this meaning."""


class TooManyValues(Exception):
    """The net is past the limit."""


class Decoder:
    """It counts what it decodes, under all the meanings that it tries."""

    def __init__(self) -> None:
        self._budget = limits.NET_VALUES

    def parts(self, raw: Raw) -> list[Raw]:
        """The fields of a message."""
        if raw.kind != wire.BYTES or raw.payload is None:
            raise Misfit
        file, parts = BytesIO(raw.payload), []
        try:
            for field in wire.fields(file, 0, len(raw.payload)):
                self._spend()
                parts.append(Raw(field.number, field.kind, raw.payload[field.start : field.end]))
        except wire.WireError:
            raise Misfit from None
        return parts

    def text(self, raw: Raw, meaning: Meaning | None, depth: int = 0) -> Text:
        """The field under this meaning, which has to explain all of it."""
        if meaning is None or raw.payload is None or meaning.kind == "group" or depth >= limits.NESTING - 2:
            raise Misfit
        if meaning.kind != "message":
            return Text(meaning.name, tuple(self._values(raw.kind, raw.payload, meaning)))
        parts = self.parts(raw)
        if meaning.name.endswith("filler"):  # forks add to it freely, and it matters only where weights are missing
            return Text(meaning.name, fields=tuple(self.text_or_number(x, meaning.inner.get(x.number)) for x in parts))
        counts = Counter(part.number for part in parts)
        if any(count > 1 and n in meaning.inner and not meaning.inner[n].repeated for n, count in counts.items()):
            raise Misfit
        return Text(meaning.name, fields=tuple(self.text(x, meaning.inner.get(x.number), depth + 1) for x in parts))

    def text_or_number(self, raw: Raw, meaning: Meaning | None) -> Text:
        """The field under this meaning or, if that does not fit, by its number."""
        try:
            return self.text(raw, meaning, limits.NESTING // 2)
        except Misfit:
            return by_number(raw)

    def _values(self, kind: int, payload: bytes, meaning: Meaning) -> Iterator[str]:
        is_packed = kind == wire.BYTES and meaning.repeated
        if meaning.kind in ("string", "bytes"):
            if kind != wire.BYTES:
                raise Misfit
            yield f'"{text_encoding.CEscape(payload, as_utf8=False)}"'
        elif form := _FIXED.get(meaning.kind):
            width = struct.calcsize(form)
            if len(payload) % width or not (is_packed or kind == (wire.FIXED32 if width == 4 else wire.FIXED64)):
                raise Misfit
            for (number,) in struct.iter_unpack(form, payload):
                self._spend()
                yield str(np.float32(number) if meaning.kind == "float" else number)
        elif is_packed or kind == wire.VARINT:
            try:
                for number in wire.varints(payload):
                    self._spend()
                    yield _whole(number, meaning)
            except wire.WireError:
                raise Misfit from None
        else:
            raise Misfit

    def _spend(self) -> None:
        self._budget -= 1
        if self._budget < 0:
            raise TooManyValues


def by_number(raw: Raw) -> Text:
    """A field that has no meaning yet, with a glimpse of its value."""
    is_number = raw.kind == wire.VARINT and raw.payload
    return Text(f"field_{raw.number}", (str(next(wire.varints(raw.payload or b""))) if is_number else '"..."',))


def _whole(number: int, meaning: Meaning) -> str:
    if meaning.kind.startswith("sint"):
        number = (number >> 1) ^ -(number & 1)
    elif number >= 2**63 and not meaning.kind.startswith("u"):
        number -= 2**64
    low, high = _RANGES.get(meaning.kind, (-(2**63), 2**64))
    if not low <= number < high or (meaning.kind == "enum" and number not in meaning.inner):
        raise Misfit
    if meaning.kind == "bool":
        return "true" if number else "false"
    return str(meaning.inner[number] if meaning.kind == "enum" else number)
