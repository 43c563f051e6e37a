"""What commands show: results on standard output, problems and progress on standard error."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from caffe_parser.columns import wrapped
from caffe_parser.diagnostics import Diagnostic, failure, printable, reason

_PATIENCE = 0.3  # seconds of work before a bar is worth importing


def set_up_standard_output() -> None:
    """Make a write that fails, as on a full disk, raise ConversionError. That holds for `--help` too."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if not sys.stdout.isatty() and sys.stdout is sys.__stdout__:
        file = _RedirectedOutput(sys.stdout.fileno(), "w", closefd=False)
        is_unbuffered = sys.stdout.write_through  # as with `python -u`
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(file), sys.stdout.encoding, line_buffering=is_unbuffered)
    sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the console's code page


class _RedirectedOutput(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            raise  # as after `| head`, which click ends quietly
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # or Python would fail again as it exits
            message = f"cannot write to standard output: {reason(error)}"
            help = "send it to a disk with room"
            raise failure("cannot-write", message, help) from None


def terminal_width(*, err: bool = False) -> int | None:
    """The columns of standard output, or of standard error. None for a file or a pipe, where lines stay whole."""
    if not (sys.stderr if err else sys.stdout).isatty():
        return None
    import shutil

    return shutil.get_terminal_size().columns


def show(*lines: str) -> None:
    """Print results that may hold users' names."""
    width = terminal_width()
    for line in lines:
        click.echo("\n".join(wrapped(printable(line), width)))


def show_problems(diagnostics: Sequence[Diagnostic]) -> None:
    width = terminal_width(err=True)
    for index, diagnostic in enumerate(diagnostics):
        text = "\n".join(part for line in diagnostic.lines(width) for part in wrapped(line, width))
        label, colon, rest = text.partition(":")
        click.echo("\n" * bool(index) + click.style(label, fg="red", bold=True) + colon + rest, err=True)
    if len(diagnostics) > 1:
        click.echo(f"\n{len(diagnostics)} problems", err=True)


@contextmanager
def progress_bar(label: str, in_bytes: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A callback for (work done, work in all) that draws a bar, on a terminal and for long work only."""
    due = time.monotonic() + _PATIENCE if sys.stderr.isatty() else float("inf")
    draw: Callable[[int, int], None] | None = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal draw
            if draw is None and done < total and time.monotonic() > due:
                draw = stack.enter_context(_bar(label, in_bytes))
            if draw:
                draw(done, total)
                if done >= total:  # another bar may need the line
                    stack.close()
                    draw = None

        yield report


@contextmanager
def _bar(label: str, in_bytes: bool) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskProgressColumn, TransferSpeedColumn

    figures = (DownloadColumn(), TransferSpeedColumn()) if in_bytes else (TaskProgressColumn(),)
    with Progress(label, BarColumn(), *figures, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
