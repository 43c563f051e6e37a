"""Where each box of a net's picture goes.

Boxes lie on a grid. A box's result runs straight down its column until the last box that reads it, and the column is
then free again. So no line passes behind a box, and the time grows only with the size of the net. The general layout
libraries take minutes over a net of 10,000 layers, or crash.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from statistics import median_high, median_low
from typing import NamedTuple

BOX_WIDTH = 224  # pixels, as are the others
_PITCH, _MARGIN = BOX_WIDTH + 20, 24
_GAP, _GAP_PER_COLUMN, _WIDEST_GAP = 22, 12, 120  # between rows; lines that go far sideways get more room


class Layout(NamedTuple):
    """The top left corner of each box, and an SVG path for each (source, reader)."""

    corners: list[tuple[int, int]]
    lines: dict[tuple[int, int], str]
    width: int
    height: int


def laid_out(sources: Sequence[Sequence[int]], heights: Sequence[int]) -> Layout:
    """`sources` has, for each box, the earlier boxes that it reads."""
    rows: list[int] = []
    for read in sources:
        rows.append(max((rows[source] + 1 for source in read), default=0))
    columns = _columns(sources, rows)
    tallest, gaps = ([0] * (max(rows, default=0) + 1) for _ in range(2))
    for box, row in enumerate(rows):
        reach = max((abs(columns[box] - columns[source]) for source in sources[box]), default=0)
        tallest[row] = max(tallest[row], heights[box])
        gaps[row] = max(gaps[row], min(_GAP + _GAP_PER_COLUMN * reach, _WIDEST_GAP))
    bottoms, first = list(accumulate(map(sum, zip(gaps, tallest, strict=True)))), min(columns, default=0)
    corners = [
        (_MARGIN + (column - first) * _PITCH, bottoms[row] - tallest[row])
        for column, row in zip(columns, rows, strict=True)
    ]
    lines = {}
    for box, (x, y) in enumerate(corners):
        for source in sources[box]:
            (left, top), gap = corners[source], gaps[rows[box]]
            start, end, bend = left + BOX_WIDTH // 2, x + BOX_WIDTH // 2, y - gap // 2
            lines[source, box] = f"M{start} {top + heights[source]}V{y - gap}C{start} {bend} {end} {bend} {end} {y}"
    width = max((x for x, _ in corners), default=0) + BOX_WIDTH + _MARGIN
    return Layout(corners, lines, width, bottoms[-1] + _MARGIN)


def _columns(sources: Sequence[Sequence[int]], rows: Sequence[int]) -> list[int]:
    """Row by row, each box takes the free column that is nearest to the middle of its sources."""
    free_from, below = [row + 1 for row in rows], [0] * len(rows)
    for box in reversed(range(len(rows))):
        for source in sources[box]:
            free_from[source] = max(free_from[source], rows[box])
            below[source] = max(below[source], below[box] + 1)
    by_row: dict[int, list[int]] = defaultdict(list)
    for box in sorted(range(len(rows)), key=lambda box: -below[box]):  # the trunk chooses first, and stays straight
        by_row[rows[box]].append(box)

    columns, freed = [0] * len(rows), defaultdict[int, list[int]](list)
    free = [-1, 0]  # sorted; the first and the last have never been used
    for row in sorted(by_row):
        wishes = {box: _middle([columns[source] for source in sources[box]]) for box in by_row[row]}
        firsts = {wanted: box for box, wanted in reversed(wishes.items())}
        heirs = {firsts[column] for column in freed[row] if column in firsts}  # they go straight on
        for column in freed[row]:
            insort(free, column)
        for box in sorted(wishes, key=lambda box: box not in heirs):
            wanted = wishes[box]
            after = bisect_left(free, wanted)
            at = after - (free[after] - wanted > wanted - free[after - 1])
            columns[box] = free[at]
            if at in (0, len(free) - 1):
                free[at] += 1 if at else -1
            else:
                del free[at]
            freed[free_from[box]].append(columns[box])
    return columns


def _middle(columns: list[int]) -> int:
    """Of two in the middle, the one nearer to the trunk."""
    return min(median_low(columns), median_high(columns), key=abs) if columns else 0
