"""The compilers that a server can run. Each is a command, run in the job's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import Diagnostic


class Built(NamedTuple):
    """A file that a compiler built, what a user should know of it, and what the compiler added to its name."""

    path: Path
    notes: list[str]
    tag: str = ""


class Compiler(Protocol):
    """What the server needs of a compiler."""

    def capabilities(self) -> pb.Capabilities:
        """What it takes and builds. A limit that it sets replaces the server's."""

    def prepare(self, job: pb.Job, model: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        """The command and the environment variables that compile `model`, a path within `folder`."""

    def problems(self, log: Sequence[str]) -> list[Diagnostic]:
        """What the end of its log says of a failure."""

    def results(self, job: pb.Job, folder: Path) -> list[Built]:
        """After a success: the model, and then any other file that the job asked for."""
