"""The code behind a job's plugins, which is as much an input as its weights."""

import site
import sys
import sysconfig
from functools import cache
from importlib import invalidate_caches
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from caffe_parser.batch.job import Job

GROUP = "caffe_parser.plugins"  # as in plugins/installed.py, which cannot be imported without NumPy


class PluginModules:
    """The plugins that a job names as modules, and those that are installed. Finding them runs none."""

    def __init__(self) -> None:
        invalidate_caches()
        self._installed = sorted(entry.module for entry in entry_points(group=GROUP))
        self._files_of = cache(_files_of)

    def names(self, job: Job) -> list[str]:
        return [*self._installed, *(name for name in job.options.get("plugin", ()) if isinstance(name, str))]

    def files(self, job: Job) -> list[Path]:
        # The whole package: to find one of its modules would run it.
        return [file for name in self.names(job) for file in self._files_of(name.partition(".")[0])]


def _files_of(name: str) -> list[Path]:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return []
    if spec and spec.submodule_search_locations:
        return sorted(file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py"))
    return [Path(spec.origin)] if spec and spec.origin and spec.has_location else []


class OwnCode:
    """The user's modules that plugins import. Make only one: it watches the process for good."""

    def __init__(self) -> None:
        libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
        libraries += [str(Path(sys.base_prefix, "DLLs")), str(Path(__file__).parents[1])]
        self._is_own = cache(lambda file: not any(map(Path(file).is_relative_to, libraries)) and Path(file).is_file())
        self._executed: set[str] = set()
        sys.addaudithook(self._notice)  # a plugin's neighbours have left sys.modules by the time the job ends

    def begin_job(self) -> None:
        self._executed.clear()

    def files(self) -> list[Path]:
        """Those that ran in this job, and those still loaded from an earlier one."""
        loaded = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
        return [Path(file) for file in {*self._executed, *loaded} if isinstance(file, str) and self._is_own(file)]

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._executed.add(getattr(arguments[0], "co_filename", ""))
