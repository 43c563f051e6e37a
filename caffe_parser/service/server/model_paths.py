"""Refuse a model that could lead its compiler to a file outside the job's folder.

The walk follows the format's schema through every message, so it finds tensors and attributes wherever they
are nested, and steps over weights. Where a key or a value is repeated, every copy must pass.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import onnx

from caffe_parser import wire
from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated import ge_ir_pb2
from caffe_parser.diagnostics import ConversionError, failure

_FIELDS = 4_000_000
_DEPTH = 64
_TEXT_BYTES = 1 << 20
_CLIMBS = re.compile(r"(^|[/\\])\.\.($|[/\\])")
_ABSOLUTE = re.compile(r"[/\\~]|[A-Za-z]:[/\\]")
# Ops that are there to open a file or to load code, whatever their operands are called.
_FILE_OPS = re.compile(r"File|Dataset|^(Save|Restore|MergeV2Checkpoints|EPContext|FrameworkOp)")
_AIR_TYPES = {bytes([number]) for number in ge_ir_pb2.DataType.values()}
_EXTERNAL_DATA_KEYS = ("location", "offset", "length", "checksum")


def check_model(path: Path, format: int, side_files: Collection[str], *, for_atc: bool) -> None:
    """Part of atc is closed, and may name a file after an op. ONNX Runtime names none after anything."""
    root = onnx.ModelProto if format == pb.FORMAT_ONNX else ge_ir_pb2.ModelDef
    with path.open("rb") as file:
        try:
            _Walk(file, side_files, for_atc).message(root.DESCRIPTOR, 0, path.stat().st_size, 0)
        except wire.WireError as error:
            raise _refusal(f"it is no protobuf message: {error}", "send it in the format stated") from None


class _Walk:
    def __init__(self, file: BinaryIO, side_files: Collection[str], names_are_paths: bool) -> None:
        self._file, self._side_files, self._names_are_paths = file, side_files, names_are_paths
        self._count = 0

    def message(self, schema: Any, start: int, end: int, depth: int, *, external: bool = False) -> str | None:
        """Check a message. If it is a value, return a text of it that names no side file."""
        if depth > _DEPTH:
            raise _refusal(f"it is nested more than {_DEPTH} deep", "use fewer subgraphs within subgraphs")
        is_location, foreign = False, None
        for known, field in self._payloads(schema, start, end):
            text = None
            if known.message_type:
                is_external = known.name == "external_data"
                text = self.message(known.message_type, field.start, field.end, depth + 1, external=is_external)
                text = text if known.name in ("value", "list") else None
            elif known.name in ("s", "strings") or (external and known.name == "value"):
                text = self._value(field)
            elif known.name in ("key", "name"):
                name = self._name(field)
                is_location |= name == "location"
                if external and name not in _EXTERNAL_DATA_KEYS:
                    raise _refusal(f"its external data has the key `{name[:200]}`", "use ONNX's own keys")
            elif known.name in ("type", "op_type") and _FILE_OPS.search(op := self._name(field)):
                raise _refusal(f"it has an op of type `{op[:200]}`, which opens files", "remove that op")
            if text is not None and text not in self._side_files:
                foreign = text
        if is_location and foreign is not None:
            reason = f"it keeps data in `{foreign[:200]}`, which is not a side file of the job"
            raise _refusal(reason, "send each side file with the model, and refer to it by name alone")
        return foreign

    def _payloads(self, schema: Any, start: int, end: int) -> Iterator[tuple[Any, wire.Field]]:
        """The fields that hold text, bytes or messages, each with its entry in the schema."""
        for field in wire.fields(self._file, start, end):
            self._count += 1
            if self._count > _FIELDS:
                raise _refusal(f"it has more than {_FIELDS:,} fields", "send it as ONNX, with weights as raw data")
            known = schema.fields_by_number.get(field.number)
            if field.kind == wire.BYTES:
                if known is None or known.name == "bt":  # opaque bytes may hold a graph, or a path
                    reason = f"field {field.number} of its {schema.name} is not one that the server can check"
                    raise _refusal(reason, "upgrade the server, or send a model that caffe-parser wrote")
                yield known, field
            elif known and known.name == "dtype" and self._bytes(field) not in _AIR_TYPES:
                # A tensor of strings could hand a path to an op that atc folds.
                raise _refusal("it has a tensor of a type that ge_ir.proto lacks", "send the model as ONNX")

    def _value(self, field: wire.Field) -> str:
        if _ABSOLUTE.match(text := self._name(field)) or _CLIMBS.search(text):
            raise _refusal(f"it holds the path `{text[:200]}`", "refer only to side files, by name alone")
        return text

    def _name(self, field: wire.Field) -> str:
        text = self._bytes(field).decode(errors="replace")
        # C code would stop at a NUL, and see another name.
        if "\0" in text or (self._names_are_paths and _CLIMBS.search(text)):
            help = "rename that layer or blob, without `..` or NUL"
            raise _refusal(f"`{text[:200]}` could lead out of the job's folder", help)
        return text

    def _bytes(self, field: wire.Field) -> bytes:
        if field.end - field.start > _TEXT_BYTES:
            raise _refusal("a name or an attribute is longer than 1 MiB", "shorten it")
        return wire.bytes_between(self._file, field.start, field.end)


def _refusal(reason: str, help: str) -> ConversionError:
    return failure("model-refused", f"the server refuses the model: {reason}", help)
