"""Lead a compiler's error back to the Caffe layer, by the node that its text names."""

import re
from collections.abc import Mapping
from dataclasses import replace

from caffe_parser.diagnostics import Diagnostic, Place, quoted

# atc: "Op [conv1, optype [...]]", "Op conv1 with optype", "found for [conv1]", "op[conv1(Conv2D)]", "node:conv1".
# ONNX Runtime: "Node (conv1)", "node with name 'conv1'".
_MENTION = re.compile(
    r"""\b(?:op|opname|op_name|node|name|(?:found|engine)\ for)
        (?: [ :=]* [\[('] ([^\[\]()',]+) | \ ?[:=]\ ? ([^\s\[\]()',]+) | (?=\ ([^\s\[\]()',]+)) )""",
    re.VERBOSE | re.IGNORECASE,
)
# What a target adds to a name for its further nodes, then atc for each batch size, and its ONNX parsers for their ops.
_SUFFIXES = [re.compile(each) for each in (r"/[^/]*$", r"_ascend_mbatch_batch_\d+$", r"_[A-Za-z][A-Za-z0-9]*$")]


def with_layer(diagnostic: Diagnostic, places: Mapping[str, Place]) -> Diagnostic:
    """`places` holds each node's place by its name."""
    text = "\n".join((diagnostic.message, *diagnostic.notes))
    found = (
        _place_of(mention[1] or (mention[2] or mention[3]).rstrip(".:"), places) for mention in _MENTION.finditer(text)
    )
    layers = {place.layer: place for place in found if place and place.layer}
    if not layers or str(diagnostic.place):
        return diagnostic
    first, *others = layers
    also = (f"the log also names {quoted(others)}",) if others else ()
    return replace(diagnostic, place=layers[first], notes=diagnostic.notes + also)


def _place_of(name: str, places: Mapping[str, Place]) -> Place | None:
    while name not in places and (suffixes := [*filter(None, (each.search(name) for each in _SUFFIXES))]):
        name = name[: max(suffix.start() for suffix in suffixes)]
    return places.get(name)
