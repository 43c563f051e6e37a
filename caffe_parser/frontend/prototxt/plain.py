"""A layer that is written the usual way, read with one step for each field.

`syntax.py` gives the same token by token, in three times as long. It takes every layer that is written otherwise.
"""

import re
from typing import NamedTuple

from caffe_parser import limits
from caffe_parser.frontend.prototxt.source import Block, Item, Span

LAYER_FIELDS = ("layer", "layers")
LONG_LISTS = {*LAYER_FIELDS, "data", "diff", "double_data", "double_diff"}  # a blob may be written out

# Runs of spaces cannot be split in two ways, which would be slow. The last choice is empty, so nothing is stepped over.
_STEP = re.compile(
    r"""\s*(?:([A-Za-z_][A-Za-z0-9_]*)\s*(?::\s*(-?[\w.][\w.+-]*|"[^"\\\n]*")|(?::\s*)?(\{))|(\})|(#).*|)"""
)
_NAME, _VALUE, _OPENER, _CLOSER, _COMMENT = range(1, 6)


class PlainLayer(NamedTuple):
    block: Block
    head: Span  # of `layer {`
    end: int
    values: int


def plain_layer(text: str, start: int, most_values: int) -> PlainLayer | None:
    """The layer that begins at `start`, if it is plain and keeps to a layer's limits.

    The reading ends at once if there prove to be more than `most_values`, so that the caller can refuse them.
    """
    steps = _STEP.finditer(text, start)
    if (head := next(steps)).lastindex != _OPENER:
        return None
    block: Block = {}
    around: list[tuple[Block, str, int]] = []  # each outer block, with the name and the start of its open field
    values, listed = 1, 0
    for step in steps:
        kind, name = step.lastindex, step[_NAME]
        if name:
            values += 1
            listed += name in LONG_LISTS
            if name in LAYER_FIELDS or values - listed > limits.LAYER_VALUES:
                break
            if values > most_values:
                return PlainLayer(block, head.span(), step.end(), values)
        if kind == _VALUE:
            block.setdefault(name, []).append(Item(step[_VALUE], step.start(_NAME), step.end()))
        elif kind == _OPENER and len(around) + 1 < limits.NESTING:
            around.append((block, name, step.start(_NAME)))
            block = {}
        elif kind == _CLOSER and around:
            inner, (block, name, begin) = block, around.pop()
            block.setdefault(name, []).append(Item(inner, begin, step.end()))
        elif kind == _CLOSER:
            return PlainLayer(block, head.span(), step.end(), values)
        elif kind != _COMMENT:
            break
    return None
