"""Which Python layers have their source in a folder of --python-path, and the import of a net with them."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, file_error
from caffe_parser.frontend import MANY, Catalogue, Fork, Imported, Parser
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.settings import bad_value
from caffe_parser.options import Options
from caffe_parser.python_layers.left_out import check_left_out
from caffe_parser.python_layers.parser import SourceParser
from caffe_parser.python_layers.process import Process

_PREFER = "Python.prefer"


@dataclass(eq=False, kw_only=True)
class _WithSources(Catalogue):
    """A plugin wins over a layer's source, and the source over a built-in parser."""

    usual: Catalogue
    options: Options
    prefers_built_in: bool
    from_source: Parser

    def parsers(self, kind: str) -> list[Parser]:
        return [replace(self.from_source, type=kind)] if self.takes_source(kind) else self.usual.parsers(kind)

    def takes_source(self, kind: str) -> bool:
        gives_way = kind in self.own or (self.prefers_built_in and self.usual.parsers(kind))
        return not gives_way and _has_source(kind, self.options.python_path)

    def first(self, layer: Layer) -> Parser | None:
        """A layer with no bottoms gives way to --input-shape, as it does without its source."""
        is_replaced = not layer.bottom and any(top in self.options.input_shape for top in layer.top)
        return self.usual.first(layer) if is_replaced else super().first(layer)


def import_with_sources(
    options: Options, catalogue: Catalogue, import_net: Callable[[Options, Catalogue], Imported]
) -> tuple[Imported, list[Path]]:
    """The net, and the files that the layers' code has read."""
    for folder in options.python_path:
        if not folder.is_dir():
            help = "give the folder that Caffe had in PYTHONPATH, and not a file in it"
            raise file_error("cannot-read", "--python-path: there is no such folder", folder, help)
    settings = dict(options.set)
    if (preference := settings.pop(_PREFER, "source")) not in ("source", "built-in"):
        raise ConversionError(bad_value("prefer", preference, "give source or built-in").at(Place()))
    with closing(Process([folder.absolute() for folder in options.python_path], options.python_version)) as process:
        parser = SourceParser(process, catalogue)
        with_sources = _WithSources(
            **vars(catalogue),
            usual=catalogue,
            options=options,
            prefers_built_in=preference == "built-in",
            from_source=Parser(Fork("source", "its source"), "", parser.parse, bottoms=(0, MANY), tops=(0, MANY)),
        )
        imported = import_net(replace(options, set=settings), with_sources)
        parser.finish(imported)
        check_left_out(
            imported,
            catalogue,
            options,
            lambda x: parser.written(x) if with_sources.takes_source(x.layer.kind) else None,
        )
    imported.problems[:] = [_explained(problem, options.python_path) for problem in imported.problems]
    return imported, list(process.files)


def _has_source(kind: str, folders: Sequence[Path]) -> bool:
    if not kind.startswith("Python:"):
        return False
    *parts, _ = kind.removeprefix("Python:").split(".")
    if not all(part and Path(part).name == part for part in parts):
        return False
    stems = (folder.joinpath(*parts) for folder in folders)
    return any(os.path.isfile(file) for stem in stems for file in (f"{stem}.py", stem / "__init__.py"))  # noqa: PTH113 - never raises


def _explained(problem: Diagnostic, folders: Sequence[Path]) -> Diagnostic:
    """Say why a Python layer is still unknown."""
    if problem.code != "unknown-layer" or problem.place.layer_type != "Python":
        return problem
    note = f"no folder of --python-path holds its module: {', '.join(map(str, folders))}"
    return replace(problem, notes=(*problem.notes, note))
