"""Running plugins' code, so that it leaves nothing behind for the next conversion to find."""

from __future__ import annotations

import importlib
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from types import ModuleType

import caffe_parser.kernels  # noqa: F401 - imported by a plugin, the built-in kernels would count as the plugin's
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, reading
from caffe_parser.graph.registry import Additions
from caffe_parser.plugins.faults import HELP, described, place_in_plugin
from caffe_parser.plugins.installed import GROUP

_FILE_MODULE = "caffe_parser_plugin"  # not the file's own name, which may be another module's
_ONE_AT_A_TIME = threading.RLock()  # sys.path and sys.modules belong to the whole process


def run_plugins(installed: Sequence[str], named: Sequence[Path | str], additions: Additions) -> None:
    with _ONE_AT_A_TIME, additions.collecting(), ExitStack() as afterwards:
        importlib.invalidate_caches()
        modules = [plugin for plugin in (*installed, *named) if isinstance(plugin, str)]
        # One that the caller has imported must run again, to register here.
        afterwards.callback(_restore, {name: sys.modules.pop(name) for name in {*modules} & {*sys.modules}})
        afterwards.callback(_forget, additions.modules)
        for plugin in dict.fromkeys([*installed, *named]):
            count = additions.count
            _run(plugin, plugin in installed)
            if additions.count == count and plugin not in (*installed, *additions.modules):
                place, help = Place(str(plugin)), "decorate a function with @caffe_parser.parses"
                raise ConversionError(Diagnostic("plugin-fault", "the plugin registers nothing", place, help))


def _run(plugin: Path | str, is_installed: bool) -> None:
    try:
        if isinstance(plugin, Path):
            _run_file(plugin)
        else:
            importlib.import_module(plugin)
    except ConversionError:
        raise
    except (Exception, SystemExit) as error:
        place = place_in_plugin(error)
        notes = (f"an installed package names `{plugin}` as an entry point of `{GROUP}`",) * is_installed
        if place is None and isinstance(error, ModuleNotFoundError):
            help = "reinstall or remove that package" if is_installed else "install it, or give the path of a .py file"
            problem = Diagnostic("plugin-not-found", f"there is no module `{plugin}`", help=help, notes=notes)
        else:
            message = f"the plugin failed on import: {described(error)}"
            problem = Diagnostic("plugin-fault", message, place or Place(str(plugin)), HELP, notes)
        raise ConversionError(problem) from error


def _run_file(file: Path) -> None:
    """From its source, since Python's cache misses an edit made within a second. It may import its neighbours."""
    with reading(file):
        source = file.read_bytes()
    module, folder, before = ModuleType(_FILE_MODULE), file.resolve().parent, set(sys.modules)
    module.__file__ = str(folder / file.resolve().name)
    sys.modules[_FILE_MODULE] = module
    sys.path.append(str(folder))
    try:
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    finally:
        with suppress(ValueError):  # the plugin may have changed the path itself
            del sys.path[~sys.path[::-1].index(str(folder))]
        _forget([_FILE_MODULE, *(name for name in sys.modules.keys() - before if _lies_in(folder, name))])


def _lies_in(folder: Path, module: str) -> bool:
    """Whether the module was found through the plugin's folder, so that another folder may have its namesake."""
    top = module.partition(".")[0]
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    return top != "caffe_parser" and (file == folder / f"{top}.py" or folder / top in file.parents)


def _restore(modules: Mapping[str, ModuleType]) -> None:
    sys.modules.update(modules)
    for name, module in modules.items():
        package, _, child = name.rpartition(".")
        if package in sys.modules:
            setattr(sys.modules[package], child, module)


def _forget(names: Iterable[str]) -> None:
    for name in names:
        module = sys.modules.pop(name, None)
        package, _, child = name.rpartition(".")
        if module and getattr(sys.modules.get(package), child, None) is module:
            delattr(sys.modules[package], child)  # else `from package import child` would not run it again
