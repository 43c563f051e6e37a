"""Output files that appear whole or not at all, with the permissions of the files that they replace."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from caffe_parser.diagnostics import failure, file_error, reason
from caffe_parser.output.scratch import descriptor_path, lock_of, remove_abandoned, scratch_folder

if TYPE_CHECKING:
    from caffe_parser.output.publishing import MainWriter


class Output:
    """A main file and any side files, out of sight until `writing` has ended well.

    On Linux they have no names until they need them, so that not even a kill leaves them behind.
    """

    def __init__(self, target: Path, inputs: Sequence[Path], cleanup: ExitStack) -> None:
        self.target, self._inputs, self._cleanup = target, inputs, cleanup
        # A missing folder is made only on success; until then the files lie in the nearest that exists.
        self._home = next(folder for folder in target.parents if folder.exists())
        remove_abandoned(self._home)
        self._files: dict[str, BinaryIO] = {}
        self._nameless: dict[str, Path] = {}  # the paths of their descriptors
        self._write_main: MainWriter | None = None
        self.file = self._open(target.name)

    def side_files(self, names: Sequence[str], write_main: MainWriter) -> list[BinaryIO]:
        """Open files that will lie beside the main one.

        To replace an earlier model safely, `write_main` is asked for a second main file, with other names for them.
        """
        for name in names:
            check_target(self.target.with_name(name), self._inputs)
        self._write_main = write_main if names else None
        return [self._open(name) for name in names]

    def size(self) -> int:
        """The bytes written so far, to all the files."""
        return sum(file.tell() for file in self._files.values())

    def finish(self) -> Path:
        """End the writing, and return where this process can read the main file before it is published."""
        if self._is_one_nameless_file():
            self.file.flush()
            return self._nameless[self.target.name]
        return self._named_files()[0]

    def _publish(self) -> None:
        self.finish()
        self.target.parent.mkdir(parents=True, exist_ok=True)
        if self._is_one_nameless_file() and not lock_of(self.target).exists():
            with suppress(FileExistsError):  # a new file needs no hidden name on its way
                self._link(self.target.name, self.target)
                return
        from caffe_parser.output.publishing import publish, publish_with_side_files

        main, *sides = self._named_files()
        if self._write_main:
            publish_with_side_files(main, sides, self.target, self._write_main)
        else:
            publish(main, self.target)

    def _open(self, name: str) -> BinaryIO:
        file = self._files[name] = self._open_nameless(name) or (self._scratch / name).open("xb")
        self._cleanup.callback(_discard, file)
        return file

    def _open_nameless(self, name: str) -> BinaryIO | None:
        if hasattr(os, "O_TMPFILE"):
            with suppress(OSError):  # some file systems cannot
                file = os.fdopen(os.open(self._home, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
                if path := descriptor_path(file):
                    self._nameless[name] = path
                    return file
                file.close()
        return None

    def _is_one_nameless_file(self) -> bool:
        return len(self._files) == len(self._nameless) == 1

    def _named_files(self) -> list[Path]:
        """Close the files, and return their paths in the scratch folder. The main file is first."""
        for name, file in self._files.items():
            if name in self._nameless:
                self._link(name, self._scratch / name)
            file.close()
        return [self._scratch / name for name in self._files]

    def _link(self, name: str, path: Path) -> None:
        # Any `src_dir_fd` makes Python call linkat, which follows the descriptor's path to the file itself.
        os.link(self._nameless[name], path, src_dir_fd=self._files[name].fileno())
        del self._nameless[name]

    @cached_property
    def _scratch(self) -> Path:
        return self._cleanup.enter_context(scratch_folder(self._home))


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
def writing(path: Path, inputs: Sequence[Path] = ()) -> Iterator[Output]:
    """Write `path`, making its folder if need be. On any failure, what was there before stays."""
    check_target(path, inputs)
    target = Path(os.path.realpath(path))
    try:
        with ExitStack() as cleanup:
            output = Output(target, inputs, cleanup)
            yield output
            output._publish()
    except OSError as error:
        message = f"cannot write the file: {reason(error)}"
        help = "choose a folder that you may write to, on a disk with room"
        raise file_error("cannot-write", message, path, help) from None
