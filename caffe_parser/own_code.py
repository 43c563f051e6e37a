"""The user's own code: what tells it from an installed library, and a place in it."""

import site
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path

from caffe_parser.diagnostics import Place


def place_in(file: str, line: int) -> Place:
    """A line of code, with its text."""
    text = ""
    with suppress(OSError, IndexError):
        text = (
            Path(file).read_text(encoding="utf-8-sig", errors="replace").split("\n")[line - 1].rstrip() if line else ""
        )
    return Place(file, line, text=text, column=len(text) - len(text.lstrip()), width=len(text.strip()))


def is_in_library(path: Path) -> bool:
    """Whether it belongs to Python, to an installed package or to us."""
    return any(map(path.is_relative_to, _libraries()))


@cache
def _libraries() -> list[str | Path]:
    python = sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs")
    return [*python, *site.getsitepackages(), site.getusersitepackages(), Path(__file__).parent]
