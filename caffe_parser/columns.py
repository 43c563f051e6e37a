"""Tables and long lines as plain text. Given a `width`, they fit it, and never break a name, a number or a shape."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

from caffe_parser.diagnostics import printable

_WIDEST = 60  # a longer cell would push every row out
_GAP = 2
_ROOM_TO_WRAP = 28  # the last column may be cut to this, since its text can go on below
_SHAPE = r"\[[^][]{0,40}\]"
_LABEL = r" *(\S{1,8} {2,}|(= )?[a-z]{1,8}: |--> )?"  # as in `  note    ...` and `   = help: ...`
_GLUE = "\N{NO-BREAK SPACE}"


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = (), width: int | None = None) -> list[str]:
    """The lines of a table. The columns numbered in `right` are set flush right.

    A cell that is too long for its column stays whole. With a `width`, the rest of its row goes on the next line.
    """
    rows = [list(map(printable, row)) for row in rows]
    lengths = [sorted(map(_length, column)) for column in zip(*rows, strict=True)]
    widths = [min(column[-1], _WIDEST) for column in lengths]
    if width:
        _narrow(widths, lengths, right, width)
    return [line for row in rows for line in _row(row, widths, right, width)]


def wrapped(line: str, width: int | None, indent: int | None = None) -> list[str]:
    """A printable line, broken at spaces. The later parts are indented by `indent`, or else past a leading label."""
    if not width or _length(line) <= width:
        return [line]
    if indent is None:
        indent = max(len(label[0]) if (label := re.match(_LABEL, line)) else 0, _GAP)
    room = max(width - (_length(line) - len(line)), width // 2, 1)  # textwrap takes each character for one column
    glued = re.sub(_SHAPE, lambda shape: shape[0].replace(" ", _GLUE), line)
    parts = textwrap.wrap(glued, room, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False)
    # A word that is too long for its place moves left, as far as it needs and can.
    cuts = (min(max(_length(part) - width, 0), len(part) - len(part.lstrip(" "))) for part in parts)
    return [part[cut:].replace(_GLUE, " ") for part, cut in zip(parts, cuts, strict=True)]


def _length(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _narrow(widths: list[int], lengths: Sequence[Sequence[int]], right: Collection[int], width: int) -> None:
    """Take the excess from the columns of text, always from the one where fewest cells then overflow."""
    last, texts = len(widths) - 1, [n for n in range(len(widths)) if n not in right]
    if last in texts:
        widths[last] = min(widths[last], _ROOM_TO_WRAP)
    for _ in range(sum(widths) + _GAP * last - width):
        if able := [n for n in texts if n != last and widths[n] > 0]:
            widths[max(able, key=lambda n: bisect_left(lengths[n], widths[n]))] -= 1


def _row(cells: Sequence[str], widths: Sequence[int], right: Collection[int], width: int | None) -> Iterator[str]:
    line, edge, indent = "", 0, 0
    for n, cell in enumerate(cells):
        start = edge + (widths[n] - _length(cell) if n in right else 0)
        edge += widths[n] + _GAP
        if not cell:
            continue
        if width and line and _length(line) + _GAP > start:
            yield from wrapped(line, width, indent)
            line = ""
        line, indent = line + " " * max(start - _length(line), _GAP * bool(line)) + cell, start
    yield from wrapped(line, width, indent)


def counted(number: int | None) -> str:
    """A count as a table shows it. None stands for one that is not known."""
    return "?" if number is None else f"{number:,}"
