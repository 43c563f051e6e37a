"""A compute graph written for people to read, whether or not it is valid."""

from collections.abc import Callable
from pathlib import Path

from caffe_parser.diagnostics import file_error
from caffe_parser.dumps.dot import dot_text, svg_text
from caffe_parser.dumps.ge_text import ge_text
from caffe_parser.dumps.tally import tally_text
from caffe_parser.graph import ComputeGraph
from caffe_parser.output import writing

_FORMATS = {".pbtxt": ge_text, ".dot": dot_text, ".svg": svg_text}


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise file_error("cannot-write", "the dump's suffix names no format", path, "use .pbtxt, .dot or .svg")


def write_dump(graph: ComputeGraph, path: Path) -> None:
    _write(graph, path, _FORMATS[path.suffix.lower()](graph))


def step_dumper(folder: Path) -> Callable[[str, ComputeGraph], None]:
    """A callback that writes `00-NAME.dot` and `00-NAME.txt` for the first step, and so on."""
    steps = 0

    def dump(name: str, graph: ComputeGraph) -> None:
        nonlocal steps
        _write(graph, folder / f"{steps:02}-{name}.dot", dot_text(graph))
        _write(graph, folder / f"{steps:02}-{name}.txt", tally_text(graph))
        steps += 1

    return dump


def _write(graph: ComputeGraph, path: Path, text: str) -> None:
    with writing(path, graph.sources) as output:
        output.file.write(text.encode())
