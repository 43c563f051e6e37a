"""Running plugins, so that what they register holds for one conversion alone."""

import builtins
import threading
from collections.abc import Sequence
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, reading
from caffe_parser.plugins.decorators import LOADING, REGISTERED, Registration
from caffe_parser.plugins.faults import HELP, described, place_in_plugin
from caffe_parser.plugins.importer import Importer
from caffe_parser.plugins.installed import GROUP

_ONE_AT_A_TIME = threading.RLock()
# Python runs a library only once, so what it registered then is kept for the next plugin that imports it so.
_BY_IMPORT: dict[tuple[str, tuple[str, ...]], list[Registration]] = {}


class Plugin(NamedTuple):
    registrations: list[Registration]
    files: list[Path]  # of its own modules


def run_plugins(installed: Sequence[str], named: Sequence[Path | str]) -> list[Plugin]:
    """What the process has registered, and then each plugin."""
    with _ONE_AT_A_TIME:
        invalidate_caches()
        plugins = [Plugin(list(REGISTERED), [])]
        for source in dict.fromkeys([*installed, *named]):
            plugins.append(plugin := _run(source, source in installed))
            if not (plugin.registrations or REGISTERED or source in installed):
                place, help = Place(str(source)), "decorate a function with @caffe_parser.parses"
                raise ConversionError(Diagnostic("plugin-fault", "the plugin registers nothing", place, help))
        return plugins


def _run(source: Path | str, is_installed: bool) -> Plugin:
    importer = Importer(source.resolve().parent if isinstance(source, Path) else None, _import_library)
    outer = dict(LOADING)  # a plugin may itself load a net
    registrations = LOADING[threading.get_ident()] = []
    try:
        importer.run(_spec_of(source))
        return Plugin(registrations, importer.files)
    except ConversionError:
        raise
    except (Exception, SystemExit) as error:
        place = place_in_plugin(error)
        notes = (f"an installed package names `{source}` as an entry point of `{GROUP}`",) * is_installed
        if place is None and isinstance(error, ModuleNotFoundError):
            help = "reinstall or remove that package" if is_installed else "install it, or give the path of a .py file"
            problem = Diagnostic("plugin-not-found", f"there is no module `{source}`", help=help, notes=notes)
        else:
            message = f"the plugin failed on import: {described(error)}"
            problem = Diagnostic("plugin-fault", message, place or Place(str(source)), HELP, notes)
        raise ConversionError(problem) from error
    finally:
        LOADING.clear()
        LOADING.update(outer)


def _spec_of(source: Path | str) -> ModuleSpec:
    if isinstance(source, Path):
        with reading(source):
            source.open("rb").close()
        name, path = source.stem.replace(".", "_") + "_plugin", str(source.resolve())  # it may import a namesake
        spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, path))
    else:
        if package := source.rpartition(".")[0]:
            _import_library(package, ())
        spec = find_spec(source)
    if spec is None:
        raise ModuleNotFoundError(source)
    return spec


def _import_library(name: str, fromlist: tuple[str, ...]) -> ModuleType:
    registrations = LOADING.get(threading.get_ident(), [])  # none is loading if a parser imports as it runs
    first = len(registrations)
    module = builtins.__import__(name, fromlist=fromlist)
    if added := registrations[first:]:
        _BY_IMPORT[name, fromlist] = added
    else:
        registrations.extend(_BY_IMPORT.get((name, fromlist), ()))
    return module
