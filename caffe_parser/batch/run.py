"""`run_batch`: skip the jobs that are up to date, run the others, and record each as it ends."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from caffe_parser.batch.cluster import run_on_cluster
from caffe_parser.batch.job import Job
from caffe_parser.batch.job_file import JobFile, read_job_file
from caffe_parser.batch.pool import run_locally
from caffe_parser.batch.report import report_writer
from caffe_parser.batch.results import Outcome, Results
from caffe_parser.batch.state import State
from caffe_parser.diagnostics import failure
from caffe_parser.output import writing


@dataclass(frozen=True)
class Progress:
    """`done` of the `total` jobs that need running have ended. It may bring the last of them, or a warning."""

    done: int
    total: int
    outcome: Outcome | None = None
    warning: str = ""


def run_batch(
    jobs: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    report: str | PathLike[str] | None = None,
    force: bool = False,
    watch: Callable[[Progress], None] | None = None,
) -> Results:
    """Run a job file, in `workers` local processes or on the Dask cluster of `scheduler`.

    A faulty file raises ConversionError before any work. A job that fails raises nothing: see `Results.failed`.
    `watch` gets each `Progress`, on the caller's thread.
    """
    start = time.monotonic()
    if workers is not None and (scheduler or workers < 1):
        help = "leave it out with a scheduler: a cluster has its own workers"
        raise failure("bad-option", "`workers` is a number of local processes, from 1", help)
    job_file = read_job_file(Path(jobs), Path(report) if report else None)
    with ExitStack() as stack:
        if report:  # opened first, so that a bad path is found before the work
            render, target = report_writer(Path(report)), stack.enter_context(writing(Path(report)))
        outcomes = _run(job_file, workers, scheduler, force, watch or (lambda _: None))
        results = Results(outcomes, time.monotonic() - start, job_file.left_out)
        if report:
            target.file.write(render(results))
    return results


def _run(
    job_file: JobFile, workers: int | None, scheduler: str | None, force: bool, watch: Callable[[Progress], None]
) -> list[Outcome]:
    state = State(job_file.state)
    outcomes = {
        job.output: Outcome(
            job, "skipped", 0, (), list(map(Path, record.files)), record.notes, record.verification, record.figures
        )
        for job in job_file.jobs
        if not force and (record := state.current(job))
    }
    state.tidy()
    # Big ones first, so that none is left to run alone at the end.
    due = sorted((job for job in job_file.jobs if job.output not in outcomes), key=_size, reverse=True)
    done = 0

    def warn(text: str) -> None:
        watch(Progress(done, len(due), warning=text))

    if due:
        watch(Progress(0, len(due)))
        with closing(run_on_cluster(due, scheduler, warn) if scheduler else run_locally(due, workers)) as finished:
            for done, (outcome, record) in enumerate(finished, 1):
                if record:
                    state.add(record)
                outcomes[outcome.job.output] = outcome
                watch(Progress(done, len(due), outcome))
        if state.trouble:
            warn(state.trouble)
    return [outcomes[job.output] for job in job_file.jobs]


def _size(job: Job) -> int:
    size = 0
    for path in job.sources():
        with suppress(OSError):  # the job itself will say what is wrong
            size += (job.folder / path).stat().st_size
    return size
