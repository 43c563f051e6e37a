"""Running a plugin's own modules afresh, where no other code can find them."""

import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec, resolve_name
from pathlib import Path
from pkgutil import get_importer
from types import ModuleType
from typing import Any

from caffe_parser.plugins import host


class Importer:
    """Its own modules are those that it is told to run, their submodules, and those that lie in `folder`.

    `import_other(name, fromlist)` imports any other in the usual way.
    """

    def __init__(self, folder: Path | None, import_other: Callable[[str, tuple[str, ...]], ModuleType]) -> None:
        self.files: list[Path] = []  # of the modules that it ran
        self._folder, self._import_other = folder, import_other
        self._modules: dict[str, ModuleType] = {}

    def run(self, spec: ModuleSpec) -> ModuleType:
        module = self._modules[spec.name] = module_from_spec(spec)
        parent, _, child = spec.name.rpartition(".")
        if parent in self._modules:
            setattr(self._modules[parent], child, module)
        self.files += [Path(spec.origin)] if spec.origin and spec.has_location else []
        if isinstance(spec.loader, SourceFileLoader):
            # From its source, since Python's cache misses an edit made within a second.
            vars(module).update(__name__=host.__name__, __builtins__={**vars(builtins), "__import__": self._import})
            exec(spec.loader.source_to_code(Path(spec.loader.path).read_bytes(), spec.loader.path), vars(module))
        elif spec.loader:
            spec.loader.exec_module(module)
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """What an `import` statement calls."""
        name = resolve_name("." * level + name, (globals or {}).get("__package__"))
        top = name.partition(".")[0]
        if (module := self._own(name)) is None:
            if top in self._modules:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return self._import_other(name, tuple(fromlist or ()))
        for child in fromlist or ():
            if not hasattr(module, child):
                self._own(f"{name}.{child}")
        return module if fromlist else self._own(top) or self._import_other(top, ())

    def _own(self, name: str) -> ModuleType | None:
        parent = name.rpartition(".")[0]
        folders = getattr(self._own(parent), "__path__", ()) if parent else filter(None, [self._folder])
        for folder in () if name in self._modules else folders:
            finder = get_importer(str(folder))
            if (spec := finder and finder.find_spec(name)) and (parent or not _is_taken(spec)):
                return self.run(spec)
        return self._modules.get(name)


def _is_taken(neighbour: ModuleSpec) -> bool:
    """Whether Python has loaded a module of that name, or would find another. A neighbour hides none."""
    if neighbour.name in sys.modules:
        return True
    other = find_spec(neighbour.name)
    return other is not None and Path(other.origin or "").resolve() != Path(neighbour.origin or "").resolve()
