"""The compilers that a server can run. Each is a command, run in the job's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import Diagnostic


class Compiler(Protocol):
    """What the server needs of a compiler."""

    def capabilities(self) -> pb.Capabilities:
        """What it takes and builds. A limit that it sets replaces the server's."""

    def prepare(self, job: pb.Job, model: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        """The command and the environment variables that compile `model`, a path within `folder`."""

    def problems(self, log: Sequence[str]) -> list[Diagnostic]:
        """What the end of its log says of a failure."""

    def result(self, job: pb.Job, folder: Path) -> tuple[Path, list[str]]:
        """After a success: the file that it built, and what a user should know of it."""
