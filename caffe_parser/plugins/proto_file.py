"""A fork's own caffe.proto, in which a plugin reads its layers."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import Descriptor

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, file_error, reading
from caffe_parser.extras import needing_extra
from caffe_parser.frontend.prototxt.schema import Schema, schema_of

_HELP = "give the fork's src/caffe/proto/caffe.proto, as it was compiled"


def layer_schema(file: Path) -> Schema:
    """The fields of a layer, in today's form or the older one."""
    made, schema = dict[Descriptor, Schema](), Schema()
    net = schema_of(_net_message(file), made)
    for form in (field.schema for name in ("layers", "layer") if (field := net.get(name)) and field.schema):
        schema.update(form)
        schema.descriptor = form.descriptor
    if not schema:
        raise file_error("bad-proto", "`NetParameter` has no `layer` messages", file, _HELP)
    for each in (schema, *made.values()):
        each.file = str(file)
    return schema


def _net_message(file: Path) -> Descriptor:
    """It lives in a pool of its own, so that any number of forks can meet in one process."""
    pool, nets = descriptor_pool.DescriptorPool(), list[Descriptor | None]()
    for schema in descriptor_pb2.FileDescriptorSet.FromString(_compiled(file)).file:
        try:
            nets.append(pool.AddSerializedFile(schema.SerializeToString()).message_types_by_name.get("NetParameter"))
        except TypeError as error:
            raise file_error("bad-proto", f"protobuf refuses the schema: {error}", file, _HELP) from None
    if (net := next(filter(None, reversed(nets)), None)) is None:
        raise file_error("bad-proto", "the schema has no message `NetParameter`", file, _HELP)
    return net


def _compiled(file: Path) -> bytes:
    """The schema and its imports as a FileDescriptorSet. In a process of its own, protoc's errors can be read."""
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
