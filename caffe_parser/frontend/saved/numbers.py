"""What each field number means: in stock Caffe, in a caffe.proto, and in the forks that `numbers.json` lists."""

from __future__ import annotations

import json
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from caffe_parser._generated import caffe_pb2

_KINDS = {number: name[5:].lower() for name, number in vars(FieldDescriptor).items() if name.startswith("TYPE_")}

# Stock Caffe took these numbers late, when forks had long given them other meanings.
CONTESTED = {("pooling_param", 13), *(("convolution_param", number) for number in (16, 17, 18))}
# The messages of a layer from these numbers on are as late.
FIRST_LATE = {"layer": 130, "layers": 23}
TYPE = {"layer": 2, "layers": 5}  # the number of a layer's type


class Meaning(NamedTuple):
    """One field of a message. `kind` is protobuf's word for its type."""

    name: str
    kind: str
    repeated: bool = False
    inner: Any = None  # an enum's names, or a message's meanings, by number


Meanings = dict[int, Meaning]


class ForkNumbers(NamedTuple):
    """The fields that one caffe.proto adds to a layer. In a stock message, it lists only those that differ."""

    name: str  # as --fork has it
    form: str  # `layer`, or `layers` for a fork from before that
    lacks: frozenset[int]  # the numbers of stock Caffe's fields that it does not have
    meanings: Meanings


def is_named_after(message: str, layer_type: str) -> bool:
    """Whether the name of a layer's message, such as `prior_box_param`, is that of the type."""
    stem = message.removesuffix("_param").replace("_", "")
    return stem == layer_type.lower() or (stem == "recurrent" and layer_type in ("LSTM", "RNN"))


def is_for_type(message: str, layer_type: str) -> bool:
    """Whether the message is the type's own, or one that any layer may have."""
    return message in ("include", "exclude", "transform_param", "loss_param") or is_named_after(message, layer_type)


def meanings_of(message: Descriptor, made: dict[Descriptor, Meanings]) -> Meanings:
    """A protobuf message's fields. `made` holds those made so far, since a message may hold itself."""
    if message not in made:
        meanings = made[message] = {}
        for field in message.fields:
            names = {value.number: value.name for value in field.enum_type.values} if field.enum_type else None
            inner = meanings_of(field.message_type, made) if field.message_type else names
            meanings[field.number] = Meaning(field.name, _KINDS[field.type], field.default_value == [], inner)
    return made[message]


_STOCK: dict[Descriptor, Meanings] = {}
STOCK_NET = meanings_of(caffe_pb2.NetParameter.DESCRIPTOR, _STOCK)
STOCK_LAYERS = {meaning.name: meaning.inner for meaning in STOCK_NET.values() if meaning.name in FIRST_LATE}
READY_MADE = {"filler": _STOCK[caffe_pb2.FillerParameter.DESCRIPTOR], "shape": _STOCK[caffe_pb2.BlobShape.DESCRIPTOR]}


@cache
def known_forks() -> list[ForkNumbers]:
    """Read from the table, which scripts/generate_field_numbers.py writes and explains."""
    table = json.loads(files(__package__).joinpath("numbers.json").read_text("utf-8"))
    meanings: dict[str, Meanings] = defaultdict(dict)
    for number, field, users in table["fields"]:
        meaning = _meaning(*field)
        for user in users.split():
            meanings[user][number] = meaning
    return [
        ForkNumbers(key.partition("/")[0], fork["form"], frozenset(fork["lacks"]), meanings[key])
        for key, fork in table["forks"].items()
    ]


def _meaning(name: str, kind: Any) -> Meaning:
    inner = None
    if isinstance(kind, list):
        kind, inner = "enum", dict(kind)
    elif isinstance(kind, dict):
        kind, inner = "message", {int(number): _meaning(*field) for number, field in kind.items()}
    elif kind in READY_MADE:
        kind, inner = "message", READY_MADE[kind]
    return Meaning(name.removesuffix("[]"), kind, name.endswith("[]"), inner)
