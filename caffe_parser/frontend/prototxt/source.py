"""Places in a prototxt's text."""

from __future__ import annotations

from typing import NamedTuple

from caffe_parser.diagnostics import LayerError, Place

Span = tuple[int, int]

_CONTEXT = 200  # characters kept on each side of a mark, since a whole net may be one line


class Source:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self._offset, self._line = 0, 1

    def line(self, offset: int) -> int:
        """Counted on from the last answer, so that a pass through the file reads it once."""
        self._line += self.text.count("\n", self._offset, offset) - self.text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def place(self, span: Span) -> Place:
        start, end = span
        before = self.text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
        after = self.text[start : start + _CONTEXT].partition("\n")[0]
        return Place(self.file, self.line(start), text=before + after, column=len(before), width=end - start)


class Item(NamedTuple):
    """One value of a field as it is written: its text, or the fields within its braces."""

    value: str | Block
    start: int  # of the field's name
    end: int


Block = dict[str, list[Item]]


def span_of(block: Block, path: str, otherwise: Span) -> Span:
    """Where a field is first written or, if it is not, the nearest message around it."""
    name, _, rest = path.partition(".")
    if not block.get(name):
        return otherwise
    value, start, end = block[name][0]
    return span_of(value, rest, (start, end)) if isinstance(value, dict) else (start, end)


class Fault(LayerError):
    """What is wrong with a piece of the text."""

    def __init__(self, code: str, message: str, field: str, span: Span, help: str) -> None:
        super().__init__(message, field=field[:400], help=help, code=code)
        self.span = span
