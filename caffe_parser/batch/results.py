"""What became of each job."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from caffe_parser.batch.job import Job
from caffe_parser.columns import aligned
from caffe_parser.diagnostics import Diagnostic, quoted


@dataclass(frozen=True)
class Figures:
    """What an inventory says of a converted model. The state file keeps them, for the runs that skip the job."""

    size: int  # in bytes
    parameters: int
    multiply_adds: int | None
    inputs: Sequence[str]  # each one's name and shape
    outputs: Sequence[str]


@dataclass(frozen=True)
class Outcome:
    """A skipped job has the notes, figures and verification of the run that made its files."""

    job: Job
    status: Literal["converted", "skipped", "failed"]
    seconds: float = 0.0
    diagnostics: Sequence[Diagnostic] = ()
    files: Sequence[Path] = ()  # relative to the job file
    notes: Sequence[str] = ()
    verification: dict[str, Any] | None = None
    figures: Figures | None = None

    def remark(self) -> str:
        """The table's last column: the codes of a failure, or the files and what holds for them."""
        if self.diagnostics:
            return ", ".join(dict.fromkeys(problem.code for problem in self.diagnostics))
        checked = ["verified"] if self.verification else []
        return "; ".join([*(file.as_posix() for file in self.files), *checked, *self.job.notes])


@dataclass(frozen=True)
class Results:
    """What `run_batch` returns."""

    outcomes: Sequence[Outcome]  # in the file's order
    seconds: float
    left_out: Mapping[str, str] = field(default_factory=dict)  # the files that no job converts, and why

    @property
    def failed(self) -> list[Outcome]:
        """The outcomes of the jobs that failed."""
        return [outcome for outcome in self.outcomes if outcome.status == "failed"]

    def counts(self) -> dict[str, int]:
        """How many jobs have each status."""
        statuses = [outcome.status for outcome in self.outcomes]
        return {status: statuses.count(status) for status in ("converted", "skipped", "failed")}

    def problems(self) -> list[Diagnostic]:
        """Each once, with the jobs that it stopped: those of a matrix mostly fail alike."""
        stopped: dict[Diagnostic, list[str]] = defaultdict(list)
        for outcome in self.failed:
            for problem in outcome.diagnostics:
                stopped[problem].append(outcome.job.name)
        return [replace(each, notes=(*each.notes, f"it stopped {quoted(jobs, 4)}")) for each, jobs in stopped.items()]

    def missing_layers(self) -> dict[str, list[str]]:
        """The prototxts that each unknown layer type blocks, the type that blocks most coming first."""
        blocked: dict[str, set[str]] = defaultdict(set)
        for outcome in self.failed:
            for problem in outcome.diagnostics:
                if problem.code == "unknown-layer":
                    # Only the message tells one Python layer from another.
                    layer_type = problem.message.partition("`")[2].rpartition("`")[0] or problem.place.layer_type
                    blocked[layer_type].add(outcome.job.net.as_posix())
        return {name: sorted(blocked[name]) for name in sorted(blocked, key=lambda name: (-len(blocked[name]), name))}

    def lines(self, width: int | None = None) -> list[str]:
        """The table that the command prints, made to fit `width`, with its notes and totals."""
        rows = [("job", "status", "seconds", "result")]
        for each in self.outcomes:
            seconds = "" if each.status == "skipped" else f"{each.seconds:.2f}"
            rows.append((each.job.name, each.status, seconds, each.remark()))
        lines = aligned(rows, right=[2], width=width)
        noted = [each for each in self.outcomes if each.status == "converted" and each.notes]
        lines += [""] * bool(noted) + [f"note: {each.job.name}: {note}" for each in noted for note in each.notes]
        if missing := self.missing_layers():
            lines += ["", "missing layer types, by the models that each blocks:"]
            lines += [f"{len(nets):>5}  {name}: {quoted(nets, 3)}" for name, nets in missing.items()]
        if self.left_out:
            lines += ["", f"left out, with no job: {quoted(self.left_out, 3)}"]
        totals = ", ".join(f"{count} {status}" for status, count in self.counts().items())
        return [*lines, "", f"{totals} in {self.seconds:.1f} s"]
