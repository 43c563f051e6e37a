"""A layer's parameters as ONNX attributes, typed by a schema that has them, or else by how they are written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from google.protobuf import text_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.fork import Fork
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.syntax import TOKEN
from caffe_parser.frontend.prototxt.values import read_value

Written = dict[str, list[Any]]  # each field's values: the tokens of a scalar, or another Written
Field = tuple[tuple[str, ...], Any, bool]  # its path, its value, and whether its type was inferred

# What any layer may say, now or in the older forms: wiring, weights and training.
_COMMON = {
    *("name", "type", "bottom", "top", "phase", "include", "exclude", "param", "blobs"),
    *("loss_weight", "propagate_down", "blobs_lr", "weight_decay", "blob_share_mode"),
}
_STRING = LayerParameter.DESCRIPTOR.fields_by_name["name"]
_BOOLEANS = {"true": True, "True": True, "false": False, "False": False}


def attributes_of(layer: Layer, fork: Fork | None) -> tuple[dict[str, Any], bool]:
    """The attributes, and whether any one's type was inferred.

    `my_param { size: 3 filler { type: "x" } }` gives `size` and `filler_type`. Namesakes keep their whole path.
    """
    entry = (fork.read(layer) if fork else None) or layer.entry
    tokens = (m[0] for m in TOKEN.finditer(entry.source.text, entry.span[1]) if m[0][0] != "#")
    written = {name: values for name, values in _written(tokens).items() if name not in _COMMON}
    fields = list(_fields(written, cast(Descriptor, entry.message.DESCRIPTOR), ()))
    short = ["_".join(path[1:] or path) for path, _, _ in fields]
    counts, attributes = Counter(short), {}
    for name, (path, value, _) in zip(short, fields, strict=True):
        if (name := name if counts[name] == 1 else "_".join(path)) in attributes:
            raise _refusal(path, f"two fields would both be the attribute `{name}`")
        attributes[name] = value
    return attributes, any(inferred for _, _, inferred in fields)


def _written(tokens: Iterator[str]) -> Written:
    """The fields up to a closing bracket, from text whose syntax has been checked."""
    fields: Written = {}
    values: list[Any] = []
    previous, in_list = "", False
    for token in tokens:
        if token in ("}", ">"):
            break
        if token in ("[", "]"):
            in_list = token == "["
        elif token in ("{", "<"):
            values.append(_written(tokens))
        elif token[0] in "\"'" and previous[:1] in ('"', "'"):
            values[-1].append(token)
        elif token not in (":", ",", ";"):
            if in_list or previous == ":":
                values.append([token])
            else:
                values = fields.setdefault(token, [])
        previous = token
    return fields


def _fields(written: Written, schema: Descriptor | None, prefix: tuple[str, ...]) -> Iterator[Field]:
    known = schema.fields_by_name if schema else {}
    for name, values in written.items():
        path, field = (*prefix, name), known.get(name)
        if all(isinstance(value, dict) for value in values):
            for index, value in enumerate(values):
                inner = (*path, str(index)) if len(values) > 1 else path
                yield from _fields(value, field.message_type if field else None, inner)
        else:
            yield _scalars(values, field, path)
    # Whoever runs the node has no schema to take defaults from.
    for name, field in known.items() if prefix else ():
        if name not in written and field.has_default_value:
            yield (*prefix, name), _plain(field, field.default_value), False


def _scalars(values: list[Any], field: FieldDescriptor | None, path: tuple[str, ...]) -> Field:
    if any(isinstance(value, dict) for value in values):
        raise _refusal(path, "the field is both a value and a message")
    typed = None
    if field and not field.message_type:
        with suppress(ValueError):  # a fork may give one of our names another type
            typed = [_plain(field, read_value(field, tokens)) for tokens in values]
    try:
        items = typed or [_inferred(tokens) for tokens in values]
    except ValueError:
        raise _refusal(path, "the value is no number, name or quoted text of an attribute's size") from None
    if {int, float} == (kinds := set(map(type, items))):
        items = list(map(float, items))
    elif len(kinds) > 1 or any(isinstance(item, int) and not -(2**63) <= item < 2**63 for item in items):
        raise _refusal(path, "no type of attribute holds these values")
    repeats = len(items) > 1 or (typed and field and _repeats(field))
    return path, tuple(items) if repeats else items[0], not typed


def _repeats(field: FieldDescriptor) -> bool:
    assert field.containing_type
    return hasattr(getattr(GetMessageClass(field.containing_type)(), field.name), "extend")


def _plain(field: FieldDescriptor, value: Any) -> Any:
    """An enum goes by its name, since forks number them differently."""
    return field.enum_type.values_by_number[value].name if field.enum_type else value


def _inferred(tokens: list[str]) -> Any:
    token = tokens[0]
    if token[0] in "\"'":
        return read_value(_STRING, tokens)
    if token.isidentifier() and token.lower() not in ("inf", "infinity", "nan"):
        return _BOOLEANS.get(token, token)
    try:
        return text_format.ParseInteger(token, is_signed=True, is_long=True)
    except ValueError:
        return text_format.ParseFloat(token)


def _refusal(path: tuple[str, ...], message: str) -> LayerError:
    return LayerError(message, field=".".join(path), code="invalid-value", help="correct it, or use --plugin")
