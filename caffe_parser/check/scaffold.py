"""`check --scaffold`: a plugin to fill in, with a parser for each type of layer that is left."""

import keyword
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import ConversionError, file_error, printable
from caffe_parser.frontend import Imported, Message
from caffe_parser.frontend.prototxt.checks import unread
from caffe_parser.frontend.prototxt.schema import Schema
from caffe_parser.frontend.prototxt.source import Block
from caffe_parser.frontend.steps import FAULTY, UNSUPPORTED, ImportedLayer
from caffe_parser.frontend.weights import StoredLayers, read_weights
from caffe_parser.graph import Names, show
from caffe_parser.output import writing
from caffe_parser.plugins.usual_fields import usual_schema

_HEAD = '''"""Parsers for the layers that caffe-parser does not convert. docs/own-layers.md says what they can do."""

# Replace each `raise` by what the layer computes, and then run:
#   {command}

import numpy as np  # noqa: F401

from caffe_parser import Blob, parses  # noqa: F401
'''
_TAKEN = (*keyword.kwlist, "Blob", "NotImplementedError", "enumerate", "getattr", "layer", "np", "op", "parses")
_MOST_EXAMPLES = 8  # of the layers of one type
_NO_DEFAULT = "some layers leave it out: put the fork's default in place of None, or give --proto"
_NOT_SHOWN = ("name", "type", "bottom", "top", "blobs")


def write_scaffold(
    file: Path, imported: Imported, schema: Schema | None, net: Path, weights: Path | None, options: Mapping[str, Any]
) -> list[str]:
    """Returns notes for the user. `schema` is that of --proto, and `options` are as they were given."""
    by_kind: dict[str, list[ImportedLayer]] = defaultdict(list)
    for each in filter(_is_left, imported.layers):
        by_kind[each.layer.kind].append(each)
    if not by_kind:
        return [f"no layer needs a plugin, so {file} was not written"]
    stored: StoredLayers = {}
    with suppress(ConversionError):  # which has been reported, or there are no weights
        stored = read_weights(weights or net)
    command = _next_command(file, net, weights, options)
    names = Names(_TAKEN)
    parsers = ("\n".join(_parser(kind, layers, schema, stored, names)) for kind, layers in by_kind.items())
    text = "\n\n".join([_HEAD.format(command=printable(command)), *(f"{parser}\n" for parser in parsers)]).encode()
    if file.is_file() and file.read_bytes() != text:
        raise file_error("cannot-write", "the file exists, and may hold your work", file, "choose another name")
    with writing(file, imported.graph.sources) as output:
        output.file.write(text)
    return [f"wrote {file}. Fill it in, and then run: {command}"]


def _is_left(each: ImportedLayer) -> bool:
    """An unknown layer, or a Python layer that its source or our parser did not convert."""
    kind = "" if each.is_valid else each.nodes[-1].type
    return kind == UNSUPPORTED or (kind == FAULTY and each.layer.kind.startswith("Python:"))


def _next_command(file: Path, net: Path, weights: Path | None, options: Mapping[str, Any]) -> str:
    words = ["caffe-parser", "check", *(str(path) for path in (net, weights) if path)]
    for name, given in options.items():
        if isinstance(given, Mapping):
            sign = ":" if name == "input_shape" else "="
            given = [f"{key}{sign}{_joined(value)}" for key, value in given.items()]
        is_repeated = isinstance(given, list | tuple) and name not in ("mean", "scale")
        for value in given if is_repeated else [given]:
            if value is not None and value is not False:
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [_joined(value)])]
    return shlex.join([*words, "--plugin", str(file)])


