"""caffe-parser batch"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from caffe_parser.cli.model_options import FILE
from caffe_parser.cli.terminal import show, show_problems, terminal_width
from caffe_parser.diagnostics import printable

if TYPE_CHECKING:
    from caffe_parser.batch.run import Progress


@click.command("batch")
@click.argument("jobs", type=FILE, required=False, metavar="JOBS.yaml")
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="Jobs to run at once; one a core by default.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, over a shared file system.")
@click.option("--report", type=FILE, metavar="FILE", help="Write the results: .html, .csv, .json or JUnit .xml.")
@click.option("--force", is_flag=True, help="Also run the jobs that are up to date.")
@click.option("--init", type=FILE, metavar="DIR", help="Write JOBS.yaml, or DIR/jobs.yaml, for the models under DIR.")
def command(
    jobs: Path | None, workers: int | None, scheduler: str | None, report: Path | None, force: bool, init: Path | None
) -> None:
    """Convert many models, as a YAML file lists them.

    Like make, it skips what is up to date. A job that fails stops no other.

    \b
    Examples:
      caffe-parser batch --init models
      caffe-parser batch models/jobs.yaml --report results.html
    """
    if init:
        if workers or scheduler or report or force:
            raise click.UsageError("--init only writes a job file, and takes no other option")
        from caffe_parser.batch.starter import init_batch

        show(*init_batch(init, jobs).lines())
        return
    if jobs is None:
        raise click.UsageError("give a job file, or write one with --init DIR")
    if workers and scheduler:
        raise click.UsageError("--workers and --scheduler exclude each other: a cluster has its own workers")
    if report and report.suffix.lower() not in (".html", ".csv", ".json", ".xml"):
        raise click.BadParameter("end the name with .html, .csv, .json or .xml", param_hint="'--report'")
    from caffe_parser.batch.run import run_batch

    with _bar() if sys.stderr.isatty() else nullcontext(_log) as watch:
        results = run_batch(jobs, workers=workers, scheduler=scheduler, report=report, force=force, watch=watch)
    show_problems(results.problems())
    show(*results.lines(terminal_width()))
    sys.exit(1 if results.failed else 0)


def _line(progress: Progress) -> str:
    if progress.outcome:
        return printable(f"[{progress.done}/{progress.total}] {progress.outcome.status} {progress.outcome.job.name}")
    return progress.warning and printable(f"warning: {progress.warning}")


def _log(progress: Progress) -> None:
    if line := _line(progress):
        click.echo(line, err=True)


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    """For a terminal, where only failures and warnings get lines of their own."""
    from rich import progress as rich
    from rich.console import Console

    last = rich.TextColumn("{task.description}", markup=False)
    columns = (rich.SpinnerColumn(), rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeElapsedColumn(), last)
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=0)

        def draw(progress: Progress) -> None:
            name = printable(progress.outcome.job.name) if progress.outcome else ""
            bar.update(task, completed=progress.done, total=progress.total, description=name)
            if progress.warning or (progress.outcome and progress.outcome.status == "failed"):
                bar.console.out(_line(progress), highlight=False)

        yield draw
