"""A fork's own caffe.proto, in which a plugin reads its layers."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from caffe_parser._generated.caffe_pb2 import FillerParameter, LayerParameter, V1LayerParameter
from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, Place, file_error, reading
from caffe_parser.extras import needing_extra
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.source import Entry
from caffe_parser.frontend.prototxt.syntax import read_again
from caffe_parser.graph import Edge

_HELP = "give the fork's src/caffe/proto/caffe.proto, as it was compiled"
_NET_FIELDS: dict[type[Message], str] = {LayerParameter: "layer", V1LayerParameter: "layers"}


@dataclass(frozen=True)
class Fork:
    file: Path
    net: Descriptor

    @classmethod
    def of(cls, file: Path) -> Fork:
        """The schema lives in a pool of its own, so that any number of forks can meet in one process."""
        from google.protobuf import descriptor_pb2, descriptor_pool

        pool, nets = descriptor_pool.DescriptorPool(), []
        for schema in descriptor_pb2.FileDescriptorSet.FromString(_compiled(file)).file:
            try:
                nets.append(
                    pool.AddSerializedFile(schema.SerializeToString()).message_types_by_name.get("NetParameter")
                )
            except TypeError as error:
                raise file_error("bad-proto", f"protobuf refuses the schema: {error}", file, _HELP) from None
        if (net := next(filter(None, reversed(nets)), None)) is None:
            raise file_error("bad-proto", "the schema has no message `NetParameter`", file, _HELP)
        return cls(file, net)

    def read(self, layer: Layer) -> Entry | None:
        """The layer in the fork's message for it. None for a net's `input`, which is not written as a layer."""
        if (name := _NET_FIELDS.get(type(layer.entry.message))) is None:
            return None
        field = self.net.fields_by_name.get(name)
        if field is None or field.message_type is None:
            raise LayerError(f"`NetParameter` in {self.file} has no `{name}` messages", code="bad-proto", help=_HELP)
        entry = read_again(layer.entry, GetMessageClass(field.message_type)())
        help = f"{self.file} lacks it too: correct the name, or give the schema of the fork that ran this net"
        entry.faults = [replace(fault, help=help) if fault.code == "unknown-field" else fault for fault in entry.faults]
        entry.faults += [fault for fault in layer.faults if fault not in layer.entry.faults]  # found by an upgrade
        return entry


class ForkOpBuilder(OpBuilder):
    """Takes fillers in the fork's message too."""

    def weights(self, *blobs: Blob) -> list[Edge]:
        return super().weights(*map(_with_our_filler, blobs))


def _with_our_filler(blob: Blob) -> Blob:
    if not isinstance(blob.filler, Message):
        return blob
    text = text_format.MessageToString(blob.filler)
    try:
        return replace(blob, filler=text_format.Parse(text, FillerParameter()))
    except text_format.ParseError:  # only an error if the values are ever asked of it
        return replace(blob, filler=FillerParameter(type=" ".join(text.split())))


def _compiled(file: Path) -> bytes:
    """The schema and its imports as a FileDescriptorSet. In a process of its own, protoc's errors can be read."""
    import subprocess
    import tempfile

    with reading(file):
        file.open("rb").close()
    with needing_extra("proto", "--proto"):
        import grpc_tools
    # protoc splits an include path at `:` and `=`, so it starts in the schema's folder. Python must not import there.
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "schema.pb"
        well_known = Path(grpc_tools.__file__).parent / "_proto"
        run = (
            "import os, sys; from grpc_tools import protoc; os.chdir(sys.argv[1]); sys.exit(protoc.main(sys.argv[1:]))"
        )
        arguments = ["-I.", f"-I{well_known}", "--include_imports", f"-o{result}", f"./{file.name}"]
        command = [sys.executable, "-c", run, str(file.absolute().parent), *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        if done.returncode:
            raise ConversionError(*_problems(file, done.stderr.decode(errors="replace")))
        return result.read_bytes()


def _problems(file: Path, log: str) -> list[Diagnostic]:
    placed = re.findall(r"^(.+?):(\d+):\d+: (?!warning)(.*?)\.?\r?$", log, re.MULTILINE)
    return [
        Diagnostic("bad-proto", f"protoc: {message}", Place(str(file.parent / name), int(line)), _HELP)
        for name, line, message in placed[:5]
    ] or [Diagnostic("bad-proto", f"protoc: {log.strip()[-300:]}", Place(str(file)), _HELP)]
