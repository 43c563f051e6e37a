"""The inventory of a batch, as a page and as a spreadsheet."""

from __future__ import annotations

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from defusedcsv import csv

from caffe_parser.diagnostics import Diagnostic, printable
from caffe_parser.reports.page import rendered

if TYPE_CHECKING:
    from caffe_parser.batch.results import Outcome, Results


class Row(NamedTuple):
    """One line of the inventory. The names of the fields head the spreadsheet's columns."""

    job: str
    status: str
    net: str
    weights: str = ""
    output: str = ""
    bytes: int | None = None
    parameters: int | None = None
    multiply_adds: int | None = None
    inputs: str = ""
    outputs: str = ""
    verified: str = ""
    error: float | None = None  # the largest in any output, as a share of its largest value
    seconds: float | None = None
    problem_codes: str = ""
    problem: str = ""  # the first, or why a file was left out
    notes: str = ""


@dataclass
class Blocker:
    """One cause of failure, such as an unknown layer type, with the first problem of that kind."""

    example: Diagnostic
    jobs: list[str] = field(default_factory=list)
    alone: int = 0  # how many of them have no other cause, as far as they could be checked


def inventory_page(results: Results) -> bytes:
    """The page: the totals, what blocks the failures, each job, and the files that were left out."""
    rows = list(map(_row, results.outcomes))
    return rendered("batch.html", results=results, rows=rows, blockers=_blockers(results))


def inventory_csv(results: Results) -> bytes:
    """A row for each job, and for each file that was left out. The library keeps a name from being a formula."""
    rows = [*map(_row, results.outcomes), *(Row("", "left out", x, problem=why) for x, why in results.left_out.items())]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Row._fields)
    writer.writerows([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it in the local code page


def _row(outcome: Outcome) -> Row:
    job, problems, verification = outcome.job, outcome.diagnostics, outcome.verification
    errors = [each["error"] for each in verification["outputs"]] if verification else []
    row = Row(
        job.name,
        outcome.status,
        job.net.as_posix(),
        job.weights.as_posix() if job.weights else "",
        job.output.as_posix(),
        verified="yes" if verification else "no",
        error=max((error for error in errors if error is not None), default=None),
        seconds=None if outcome.status == "skipped" else round(outcome.seconds, 2),
        problem_codes=", ".join(dict.fromkeys(problem.code for problem in problems)),
        problem=problems[0].message if problems else "",
        notes="; ".join([*outcome.notes, *job.notes]),
    )
    if not (figures := outcome.figures):
        return row
    return row._replace(
        bytes=figures.size,
        parameters=figures.parameters,
        multiply_adds=figures.multiply_adds,
        inputs="; ".join(figures.inputs),
        outputs="; ".join(figures.outputs),
    )


def _blockers(results: Results) -> list[Blocker]:
    """Those that stop most jobs come first."""
    blockers: dict[tuple[str, ...], Blocker] = {}
    for outcome in results.failed:
        for problem in outcome.diagnostics:
            blockers.setdefault(_cause(problem), Blocker(problem))
        for cause in (causes := set(map(_cause, outcome.diagnostics))):
            blockers[cause].jobs.append(outcome.job.name)
            blockers[cause].alone += len(causes) == 1
    return sorted(blockers.values(), key=lambda blocker: (-len(blocker.jobs), -blocker.alone))


def _cause(problem: Diagnostic) -> tuple[str, ...]:
    """What problems have in common if one remedy would serve them all."""
    if problem.code == "unknown-layer":  # only the message tells one Python layer from another
        return (problem.message,)
    return problem.code, problem.place.layer_type, problem.place.field
