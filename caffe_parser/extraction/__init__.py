"""`extract`: the deploy prototxt of a caffemodel or of a training net."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from caffe_parser.api import File
from caffe_parser.diagnostics import ConversionError, Diagnostic, failure, file_error, quoted
from caffe_parser.extraction.deploy import DeployNet
from caffe_parser.frontend import Imported
from caffe_parser.graph.shape import show, static
from caffe_parser.options import EXTRACT_OPTIONS, Options
from caffe_parser.output import check_target, writing
from caffe_parser.plugins.extension import Extension
from caffe_parser.summary import Summary
from caffe_parser.targets.formats import FORMATS

__all__ = ["extract"]

# These only say that we cannot convert a layer. Its text is copied all the same, for the Caffe that can run it.
_OUR_LIMITS = ("unknown-layer", "unknown-field", "unread-field", "ambiguous-dialect", "unsupported")


def extract(net: File, weights: File | None, output: File, **options: Any) -> Summary:
    """Write the net for inference as a prototxt. `net` is a prototxt or, with no `weights`, a caffemodel."""
    chosen, path = Options.read(options), Path(output)
    if others := [name for name, value in options.items() if name not in EXTRACT_OPTIONS and value is not None]:
        raise failure("bad-option", f"`extract` does not take {quoted(others)}", f"it takes {quoted(EXTRACT_OPTIONS)}")
    check_target(path, [Path(file) for file in (net, weights) if file])
    if path.suffix.lower() in (*FORMATS, ".caffemodel"):
        help = "end the name with .prototxt; to write a model, use `convert`"
        raise file_error("cannot-write", "the output of `extract` is a prototxt", path, help)
    files = Path(net), Path(weights) if weights else None
    imported = Extension(chosen).import_net(*files, need_weights=False, infers=True)
    if problems := list(_problems(imported)):
        raise ConversionError(*problems)
    deploy, graph = DeployNet(imported), imported.graph
    text = _signed(deploy.text().encode())
    with writing(path, graph.sources) as file:
        _check_replaceable(path)
        file.file.write(text)
    return Summary([path], len(text), "Caffe prototxt", deploy.inputs, deploy.outputs, [*graph.notes, *deploy.notes()])


def _signed(body: bytes) -> bytes:
    return b"# Written by `caffe-parser extract`, with the checksum %08x\n%b" % (zlib.crc32(body), body)


def _check_replaceable(path: Path) -> None:
    """People write and edit prototxts, so only one that is still as we wrote it can be made again."""
    if path.is_file() and (old := path.read_bytes()) and old != _signed(old.partition(b"\n")[2]):
        help = "choose another name, or remove the file"
        raise file_error("cannot-write", "the file exists, and may hold somebody's work", path, help)


def _problems(imported: Imported) -> Iterator[Diagnostic]:
    """What would make the prototxt wrong, or one that no Caffe loads."""
    yield from (problem for problem in imported.problems if problem.code not in _OUR_LIMITS)
    for layer in (each.layer for each in imported.layers):
        if layer.bottom or not any(top in imported.graph.inputs for top in layer.top):
            yield from map(layer.diagnostic, layer.unplaced)
    for name, edge in imported.graph.inputs.items():
        if static(edge.shape) is None:
            message = f"--input-shape: `{name}` has the shape {show(edge.shape)}, but a prototxt takes only numbers"
            yield Diagnostic("bad-option", message, help="give numbers here, and the dynamic sizes to `convert`")
