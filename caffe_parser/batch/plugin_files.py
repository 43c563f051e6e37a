"""The code behind a job's plugins and Python layers, which is as much an input as its weights."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

from caffe_parser.batch.job import Job
from caffe_parser.own_code import is_in_library
from caffe_parser.plugins.installed import installed_plugins


class PluginModules:
    """The plugins that are installed or that a job names as modules, and its `python_path`. Finding them runs none."""

    def __init__(self) -> None:
        invalidate_caches()
        self._installed = installed_plugins()
        self._files_of = cache(_files_of)

    def names(self, job: Job) -> list[str | Path]:
        """The modules, and then the folders."""
        named = (name for name in job.options.get("plugin", ()) if isinstance(name, str))
        return [*self._installed, *named, *job.options.get("python_path", ())]

    def files(self, job: Job) -> list[Path]:
        """All their code: to find which of it is imported would run it, and a new file can change that."""
        return [file for name in self.names(job) for file in self._files_of(name, job.folder)]


def _files_of(name: str | Path, home: Path) -> list[Path]:
    if isinstance(name, Path):  # it stays relative to the job file's folder
        found = (file for file in (home / name).rglob("*.py") if _is_own(file))
        return sorted(name / file.relative_to(home / name) for file in found)
    try:
        spec = find_spec(name.partition(".")[0])
    except (ImportError, ValueError):
        return []
    if spec and spec.submodule_search_locations:
        return sorted(file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py"))
    return [Path(spec.origin)] if spec and spec.origin and spec.has_location else []


def own_code(plugin_files: Iterable[Path]) -> list[Path]:
    """The user's code among a conversion's plugins and the modules that are loaded, which they may have imported."""
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return list(filter(_is_own, {*plugin_files, *(Path(file) for file in loaded if isinstance(file, str))}))


@cache
def _is_own(file: Path) -> bool:
    return not is_in_library(file) and file.is_file()
