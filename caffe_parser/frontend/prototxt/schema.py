"""Which fields a message may have, with their types and defaults: stock Caffe's, and what a fork adds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from caffe_parser._generated import caffe_pb2

_KINDS = {
    FieldDescriptor.CPPTYPE_INT32: "int32",
    FieldDescriptor.CPPTYPE_INT64: "int64",
    FieldDescriptor.CPPTYPE_UINT32: "uint32",
    FieldDescriptor.CPPTYPE_UINT64: "uint64",
    FieldDescriptor.CPPTYPE_FLOAT: "float",
    FieldDescriptor.CPPTYPE_DOUBLE: "double",
    FieldDescriptor.CPPTYPE_BOOL: "bool",
    FieldDescriptor.CPPTYPE_ENUM: "enum",
    FieldDescriptor.CPPTYPE_STRING: "str",
    FieldDescriptor.CPPTYPE_MESSAGE: "message",
}


class Choice(int):
    """An enum's value. It is its number, as in protobuf, and also equals its name."""

    name: str

    def __new__(cls, number: int, name: str) -> Choice:
        choice = super().__new__(cls, number)
        choice.name = name
        return choice

    def __eq__(self, other: object) -> bool:
        return other == (self.name if isinstance(other, str) else int(self))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


@dataclass(eq=False, repr=False)
class Field:
    """The type of one field, and its default."""

    kind: str  # one of _KINDS, "bytes", "int" for either sign, or "ignored" for one that cannot change the result
    default: Any = None
    repeated: bool = False
    choices: tuple[Choice, ...] = ()
    schema: Schema | None = None
    has_default: bool = False  # a stated one, and not merely 0
    is_declared: bool = False  # by a fork, which thereby says that its parser sees to it


class Schema(dict[str, Field]):
    """Fields by name."""

    descriptor: Any = None  # protobuf's, if it has one
    file = ""  # the caffe.proto that it comes from, if the user gave one

    def extended(self, declarations: Mapping[str, Any], is_declared: bool = True) -> Schema:
        """With more fields, or other defaults. Each is declared by an example.

        A default (`1`, `0.5`, `True`, `"text"`) gives a single value of its type, `[int]` or `[float]` a repeated one,
        a tuple of names an enum, and a mapping a message. `FILLER`, `SHAPE` and `IGNORED` are ready-made.
        """
        schema = Schema(self)
        schema.descriptor, schema.file = self.descriptor, self.file
        schema.update({name: _declared(example, self.get(name), is_declared) for name, example in declarations.items()})
        return schema


def choice(**numbers: int) -> Field:
    """An enum with these numbers. The first is its default."""
    choices = tuple(Choice(number, name) for name, number in numbers.items())
    return Field("enum", choices[0], choices=choices)


def _declared(example: Any, inherited: Field | None, is_declared: bool) -> Field:
    if isinstance(example, Mapping):
        return Field("message", schema=((inherited and inherited.schema) or Schema()).extended(example, is_declared))
    if isinstance(example, list) and len(example) == 1:
        (item,) = example
        return replace(
            _declared(item() if isinstance(item, type) else item, None, is_declared), repeated=True, has_default=False
        )
    if isinstance(example, tuple):
        example = choice(**{name: number for number, name in enumerate(example)})
    if isinstance(example, Field):
        return replace(example, is_declared=is_declared)
    if type(example) not in (bool, int, float, str):
        raise TypeError(f"{example!r} declares no field: give a default, a type in a list, or a mapping")
    return Field(type(example).__name__, example, has_default=bool(example), is_declared=is_declared)


def schema_of(descriptor: Descriptor, made: dict[Descriptor, Schema]) -> Schema:
    """A protobuf message's schema. `made` holds those made so far, since a message may hold itself."""
    if descriptor not in made:
        schema = made[descriptor] = Schema()
        schema.descriptor = descriptor
        for field in descriptor.fields:
            repeated = field.default_value == []  # the one way to ask that every release of protobuf has
            choices = tuple(Choice(v.number, v.name) for v in field.enum_type.values) if field.enum_type else ()
            default = next((each for each in choices if each == field.default_value), field.default_value)
            inner = schema_of(field.message_type, made) if field.message_type else None
            kind = "bytes" if field.type == field.TYPE_BYTES else _KINDS[field.cpp_type]
            schema[field.name] = Field(kind, default, repeated, choices, inner, field.has_default_value)
    return made[descriptor]


_STOCK: dict[Descriptor, Schema] = {}
NET, LAYER, V1_LAYER = (
    schema_of(message.DESCRIPTOR, _STOCK)
    for message in (caffe_pb2.NetParameter, caffe_pb2.LayerParameter, caffe_pb2.V1LayerParameter)
)
IGNORED = Field("ignored")
FILLER, SHAPE = (
    Field("message", schema=_STOCK[message.DESCRIPTOR]) for message in (caffe_pb2.FillerParameter, caffe_pb2.BlobShape)
)
