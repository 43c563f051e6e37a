"""A prototxt of any age, read into current layers that know their places."""

import re
from pathlib import Path
from typing import NamedTuple

import webencodings

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, file_error, reading
from caffe_parser.frontend.prototxt.layer import Layer
from caffe_parser.frontend.prototxt.message import Message
from caffe_parser.frontend.prototxt.source import Source
from caffe_parser.frontend.prototxt.syntax import read_entries
from caffe_parser.frontend.prototxt.upgrade import current_layers, text_or_token
from caffe_parser.frontend.wrong_files import HDF5, HEAD_BYTES, wrong_kind

__all__ = ["BinaryFile", "Layer", "Message", "Prototxt", "read_prototxt", "read_source"]

_LAYER = re.compile(r"layers?\s{0,80}:?\s{0,80}[{<]")
_FREE_TEXT = re.compile(r"""#[^\n\0]*|"[^"\n\0]*"|'[^'\n\0]*'""")  # comments and strings
_SOLVER_FIELDS = {"net", "train_net", "net_param", "base_lr", "max_iter", "lr_policy"}
_INPUT_FIELDS = ("input", "input_shape", "input_dim")


class Prototxt(NamedTuple):
    name: str
    head: Layer  # the net's own fields, but for its inputs, which are among the layers
    layers: list[Layer]
    problems: list[Diagnostic]  # those that no choice of phase or outputs can put out of the way
    saved_in: str = ""  # the phase of the net, if it comes from a caffemodel
    notes: tuple[str, ...] = ()


class BinaryFile(ConversionError):
    """The file is no text, and so may be a caffemodel."""


def read_prototxt(path: Path) -> Prototxt:
    """The net in a file."""
    return read_source(Source(str(path), _text(path)))


def read_source(source: Source) -> Prototxt:
    """The net in a text."""
    path = source.file
    net, entries = read_entries(source)
    head = Layer(source, net.span, {name: items for name, items in net.block.items() if name not in _INPUT_FIELDS})
    head.faults = [net.fault] if net.fault else []
    if not entries and not _SOLVER_FIELDS.isdisjoint(net.block):
        help = "give the net's prototxt, which the solver's `net` field names"
        raise file_error("not-a-prototxt", "this is a solver file, not a net", path, help)
    if not entries:
        help = "give a net's prototxt, such as deploy.prototxt"
        problems = file_error("not-a-prototxt", "the file has no layer", path, help).diagnostics
        raise ConversionError(*problems, *map(head.diagnostic, head.faults))
    layers = current_layers(source, net, entries)
    name = "".join(text_or_token(head, item, "name") for item in head.block.get("name", [])[:1])
    syntax = [layer.diagnostic(fault) for layer in layers for fault in layer.faults if fault.code == "syntax"]
    return Prototxt(name, head, layers, syntax)


def _text(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        _check_is_text(head := file.read(HEAD_BYTES), path)
        data = head + file.read(limits.PROTOTXT_BYTES + 1)
    text = _decoded(data)
    if len(data) > limits.PROTOTXT_BYTES:
        excess = f"is larger than the limit of {limits.PROTOTXT_BYTES >> 20} MB"
    elif sum(1 for _ in _LAYER.finditer(text)) > limits.LAYERS:
        excess = f"has more than the limit of {limits.LAYERS:,} layers"
    else:
        # To Caffe only a line feed ends a comment. A file with none comes from an old Mac.
        return text.replace("\r\n" if "\n" in text else "\r", "\n")
    raise file_error("too-large", f"the prototxt {excess}", path, "keep weights in a caffemodel, or split the net")


def _check_is_text(head: bytes, path: Path) -> None:
    if found := wrong_kind(head):
        expected = "caffemodel" if ".caffemodel" in path.suffixes else "prototxt"
        raise file_error("not-a-prototxt", f"this is not a {expected} but {found[0]}", path, found[1])
    help = "the prototxt comes first, and then the weights"
    if head.startswith(HDF5):
        raise file_error("no-net", "this is an HDF5 file, which holds weights but no net", path, help)
    if re.search(r"[\x00-\x08\x10-\x19]", _FREE_TEXT.sub("", _decoded(head))):
        raise BinaryFile(Diagnostic("not-a-prototxt", "this is a binary file, not a prototxt", Place(str(path)), help))


def _decoded(data: bytes) -> str:
    """A byte that is not UTF-8 becomes an escape, so a string keeps it."""
    return str(webencodings.decode(data, "utf-8", errors="backslashreplace")[0])
