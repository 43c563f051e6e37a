"""Whole processes, timed side by side. A child's peak memory starts from ours, so this one imports little."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

PEERS_VARIABLE = "CAFFE_PARSER_BENCHMARK_PEERS"
CAFFE_PARSER = [sys.executable, "-m", "caffe_parser"]
OPENCV_4 = "from cv2.dnn import readNetFromCaffe"

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    written: int  # bytes in the output file


def model_files(folder: Path) -> tuple[Path, Path]:
    return folder / "net.prototxt", folder / "weights.caffemodel"


def peer(statement: str) -> str | None:
    """The peers' interpreter, if that import works in it."""
    python = os.environ.get(PEERS_VARIABLE, sys.executable)
    return python if subprocess.run([python, "-c", statement], capture_output=True).returncode == 0 else None


def compare(commands: Mapping[str, Command], output: Path, turns: int = 7) -> dict[str, Cost]:
    """Each command's median run. They take turns, so that a slow spell hits all."""
    runs = [{name: once(each, output) for name, each in commands.items()} for _ in range(turns)]
    return {name: median_low(run[name] for run in runs) for name in commands}


def once(command: Command, output: Path) -> Cost:
    """One run. The files that it wrote as `output` are deleted."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"failed: {command}")
    files = list(output.parent.glob(f"{output.name}*"))
    written = sum(file.stat().st_size for file in files)
    for file in files:
        file.unlink()
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, written)
