"""The check that no file is written twice, and that no output replaces an input."""

import os
from functools import cache
from pathlib import Path

from caffe_parser.batch.job import Job
from caffe_parser.service.client.options import CREDENTIALS
from caffe_parser.yaml_file import Faults


class Claims:
    """The files that the jobs read, and those that are written so far."""

    def __init__(self, faults: Faults, folder: Path, jobs: list[Job]) -> None:
        self._faults = faults
        # Links are followed, and case is ignored as on Windows and macOS, so that a file is right everywhere.
        self._identity = cache(lambda path: os.path.realpath(folder / path).casefold())
        self._writers: dict[str, str] = {}
        self._readers = {self._identity(faults.file.absolute()): "the job file"}
        for job in jobs:
            for path in (*job.sources(), *(job.options[name] for name in CREDENTIALS if name in job.options)):
                self._readers.setdefault(self._identity(path), f"an input of the job at line {job.place.line}")

    def add_job(self, job: Job, line: int) -> None:
        """Claim all that a job writes."""
        is_free = self.add(job.output, "the output", line)
        if is_free and job.output.suffix.lower() == ".onnx":  # past 2 GB, the weights go beside it
            self.add(job.output.with_name(f"{job.output.name}.data"), "the output's data file", line)
        if ranges := job.options.get("save_ranges"):
            self.add(ranges, "the file of `save_ranges`", line)
        if folder := job.options.get("dump_passes"):
            self.add(folder, "the folder of `dump_passes`", line)

    def add(self, path: Path, what: str, line: int) -> bool:
        """Claim a file for writing. If it is taken, record a fault and return False."""
        identity = self._identity(path)
        if identity in self._readers:
            self._faults.add("output-is-input", f"{what}, `{path}`, is {self._readers[identity]}", line, "rename it")
        elif identity in self._writers:
            help = "give each its own name, in more than letter case; with a matrix, put each `{key}` in the output"
            self._faults.add("repeated-output", f"{what}, `{path}`, is also {self._writers[identity]}", line, help)
        else:
            self._writers[identity] = f"{what} at line {line}" if line else what
            return True
        return False
