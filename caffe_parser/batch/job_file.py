"""A job file, checked whole and expanded into jobs."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from caffe_parser.batch.claims import Claims
from caffe_parser.batch.job import LOCAL_SUFFIXES, REMOTE_SUFFIXES, Job
from caffe_parser.batch.keys import KEYS, TEMPLATES, read_value
from caffe_parser.batch.templates import filled, label, placeholders
from caffe_parser.diagnostics import ConversionError, Place, quoted
from caffe_parser.options.int8 import ONLY_WITH_INT8
from caffe_parser.service.client.options import CREDENTIALS, CompileOptions
from caffe_parser.targets.formats import FORMATS, ONNX
from caffe_parser.yaml_file import EXPANDED_BYTES, Faults, Node, read_document, read_path

JOBS = 20_000
SECTIONS = ["defaults", "jobs", "left_out", "state"]

_KEYS_HELP = "the keys are listed in docs/batch.md"
_EXAMPLE = "write `jobs:`, and under it each job as `- {net: a.prototxt, weights: a.caffemodel, output: a.onnx}`"


@dataclass(frozen=True)
class JobFile:
    jobs: list[Job]
    state: Path
    left_out: dict[str, str]  # the files that `--init` gave no job, and why


@dataclass(frozen=True)
class _Choice:
    """One value of a key. None takes the key back to its built-in default."""

    value: Any
    line: int
    size: int
    is_default: bool
    in_matrix: bool
    is_valid: bool = True


def read_job_file(path: Path, report: Path | None = None) -> JobFile:
    """Raises ConversionError with every fault. `report` is one more file that the run will write."""
    reader = _Reader(path)
    root = read_document(reader.faults)
    sections = reader.sections(root)
    defaults = reader.choices(sections["defaults"], is_default=True) if "defaults" in sections else {}
    jobs = [job for entry in reader.entries(sections, root) for job in reader.expanded(entry, defaults)]
    state, line = reader.state(sections.get("state"))
    left_out = reader.left_out(sections.get("left_out"), jobs)

    claims = Claims(reader.faults, reader.folder, jobs)
    for job, output_line in zip(jobs, reader.output_lines, strict=True):
        claims.add_job(job, output_line)
    claims.add(state, "the state file", line)
    if report:
        claims.add(report.absolute(), "the report", 0)
    if reader.faults:
        raise reader.faults.error()
    return JobFile(jobs, reader.folder / state, left_out)


def _unusable(values: dict[str, Any], suffix: str) -> dict[str, str]:
    """The given keys that mean nothing for this kind of output, each with the reason."""
    made = FORMATS.get(suffix) or FORMATS[f".{values.get('format', ONNX.name)}"]
    reasons = dict.fromkeys(made.foreign_options, f"it is for ONNX, and this job makes {made.name.upper()}")
    if "verify" in reasons or suffix in REMOTE_SUFFIXES:
        reasons["verify"] = f"only an .onnx can be verified, and not an {suffix}"
    if not values.get("int8"):
        reasons |= dict.fromkeys(ONLY_WITH_INT8, "it is for a job with `int8: true`")
    if suffix in LOCAL_SUFFIXES:
        remote = [key for key in values if KEYS[key]["stage"] == "compile"]
        reasons |= dict.fromkeys(remote, f"it is for a compile server, and an {suffix} needs none")
    return {key: reason for key, reason in reasons.items() if key in values}


class _Reader:
    def __init__(self, path: Path) -> None:
        self.faults, self.folder = Faults(path), path.absolute().parent
        self.output_lines: list[int] = []
        self._count = self._size = 0

    def sections(self, root: Node) -> dict[str, Node]:
        sections = root.value if isinstance(root.value, dict) else {}
        for key, node in sections.items():
            if key not in SECTIONS and not key.startswith("x-"):
                help = f"the top level takes {quoted(SECTIONS)}, and keys that begin with `x-` to hold anchors"
                self.faults.unknown("unknown-key", f"there is no section `{key}`", node.line, key, SECTIONS, help)
        return {key: node for key, node in sections.items() if node.value is not None}

    def entries(self, sections: dict[str, Node], root: Node) -> list[Node]:
        jobs = sections.get("jobs")
        if jobs and isinstance(jobs.value, list) and jobs.value:
            return [entry for entry in jobs.value if entry.value is not None] or jobs.value
        self.faults.add("missing-key", "the file has no list of `jobs`", (jobs or root).line, _EXAMPLE)
        return []

    def state(self, node: Node | None) -> tuple[Path, int]:
        try:
            if node:
                if (path := read_path(node.data())).suffix.lower() == ".state":
                    return path, node.line
                raise ValueError("the name must end with .state, so that no other file is replaced by mistake")
        except ValueError as error:
            self.faults.add("bad-option", f"state: {error}", node.line if node else 0, "write `state: out/jobs.state`")
        return Path(f".{self.faults.file.name}.state"), 0

    def left_out(self, node: Node | None, jobs: list[Job]) -> dict[str, str]:
        """Without the files that have been given a job since."""
        if not node:
            return {}
        if not isinstance(reasons := node.data(), dict) or not all(isinstance(x, str) for x in reasons.values()):
            help = "under it, write each file as `path: why it has no job`"
            self.faults.add("bad-option", "`left_out` is not a table of files and reasons", node.line, help)
            return {}
        used = {path for job in jobs for path in (job.net, job.weights)}
        return {file: reason for file, reason in reasons.items() if Path(file) not in used}

    def choices(self, node: Node, *, is_default: bool = False) -> dict[str, list[_Choice]]:
        """Each key's values: one, or as many as the matrix lists."""
        given = self.faults.mapping(node, "`defaults`" if is_default else "a job", [*KEYS, "matrix"], _KEYS_HELP)
        matrix = given.pop("matrix", None)
        choices = {key: [self._choice(key, item, is_default, False)] for key, item in given.items()}
        if matrix and matrix.value is not None:
            axes = self.faults.mapping(matrix, "`matrix`", [key for key in KEYS if key not in TEMPLATES], _KEYS_HELP)
            for key, axis in axes.items():
                if isinstance(axis.value, list) and axis.value:
                    choices[key] = [self._choice(key, item, is_default, True) for item in axis.value]
                else:
                    help = "write its values in brackets, as in `opset: [11, 13]`"
                    self.faults.add("bad-option", f"the matrix has no list for `{key}`", axis.line, help)
                    choices[key] = [_Choice(None, axis.line, 0, is_default, True, is_valid=False)]
        return choices

    def expanded(self, entry: Node, defaults: dict[str, list[_Choice]]) -> Iterator[Job]:
        choices = defaults | self.choices(entry)
        if not isinstance(entry.value, dict):
            return
        self._count += math.prod(map(len, choices.values()))
        if self._count > JOBS:
            raise self.faults.too_large(f"has more than the limit of {JOBS:,} jobs", entry.line)
        for combination in itertools.product(*choices.values()):
            self._spend(sum(choice.size for choice in combination), entry.line)
            if job := self._job(dict(zip(choices, combination, strict=True)), entry.line):
                yield job

    def _spend(self, size: int, line: int) -> None:
        self._size += size
        if self._size > EXPANDED_BYTES:
            raise self.faults.too_large(f"passes the limit of {EXPANDED_BYTES >> 20} MB once expanded", line)

    def _choice(self, key: str, node: Node, is_default: bool, in_matrix: bool) -> _Choice:
        try:
            value = None if node.value is None else read_value(key, node.data())
            return _Choice(value, node.line, node.size, is_default, in_matrix)
        except ValueError as error:
            self.faults.add("bad-option", f"{key}: {error}", node.line, KEYS[key]["help"])
            return _Choice(None, node.line, node.size, is_default, in_matrix, is_valid=False)

    def _job(self, chosen: dict[str, _Choice], line: int) -> Job | None:
        """None where a fault leaves no output to check further."""
        values = {key: choice.value for key, choice in chosen.items() if choice.value is not None}
        self._require(chosen, "net", line, "give the prototxt's path")
        self._require(chosen, "output", line, "give the file to write, such as out/net.onnx")
        if not (named := self._name_and_output(chosen, line)):
            return None
        name, output = named
        suffix = output.suffix.lower()
        if suffix in REMOTE_SUFFIXES:
            self._require(chosen, "server", line, f"an {suffix} is built on a compile server: give its HOST:PORT")
        left_out = []
        for key, reason in _unusable(values, suffix).items():
            if values.pop(key) is not False:
                self._check_left_out(key, chosen[key], reason, line)
                left_out.append(key)
        options = {key: value for key, value in values.items() if KEYS[key]["stage"] != "job"}
        try:
            CompileOptions(**options)
        except ConversionError as error:  # keys that exclude or need each other
            for fault in error.diagnostics:
                self.faults.add(fault.code, fault.message, line, fault.help)
            return None
        self.output_lines.append(line if chosen["output"].is_default else chosen["output"].line)
        return Job(
            name=name,
            place=Place(str(self.faults.file), line),
            folder=self.folder,
            net=values.get("net", Path()),
            weights=values.get("weights"),
            output=output,
            options=options,
            verify=values.get("verify", False),
            timeout=values.get("timeout"),
            left_out=tuple(left_out),
        )

    def _require(self, chosen: dict[str, _Choice], key: str, line: int, help: str) -> None:
        if key not in chosen or (chosen[key].value is None and chosen[key].is_valid):
            self.faults.add("missing-key", f"the job has no `{key}`", line, help)

    def _check_left_out(self, key: str, choice: _Choice, reason: str, line: int) -> None:
        """A default holds where it can, but a job may not itself ask for what will not be done."""
        if not choice.is_default:
            help = "remove the key, or move it to `defaults`, where it holds only for the jobs that can use it"
            self.faults.add("bad-option", f"{key}: {reason}", choice.line, help)
        elif choice.in_matrix:
            self.faults.add("bad-option", f"{key}: {reason}", line, f"take this job out of the matrix with `{key}: ~`")

    def _name_and_output(self, chosen: dict[str, _Choice], line: int) -> tuple[str, Path] | None:
        values = {
            key: c.value for key, c in chosen.items() if key not in TEMPLATES and (c.in_matrix or c.value is not None)
        }
        name = chosen["name"].value if "name" in chosen else None
        if name:
            values["name"] = self._filled("name", chosen, values, line)
            if values["name"] is None:
                return None
        if (text := self._filled("output", chosen, values, line)) is None:
            return None
        try:
            output = read_path(text)
            if output.suffix.lower() not in LOCAL_SUFFIXES + REMOTE_SUFFIXES:
                raise ValueError(f"the suffix of `{text}` names no format")
        except ValueError as error:
            self.faults.add("bad-option", f"output: {error}", chosen["output"].line, KEYS["output"]["help"])
            return None
        if not name:
            return output.as_posix(), output
        skipped = (*placeholders(name), *CREDENTIALS)
        varied = [key for key, choice in chosen.items() if choice.in_matrix and key not in skipped]
        variant = ", ".join(
            label(key, values[key]) if key == "fp16" else f"{key} {label(key, values[key])}" for key in varied
        )
        return values["name"] + (f" ({variant})" if variant else ""), output

    def _filled(self, key: str, chosen: dict[str, _Choice], values: dict[str, Any], line: int) -> str | None:
        if key not in chosen or (template := chosen[key].value) is None:
            return None
        used = placeholders(template)
        if any(not chosen[name].is_valid for name in used if name in chosen):
            return None
        for name in used:
            if name not in values:
                message = f"{key}: the job has no value for `{{{name}}}`"
                at = line if chosen[key].is_default else chosen[key].line
                self.faults.unknown("bad-option", message, at, name, list(values), "give that key, or a matrix of it")
                return None
        self._spend(sum(len(values[name]) if name == "name" else chosen[name].size for name in used), line)
        return filled(template, values)
