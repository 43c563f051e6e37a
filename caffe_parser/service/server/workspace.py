"""Each job's private folder and compiler process, which are both removed when the job ends."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from caffe_parser.service.protocol import TOKEN_VARIABLE
from caffe_parser.service.server import janitor

_LINE_BYTES = 4096
_POLL_SECONDS = 0.02


class Workspace:
    """Keeps a janitor process told of the folders and compilers that exist."""

    def __init__(self, work_dir: Path | None) -> None:
        self._work_dir = work_dir
        self._groups: set[int] = set()
        self._folders: set[str] = set()
        self._janitor = subprocess.Popen(
            [sys.executable, "-I", janitor.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env=_environment(),
            start_new_session=True,
        )

    def close(self) -> None:
        """Wait for the janitor to end."""
        self._janitor.communicate()

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """A job's folder, which is removed at the end."""
        folder = tempfile.mkdtemp(prefix="caffe-parser-job-", dir=self._work_dir)
        self._folders.add(folder)
        self._tell_janitor()
        try:
            yield Path(folder).absolute()
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            self._folders.remove(folder)
            self._tell_janitor()

    async def run(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        seconds: float,
        on_line: Callable[[str], Awaitable[None]],
    ) -> int | None:
        """Run `command` in `folder`. Returns its exit status, or None where it took more than `seconds`.

        The command's whole process group is killed at the end, also if this call is cancelled.
        """
        due = time.monotonic() + seconds
        # A file, not a pipe: a child that the compiler leaves behind would hold a pipe open.
        log = folder / "compiler.log"
        with log.open("ab") as sink, log.open("rb") as source:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**_environment(), "TMPDIR": str(folder), **variables},
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
            self._groups.add(process.pid)
            self._tell_janitor()
            try:
                while process.poll() is None:
                    if time.monotonic() > due:
                        return None
                    if line := _whole_line(source):
                        await on_line(_decode(line))
                    await asyncio.sleep(0 if line else _POLL_SECONDS)
            finally:
                janitor.kill_group(process.pid)
                process.wait()
                self._groups.remove(process.pid)
                self._tell_janitor()
            while line := source.readline(_LINE_BYTES):
                await on_line(_decode(line))
                await asyncio.sleep(0)
        return process.returncode

    def _tell_janitor(self) -> None:
        assert self._janitor.stdin
        with suppress(OSError):  # jobs can do without it
            self._janitor.stdin.write(json.dumps([list(self._groups), list(self._folders)]).encode() + b"\n")


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}


def _whole_line(log: BinaryIO) -> bytes:
    """The next line, or nothing while the compiler is still writing it."""
    line = log.readline(_LINE_BYTES)
    if line.endswith(b"\n") or len(line) == _LINE_BYTES:
        return line
    log.seek(-len(line), os.SEEK_CUR)
    return b""


def _decode(line: bytes) -> str:
    return line.decode(errors="replace").rstrip().expandtabs()
