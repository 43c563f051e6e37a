"""A prototxt of any age, read into current layers that know their places."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import NetParameter
from caffe_parser.diagnostics import ConversionError, Diagnostic, file_error, reading
from caffe_parser.frontend.impostors import HEAD_BYTES, impostor
from caffe_parser.frontend.prototxt.layer import Layer
from caffe_parser.frontend.prototxt.source import Source
from caffe_parser.frontend.prototxt.syntax import read_net
from caffe_parser.frontend.prototxt.upgrade import current_layers

__all__ = ["Layer", "Prototxt", "read_prototxt"]

_LAYER = re.compile(r"layers?\s{0,80}:?\s{0,80}[{<]")
_SOLVER_FIELDS = {"net", "train_net", "net_param", "base_lr", "max_iter", "lr_policy"}


@dataclass(frozen=True)
class Prototxt:
    net: NetParameter  # the net's own fields, without its layers
    layers: list[Layer]
    problems: list[Diagnostic]  # those that no choice of phase or outputs can put out of the way


def read_prototxt(path: Path) -> Prototxt:
    source = Source(str(path), _text(path))
    net = NetParameter()
    head, entries = read_net(source, net)
    if not entries and any(fault.field in _SOLVER_FIELDS for fault in head.faults):
        help = "give the net's prototxt, which the solver's `net` field names"
        raise file_error("not-a-prototxt", "this is a solver file, not a net", path, help)
    problems = [head.diagnostic(fault) for fault in head.faults]
    if not entries:
        help = "give a net's prototxt, such as deploy.prototxt"
        raise ConversionError(
            *file_error("not-a-prototxt", "the file has no layer", path, help).diagnostics, *problems[:1]
        )
    layers = current_layers(net, head, entries)
    problems += [layer.diagnostic(f) for layer in layers for f in layer.faults if f.code == "syntax"]
    return Prototxt(net, layers, problems)


def _text(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        data = file.read(limits.PROTOTXT_BYTES + 1)
    if found := impostor(data[:HEAD_BYTES]):
        raise file_error("not-a-prototxt", f"this is not a prototxt but {found[0]}", path, found[1])
    if re.search(rb"[\x00-\x08\x10-\x19]", data[:HEAD_BYTES]):
        help = "the prototxt comes first, and then the weights"
        raise file_error("not-a-prototxt", "this is a binary file, not a prototxt", path, help)
    text = data.decode("utf-8-sig", errors="replace")
    if len(data) > limits.PROTOTXT_BYTES:
        excess = f"is larger than the limit of {limits.PROTOTXT_BYTES >> 20} MB"
    elif sum(1 for _ in _LAYER.finditer(text)) > limits.LAYERS:
        excess = f"has more than the limit of {limits.LAYERS:,} layers"
    else:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    raise file_error("too-large", f"the prototxt {excess}", path, "keep weights in a caffemodel, or split the net")
