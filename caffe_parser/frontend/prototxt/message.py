"""What is written in a layer, seen through a schema. It answers as a protobuf message does, and notes what is read."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from caffe_parser.diagnostics import odd_character
from caffe_parser.frontend.prototxt.schema import Field, Schema
from caffe_parser.frontend.prototxt.source import Block, Fault, Item
from caffe_parser.frontend.prototxt.values import as_float32, inferred, read_value

_NO_SCHEMA = Schema()


class Message:
    """A field is an attribute. One that the schema lacks has the type that it is written in, and no default."""

    def __init__(self, block: Block, schema: Schema, path: str = "", read: set[str] | None = None) -> None:
        self._block, self._schema, self._path = block, schema, path
        self._read = set() if read is None else read

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        field, items, path = self._schema.get(name), self._block.get(name, ()), self._path + name
        if field is None or field.kind == "ignored":
            if not items:
                return self._unwritten(name)
            values = [self._value(None, item, path) for item in items]
            value = values if len(values) > 1 else values[0]
        elif field.repeated:
            value = [self._value(field, item, path) for item in items]
        elif items:
            value = self._value(field, items[-1], path)
        elif field.schema is not None:
            value = Message({}, field.schema, f"{path}.", self._read)
        else:
            value = as_float32(field.default) if field.kind == "float" else field.default
        self._read.add(path)
        self.__dict__[name] = value
        return value

    def HasField(self, name: str) -> bool:
        """Whether the field is written."""
        if self._schema.file and name not in self._schema:
            raise AttributeError(f"{self._schema.file} has no field `{self._path}{name}`")
        self._read.add(self._path + name)
        return name in self._block

    def ListFields(self) -> list[tuple[Any, Any]]:
        """Each written field, as something with a `name`, and its value."""
        return [(SimpleNamespace(name=name), getattr(self, name)) for name in self._block]

    def __iter__(self) -> Iterator[str]:
        """The names of the written fields."""
        return iter(self._block)

    def __repr__(self) -> str:
        return _as_text(self._block)

    def _value(self, field: Field | None, item: Item, path: str) -> Any:
        if isinstance(item.value, dict) and (field is None or field.schema is not None):
            return Message(item.value, field.schema or _NO_SCHEMA if field else _NO_SCHEMA, f"{path}.", self._read)
        return scalar(field, item, path)

    def _unwritten(self, name: str) -> Any:
        kind = GetMessageClass(self._schema.descriptor) if self._schema.descriptor else None
        if name[0].isupper() and hasattr(kind, name):
            return getattr(kind, name)  # an enum, or one of its values
        if choices := [choice for field in self._schema.values() for choice in field.choices if choice == name]:
            return choices[0]
        raise AttributeError(
            f"`{self._path}{name}` is not written in this layer, and no schema gives its default: "
            "declare it in `fields` of @parses, ask `HasField` first, or give --proto"
        )


def _as_text(block: Block) -> str:
    written = ((name, item.value) for name, items in block.items() for item in items)
    return " ".join(f"{name} {{ {_as_text(x)} }}" if isinstance(x, dict) else f"{name}: {x}" for name, x in written)


def scalar(field: Field | None, item: Item, path: str) -> Any:
    """An item's value, by its field or else as it is written."""
    if isinstance(item.value, dict):
        name = path.rpartition(".")[2]
        raise Fault("invalid-value", f"`{name}` takes a value, not fields", path, item[1:], f"write `{name}: value`")
    try:
        return read_value(field, item.value) if field else inferred(item.value)
    except ValueError as wanted:
        name, odd = path.rpartition(".")[2], odd_character(item.value)
        help = f"it takes {wanted}{odd and f'; {odd}'}"
        raise Fault("invalid-value", f"`{name}` cannot be `{item.value[:60]}`", path, item[1:], help) from None


def text_of(message: Message) -> tuple[Block, str]:
    """What is written in a message, and the path that leads to it."""
    return message._block, message._path
