"""Importing the user's modules. Each run has its own copy of them, and they never hide a library from other code."""

import builtins
import importlib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import PathFinder
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from caffe_parser.own_code import is_in_library
from caffe_parser.python_layers.runner import syntax
from caffe_parser.python_layers.runner.missing import Missing
from caffe_parser.python_layers.runner.overlays import RENAMED, Overlay, Overlays
from caffe_parser.python_layers.runner.pycaffe import Blob, TracedBlob, pycaffe
from caffe_parser.python_layers.runner.python import Python
from caffe_parser.python_layers.tracing.refusals import USER_FILES, user_line

# The folders of our own libraries, wherever those are installed.
_OURS = {Path(np.__file__).parents[1], Path(__file__).parents[3]}
_FIRST_PATH = list(sys.path)
_TESTS_ITS_PYTHON = re.compile(r"\b(NameError|version_info|PY2|PY3)\b")


class Importer:
    """Finds modules in `folders`, as if they stood in PYTHONPATH, and in any that the code adds to `sys.path`."""

    def __init__(self, folders: Sequence[Path], python: Python, is_traced: bool = False) -> None:
        self.overlays, self.is_traced = Overlays(python, is_traced), is_traced
        self._folders, self._python = folders, python
        self.blob = TracedBlob if is_traced else Blob
        caffe = pycaffe([folder / "caffe" for folder in folders], self.blob)
        self.modules: dict[str, Any] = {"caffe": caffe, "caffe._caffe": caffe}
        self._guarded: dict[str, set[int]] = {}  # by file
        self._importlib = Overlay(importlib, {"import_module": self._import_module})

    def find(self, name: str) -> Any:
        """The user's module of that name, or None."""
        if name not in self.modules and name not in sys.builtin_module_names:
            parent, _, child = name.rpartition(".")
            folders = getattr(self.find(parent), "__path__", ()) if parent else self._search_path()
            if name not in self.modules:  # as the parent may have imported it
                self._load(name, [Path(folder, child) for folder in folders])
        return self.modules.get(name)

    def is_on_path(self, file: Path) -> bool:
        """Whether the file lies in a folder of the user's code."""
        return any(map(file.is_relative_to, self._search_path()))

    def _search_path(self) -> list[Path]:
        start = next((index for index, entry in enumerate(sys.path) if entry in _FIRST_PATH), 0)
        before, after = ([Path(entry).absolute() for entry in part] for part in (sys.path[:start], sys.path[start:]))
        return [x for x in (*before, *self._folders, *after) if x in self._folders or not _is_for_libraries(x)]

    def _load(self, name: str, stems: list[Path]) -> None:
        files = (file for stem in stems for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")))
        file = next(filter(Path.is_file, files), None)
        # A folder with no `__init__.py` is a package too, unless a library has its name.
        folders = (
            [file.parent] if file and file.stem == "__init__" else [] if file else list(filter(Path.is_dir, stems))
        )
        if not file and not (folders and ("." in name or not _is_installed(name))):
            return
        parent, _, child = name.rpartition(".")
        module = self.modules[name] = ModuleType(name)
        vars(module).update({"__path__": list(map(str, folders))} if folders else {})
        vars(module).update(__package__=name if folders else parent, __file__=file and str(file))
        if name.partition(".")[0] not in sys.stdlib_module_names:
            sys.modules.setdefault(name, module)  # where pickle and dataclasses look
        try:
            if file:
                self._execute_file(file, vars(module))
        except BaseException:
            del self.modules[name]
            raise
        if parent:
            setattr(self.modules[parent], child, module)

    def _execute_file(self, file: str | Path, names: dict[str, Any] | None = None, *local: Any) -> None:
        USER_FILES.add(file := str(Path(file).absolute()))
        code = self._compiled(decode_source(Path(file).read_bytes()), file, "exec")
        self._run(code, sys._getframe(1), names, *local)

    def _compiled(self, text: str, file: str, mode: str, has_division: bool = False) -> CodeType:
        tree, version = syntax.parsed(text, file, mode)
        self._python.evidence.learn(version, file)
        self._python.evidence.is_portable |= bool(_TESTS_ITS_PYTHON.search(text))
        self._guarded[file] = syntax.guarded_lines(tree)
        tree = syntax.adapted(tree, has_division or "division" in syntax.futures(tree), self.is_traced)
        return compile(tree, file, mode, dont_inherit=True, optimize=0)

    def _run(self, code: Any, caller: Any, names: Any = None, local: Any = None) -> Any:
        if names is None:
            names, local = caller.f_globals, caller.f_locals
        names.setdefault("__builtins__", self._builtins())
        if isinstance(names["__builtins__"], dict):  # code may give its own, to have none
            names["__builtins__"].setdefault(syntax.HELPER, self._python)
        return eval(code, names, local)

    def _builtins(self) -> dict[str, Any]:
        def from_text(mode: str) -> Any:
            def run(code: Any, *scopes: Any) -> Any:
                caller = sys._getframe(1)
                if isinstance(code, str):
                    code = self._compiled(code.strip(), "<string>", mode, "division" in caller.f_globals)
                return self._run(code, caller, *scopes)

            return run

        own = {"__import__": self._import, "eval": from_text("eval"), "exec": from_text("exec")}
        return {**vars(builtins), **self._python.builtins(), **own, "execfile": self._execute_file}

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Iterable[str] | None = (),
        level: int = 0,
    ) -> Any:
        """What an `import` statement calls."""
        package, top = (globals or {}).get("__package__"), name.partition(".")[0]
        # Python 2 looks among a module's neighbours first.
        is_implicit = package and not level and "absolute_import" not in (globals or {}) and self._python.is_2
        if level > 0 or (is_implicit and self.find(f"{package}.{top}")):
            name, top = (resolve_name("." * max(level, 1) + each, package) for each in (name, top))
        module = self._import_module(name)
        for child in fromlist or ():
            if child != "*" and not isinstance(module, Missing) and child not in vars(module):
                self._add_submodule(module, name, child)
        return module if fromlist or name == top else self._import_module(top)

    def _import_module(self, name: str, package: str | None = None) -> Any:
        name = resolve_name(name, package)
        if (module := self.find(name)) is not None:
            return module
        parent, _, child = name.rpartition(".")
        is_own = name.partition(".")[0] in self.modules
        if not is_own and (library := _library(RENAMED.get(name, name))):
            return self._importlib if library is importlib else self.overlays.of(library)
        if any(number in self._guarded.get(file, ()) for file, number in user_line()):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if name == "pylab":  # much of it is NumPy's, and `import *` hides built-in names with those
            return self.overlays.of(np)
        if parent and isinstance(owner := self._import_module(parent), ModuleType):
            vars(owner).setdefault(child, Missing(name))
        return Missing(name)

    def _add_submodule(self, module: ModuleType, name: str, child: str) -> None:
        """For `from module import child`. A library may have lost the name, as SciPy has `imresize`."""
        if self.find(f"{name}.{child}") is None and not hasattr(module, child):
            is_package_or_library = hasattr(module, "__path__") or name not in self.modules
            if is_package_or_library:
                setattr(module, child, self._import_module(f"{name}.{child}"))


def _is_for_libraries(folder: Path) -> bool:
    return is_in_library(folder) or folder in _OURS


def _is_installed(name: str) -> bool:
    return bool(PathFinder.find_spec(name, [entry for entry in sys.path if _is_for_libraries(Path(entry))]))


def _library(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ImportError:
        return None
