"""Tables as plain text."""

from collections.abc import Collection, Sequence

from caffe_parser.diagnostics import printable

_WIDEST = 60  # a longer cell pushes its own row out, and not every other


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """A line for each row. The columns numbered in `right` are set flush right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell.rjust(widths[n]) if n in right else cell.ljust(widths[n]) for n, cell in enumerate(row)).rstrip()
        for row in rows
    ]
