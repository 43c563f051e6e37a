"""A file as chunks and a SHA-256, the same in both directions."""

import hashlib
from collections.abc import Generator
from pathlib import Path
from typing import BinaryIO, TypeVar

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, failure

CHUNK_BYTES = 1 << 20
Message = TypeVar("Message", pb.CompileRequest, pb.CompileResponse)

# Until it has seen a larger block freed, glibc hands each chunk's memory back to the kernel and faults it in
# again, which doubles the cost of a transfer. See M_MMAP_THRESHOLD in mallopt(3).
bytes(16 * CHUNK_BYTES)


def outgoing(path: Path, message: type[Message], chunk_bytes: int = CHUNK_BYTES) -> Generator[Message, None, None]:
    """The messages that send a file: its chunks, and then its digest."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(chunk_bytes):
            digest.update(chunk)
            yield message(chunk=chunk)
    yield message(sha256=digest.digest())


class Incoming:
    """Writes what arrives, and holds it to the size and the digest that the sender states."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self.size, self.received, self.complete = size, 0, False
        self._file, self._digest = file, hashlib.sha256()

    def add(self, chunk: bytes) -> None:
        """Write the next chunk."""
        self.received += len(chunk)
        if self.received > self.size:
            raise damaged(f"it is longer than the {self.size} bytes stated")
        self._digest.update(chunk)
        self._file.write(chunk)

    def finish(self, sha256: bytes) -> None:
        """Check the whole file, and mark it `complete`."""
        if self.received < self.size:
            raise damaged(f"{self.received} of its {self.size} bytes arrived")
        if sha256 != self._digest.digest():
            raise damaged("its SHA-256 is not the one stated")
        self.complete = True


def damaged(how: str) -> ConversionError:
    """The error for a file that did not arrive as it was sent."""
    help = "try again; if it recurs, look at any proxy between client and server"
    return failure("transfer-damaged", f"a file was damaged on the way: {how}", help)
