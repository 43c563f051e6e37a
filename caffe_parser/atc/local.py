"""The atc on this machine."""

import re
import shutil
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from caffe_parser.diagnostics import failure, reason

SERVER_VARIABLE = "CAFFE_PARSER_SERVER"
_LOG_TAIL = 1000  # lines that are searched for errors
_HELP_SECONDS = 60


def program() -> str:
    """Its path."""
    if (path := shutil.which("atc")) is None:
        help = f"source CANN's set_env.sh first, or name a compile server with --server or ${SERVER_VARIABLE}"
        raise failure("no-compiler", "there is no `atc` program on the PATH", help)
    return path


def has_flag(name: str) -> bool:
    """Whether its help lists a flag, which may be newer than our own list."""
    if path := shutil.which("atc"):
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocess.run([path, "--help"], capture_output=True, errors="replace", timeout=_HELP_SECONDS)
            return not done.returncode and name in re.findall(r"--(\w+)", done.stdout)
    return False


def run(arguments: Sequence[str], show: Callable[[str], None]) -> tuple[int, Sequence[str]]:
    """Its exit status, as a shell gives it, and the end of what it printed. Each line is shown as it comes."""
    tail: deque[str] = deque(maxlen=_LOG_TAIL)
    try:
        process = subprocess.Popen([program(), *arguments], stdout=subprocess.PIPE, errors="replace")
    except OSError as error:
        raise failure("no-compiler", f"`atc` does not start: {reason(error)}", "check the CANN installation") from None
    with process:
        try:
            for line in process.stdout or ():
                tail.append(line.rstrip().expandtabs())
                show(tail[-1])
        except BaseException:  # we were told to stop
            process.terminate()
            raise
    return 128 - process.returncode if process.returncode < 0 else process.returncode, tail
