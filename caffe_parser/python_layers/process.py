"""The process that runs the user's code. What that code prints, changes or starts stays there, and ends with it."""

import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from caffe_parser.python_layers.messages import Line, Reads, Recheck, Refused, Request, Start, WantsWeights

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from caffe_parser.python_layers.runner.serve import serve; serve()"
# The same order of sets in every run, no windows, and no threads that nothing here would keep busy.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8"}


class Process:
    """It starts with the first request, and again after one that ended it. `files` are those that the code has read."""

    def __init__(self, folders: Sequence[Path], version: int | None) -> None:
        self._folders, self._version = list(folders), version
        self.files: dict[Path, None] = {}
        self._child: Any = None
        self._cleanup = ExitStack()

    def ask(self, request: Request | Recheck, weights: Callable[[list[tuple[int, ...]]], Any] | None = None) -> Any:
        """The answer, or `Refused`. `weights` gives the layer's blobs for their shapes."""
        try:
            if not self._child:
                self._start()
            self._send(request)
            while isinstance(reply := pickle.load(self._child.stdout), Reads | WantsWeights):
                if isinstance(reply, Reads):
                    self.files[reply.file] = None
                else:
                    self._send(weights and weights(reply.shapes))
            return reply
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            refused = self._ending()
            self.close()
            return refused
        except BaseException:
            self.close()  # it would still wait for an answer
            raise

    @property
    def is_running(self) -> bool:
        """Whether it still has the layers that it was given."""
        return bool(self._child)

    def close(self) -> None:
        """End it, and any process that it started."""
        self._cleanup.close()
        self._child = None

    def _start(self) -> None:
        self._log = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._child = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *(str(Path(entry).absolute()) for entry in _library_path())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
        )
        self._cleanup.callback(_end, self._child)
        self._send(Start(self._folders, self._version))

    def _send(self, message: Any) -> None:
        self._child.stdin.write(pickle.dumps(message))
        self._child.stdin.flush()

    def _ending(self) -> Refused:
        """Why it ended, from the stack that Python wrote as it did."""
        self._log.seek(0)
        stack = self._log.read().decode("unicode_escape", "replace")
        # The main thread comes last.
        frames = re.findall(r'File "(.*)", line (\d+)', stack.rpartition("(most recent call first)")[2])
        lines = tuple(Line(file, int(number)) for file, number in frames if Path(file) in self.files)
        if limit := re.search(r"Timeout \((\d+):(\d+):([\d.]+)\)", stack):
            seconds = 3600 * int(limit[1]) + 60 * int(limit[2]) + float(limit[3])
            help = "look for an endless loop. If the code is only slow, raise the limit with --set Python.seconds=N"
            return Refused("too-slow", f"the layer's code is past the limit of {seconds:g} seconds", help, lines)
        if "Traceback" in stack:  # which it writes only before it has taken over its streams
            message = f"Python could not start the process for the layer's code: {stack.strip().splitlines()[-1]}"
            return Refused("python-layer-fault", message, "install caffe-parser again")
        help = "look for a call that crashes or exits or, if memory ran out, use a smaller input"
        return Refused("python-layer-fault", "the layer's code ended the process that ran it", help, lines)


def _library_path() -> list[str]:
    """`sys.path` without the working folder or the script's, where a file could hide a library, unless we lie there."""
    home = Path(__file__).parents[2]
    return [entry for index, entry in enumerate(sys.path) if (index and entry) or Path(entry).absolute() == home]


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL) if hasattr(os, "killpg") else child.kill()
    with suppress(OSError), child:  # closes the pipes, and waits
        pass
