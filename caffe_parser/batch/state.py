"""What earlier runs made, and from what.

The file has a line of JSON for each finished job, added as the job ends, and an output's last line counts.
Each line gives its own format, so one that is torn, or is from a later release, costs a rerun of one job.
A new field needs a default. A field whose meaning changes needs a new format.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec

from caffe_parser.batch.fingerprints import Fingerprint, Fingerprints
from caffe_parser.batch.job import Job
from caffe_parser.batch.plugin_files import PluginModules
from caffe_parser.batch.results import Figures
from caffe_parser.diagnostics import ConversionError
from caffe_parser.output import writing


class Record(msgspec.Struct, frozen=True):
    """Paths are relative to the job file, unless it gives them otherwise."""

    format: Literal[1]
    output: str
    recipe: str
    inputs: dict[str, Fingerprint]
    files: dict[str, Fingerprint]  # the output, and then its side files
    plugin_files: tuple[str, ...] = ()  # of modules: which there are can change while the job stays the same
    notes: tuple[str, ...] = ()
    verification: dict[str, Any] | None = None
    figures: Figures | None = None


class State:
    """Failing to keep it stops no job: `trouble` then says why the next run will repeat some."""

    def __init__(self, path: Path) -> None:
        self.path, self.trouble = path, ""
        self._records: dict[str, Record] = {}
        self._fingerprints = Fingerprints()
        self._plugins = PluginModules()
        self._is_tidy = True
        with suppress(OSError), path.open("rb") as file:
            for line in file:
                count = len(self._records)
                with suppress(ValueError, msgspec.MsgspecError, RecursionError):
                    record = msgspec.json.decode(line, type=Record)
                    self._records[record.output] = record
                self._is_tidy &= len(self._records) > count

    def current(self, job: Job) -> Record | None:
        """The job's record, if running the job would make what is already there."""
        record = self._records.get(job.output.as_posix())
        if not record or record.recipe != job.recipe() or record.output not in record.files:
            return None
        if record.plugin_files != tuple(file.as_posix() for file in self._plugins.files(job)):
            return None
        if any(path.as_posix() not in record.inputs for path in job.sources()):  # a sample was added
            return None
        if (dumps := job.options.get("dump_passes")) and not (job.folder / dumps).is_dir():
            return None
        for table in (record.files, record.inputs):
            for name, earlier in table.items():
                now = self._fingerprints.of(job.folder / name, earlier)
                if not now or now.sha256 != earlier.sha256:
                    return None
                self._is_tidy &= now == earlier
                table[name] = now
        return record

    def tidy(self) -> None:
        """Drop the lines that no longer count, and keep the stamps of files that were touched but are the same."""
        if not self._is_tidy:
            with self._noting_trouble(), writing(self.path) as output:
                output.file.write(msgspec.json.Encoder().encode_lines(list(self._records.values())))

    def add(self, record: Record) -> None:
        """Append the record of a job that has just succeeded."""
        with self._noting_trouble():
            line = msgspec.json.encode(record) + b"\n"
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(line)

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError, ConversionError):
            self.trouble = f"cannot write {self.path}, so the next run will repeat jobs: move it with `state:`"
