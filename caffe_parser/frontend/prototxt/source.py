"""Places in a prototxt's text."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from google.protobuf.message import Message

from caffe_parser.diagnostics import Diagnostic, Place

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


@dataclass(frozen=True)
class Fault:
    code: str
    message: str
    field: str
    span: Span
    help: str
    value: str = ""  # the text of a value that could not be read


@dataclass(eq=False)
class Entry:
    """One layer as it is written, or the net's own fields. `spans` has the first place of each field."""

    source: Source
    message: Message
    span: Span
    spans: dict[str, Span] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    values: int = 0  # how many were read, known or not

    def span_of(self, path: str) -> Span:
        """Where the field is or, if it is not written, the nearest message around it."""
        while path and path not in self.spans:
            path = path.rpartition(".")[0]
        return self.spans.get(path, self.span)

    def diagnostic(self, fault: Fault) -> Diagnostic:
        place = replace(self.source.place(fault.span), field=fault.field)
        return Diagnostic(fault.code, fault.message, place, fault.help)
