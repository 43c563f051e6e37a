"""A process that outlives the server, to end its compilers and remove its folders should it be killed.

Each line of input is JSON that lists what exists now. The input ends when the server does, however it does.
This file runs as a script, and imports only the standard library.
"""

import json
import os
import shutil
import signal
import sys
from contextlib import suppress


def kill_group(leader: int) -> None:
    """End a process and all that it started."""
    with suppress(OSError):  # all have ended already
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)  # no groups there, and no atc: the one compiler is one process
        else:
            os.killpg(leader, signal.SIGKILL)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    groups, folders = [], []
    for line in sys.stdin:
        if line.endswith("\n"):
            groups, folders = json.loads(line)
    for leader in groups:
        kill_group(leader)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