def _joined(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _parser(
    kind: str, layers: Sequence[ImportedLayer], schema: Schema | None, stored: StoredLayers, functions: Names
) -> Iterator[str]:
    blobs = [[blob.dims for blob in stored.get(each.layer.written_name, ()) if blob] for each in layers]
    bottoms, tops = ({len(getattr(each.layer, side)) for each in layers} for side in ("bottom", "top"))
    yield f"@parses({kind!r}, bottoms={_counts(bottoms)}, tops={_counts(tops)})"
    yield f"def {functions.claim(_identifier(kind.rpartition('.')[2]))}(layer, op):"
    for each, shapes in zip(layers[:_MOST_EXAMPLES], blobs, strict=False):
        yield from (f"    # {printable(line)}" for line in _described(each, shapes))
    if len(layers) > _MOST_EXAMPLES:
        yield f"    # and {len(layers) - _MOST_EXAMPLES} more layers"
    names = Names(_TAKEN)
    if len(bottoms) > 1 or max(bottoms) > 4:
        yield f"    {names.claim('bottoms')} = op.bottoms"
    elif count := max(bottoms):
        variables = [names.claim("x" if count == 1 else f"x{index}") for index in range(count)]
        yield f"    {', '.join(variables)} = op.bottom{'s' * (count > 1)}"
    if any(shapes != blobs[0] for shapes in blobs):
        yield f"    {names.claim('blobs')} = op.weights(*(Blob(f'blob{{n}}', x.dims) for n, x in enumerate(op.stored)))"
    elif blobs[0]:
        variables = [names.claim(f"blob{index}") for index in range(len(blobs[0]))]
        wanted = (f"Blob({name!r}, {shape})" for name, shape in zip(variables, blobs[0], strict=True))
        yield f"    [{', '.join(variables)}] = op.weights({', '.join(wanted)})"
    for path, note in _fields(kind, [each.layer.block for each in layers], schema).items():
        yield f"    {names.claim(_identifier(path[-1]))} = {_reading(path, note is None)}  # {note or _NO_DEFAULT}"
    yield "    raise NotImplementedError('return a value for each top here')"


def _described(each: ImportedLayer, blobs: Sequence[tuple[int, ...]]) -> Iterator[str]:
    layer, edges = each.layer, each.nodes[-1].operands
    yield f"`{layer.name}`, at line {layer.place.line}:"
    for name, edge in zip(layer.bottom, edges, strict=False):
        shape = edge.desc.shape
        yield f"  bottom `{name}` {'of a shape that an earlier layer will give' if shape is None else show(shape)}"
    yield from (f"  blob {index} {show(shape)}" for index, shape in enumerate(blobs))
    yield from (f"  top `{name}`" for name in layer.top)
    yield from (
        f"  {Message({name: items}, Schema())!r}" for name, items in layer.block.items() if name not in _NOT_SHOWN
    )


def _counts(counts: set[int]) -> str:
    return str(min(counts) if len(counts) == 1 else (min(counts), max(counts)))


def _identifier(name: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return ("_" * (not words or words[0].isdigit())) + "_".join(words).lower()


def _fields(kind: str, blocks: Sequence[Block], proto: Schema | None) -> dict[tuple[str, ...], str | None]:
    """The path of each field to read, with a comment, or None if a layer lacks it and nothing gives a default."""
    schema, fields = proto or usual_schema(), dict[tuple[str, ...], str | None]()
    for written in dict.fromkeys(path for block in blocks for path in unread(block, None, ())):
        path = _up_to_a_list(tuple(written.split(".")), blocks, schema)
        values = [_written(block, path) for block in blocks]
        shown = " or ".join(list(dict.fromkeys(filter(None, values)))[:_MOST_EXAMPLES])
        field = _field(schema, path)
        default = f"; by default {_default(field)}" if field and (proto or not all(values)) else ""
        fields[path] = printable(shown[:200] + default) if field or all(values) else None
    if proto:
        squeezed = kind.lower().replace("_", "")
        own = [name for name in proto if name.replace("_", "") == f"{squeezed}param"]
        for message in dict.fromkeys([*(path[0] for path in fields if path[0] != "python_param"), *own]):
            for name, field in ((message in proto and proto[message].schema) or {}).items():
                if field.schema is None:
                    fields.setdefault((message, name), printable(f"not written; by default {_default(field)}"))
    return fields


def _up_to_a_list(path: tuple[str, ...], blocks: Sequence[Block], schema: Schema) -> tuple[str, ...]:
    """A repeated message is read as a whole."""
    for length in range(1, len(path)):
        field = _field(schema, path[:length])
        if (field and field.repeated) or any(len(_items(block, path[:length])) > 1 for block in blocks):
            return path[:length]
    return path


def _items(block: Any, path: Sequence[str]) -> Sequence[Any]:
    items = block.get(path[0], ()) if isinstance(block, dict) else ()
    return _items(items[-1].value, path[1:]) if items and path[1:] else items


def _written(block: Block, path: Sequence[str]) -> str:
    values = (item.value for item in _items(block, path))
    return ", ".join(f"{{ {Message(x, Schema())!r} }}" if isinstance(x, dict) else x for x in values)


def _field(schema: Schema | None, path: Sequence[str]) -> Any:
    field = schema.get(path[0]) if schema else None
    return _field(field.schema, path[1:]) if field and path[1:] else field


def _default(field: Any) -> str:
    if isinstance(field.default, float):
        return f"{field.default:.7g}"
    return "[]" if field.repeated else getattr(field.default, "name", None) or repr(field.default)


def _reading(path: Sequence[str], may_be_absent: bool) -> str:
    code, tests = "layer", []
    for name in path:
        tests.append(f"{code}.HasField({name!r})")
        code = f"{code}.{name}" if name.isascii() and not keyword.iskeyword(name) else f"getattr({code}, {name!r})"
    return f"{code} if {' and '.join(tests)} else None" if may_be_absent else code
