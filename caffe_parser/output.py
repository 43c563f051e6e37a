"""Output files that appear whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from caffe_parser.diagnostics import file_error


class Output:
    """A main file and any side files, out of sight until `writing` has ended well."""

    def __init__(self, target: Path, cleanup: ExitStack) -> None:
        self.target = target
        self._cleanup = cleanup
        # A missing folder is made only on success; until then the files lie in the nearest that exists.
        self._home = next(folder for folder in target.parents if folder.exists())
        self._files: dict[str, BinaryIO] = {}
        self._stage: Path | None = None
        self.file = self.side_file(target.name)

    def side_file(self, name: str) -> BinaryIO:
        """Open a file that will lie beside the main one."""
        file = self._nameless_file() or (self._staging() / name).open("xb")
        self._cleanup.callback(_discard, file)
        self._files[name] = file
        return file

    def size(self) -> int:
        """The bytes written so far, to all the files."""
        return sum(file.tell() for file in self._files.values())

    def finish(self) -> Path:
        """Close the files, and return where the main one can be read before it is published."""
        stage = self._staging()
        for name, file in self._files.items():
            if not file.closed:
                file.flush()
                if not (stage / name).exists():
                    # Any `src_dir_fd` makes Python call linkat, which follows the link to the file itself.
                    os.link(f"/proc/self/fd/{file.fileno()}", stage / name, src_dir_fd=file.fileno())
                file.close()
        return stage / self.target.name

    def _publish(self) -> None:
        stage, folder = self.finish().parent, self.target.parent
        folder.mkdir(parents=True, exist_ok=True)
        if len(self._files) == 1:
            (stage / self.target.name).replace(self.target)
            return
        # The main file leaves first and arrives last, so that it never stands beside another model's data.
        earlier = Path(tempfile.mkdtemp(dir=stage))
        moves = [(folder / name, earlier / name) for name in self._files if (folder / name).is_file()]
        moves += [(stage / name, folder / name) for name in reversed(self._files)]
        with ExitStack() as undo:
            for source, destination in moves:
                source.replace(destination)
                undo.callback(destination.replace, source)
            undo.pop_all()

    def _nameless_file(self) -> BinaryIO | None:
        """On Linux a file can have no name yet, so that not even a kill leaves litter."""
        if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
            with suppress(OSError):  # some file systems cannot
                return os.fdopen(os.open(self._home, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
        return None

    def _staging(self) -> Path:
        if self._stage is None:
            self._stage = Path(tempfile.mkdtemp(prefix=".caffe-parser-", dir=self._home))
            self._cleanup.callback(shutil.rmtree, self._stage, ignore_errors=True)
        return self._stage


def _discard(file: BinaryIO) -> None:
    with suppress(OSError):  # on a full disk, closing fails again and would hide the first error
        file.close()


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to replace an input, a folder or a device."""
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, this never raises
        return
    if not path.is_file():
        raise file_error("cannot-write", "the output is a folder or a device", path, "give a file's name")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise file_error("cannot-write", "the output is one of the inputs", path, "choose another name")


@contextmanager
def writing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Output]:
    """Write `path`, making its folder if need be. On any failure, what was there before stays."""
    check_target(path, inputs)
    target = Path(os.path.realpath(path))
    try:
        with ExitStack() as cleanup:
            output = Output(target, cleanup)
            yield output
            output._publish()
    except OSError as error:
        message = f"cannot write the file: {(error.strerror or str(error)).lower()}"
        help = "choose a folder that you may write to, on a disk with room"
        raise file_error("cannot-write", message, path, help) from None
