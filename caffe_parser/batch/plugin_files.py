"""The code behind a job's plugins, which is as much an input as its weights."""

import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

from caffe_parser.batch.job import Job
from caffe_parser.plugins.installed import installed_plugins


class PluginModules:
    """The plugins that a job names as modules, and those that are installed. Finding them runs none."""

    def __init__(self) -> None:
        invalidate_caches()
        self._installed = installed_plugins()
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


def own_code(plugin_files: Iterable[Path]) -> list[Path]:
    """The user's code among a conversion's plugins and the modules that are loaded, which they may have imported."""
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return list(filter(_is_own, {*plugin_files, *(Path(file) for file in loaded if isinstance(file, str))}))


@cache
def _is_own(file: Path) -> bool:
    return not any(map(file.is_relative_to, _libraries())) and file.is_file()


@cache
def _libraries() -> list[str | Path]:
    python = sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs")
    return [*python, *site.getsitepackages(), site.getusersitepackages(), Path(__file__).parents[1]]
