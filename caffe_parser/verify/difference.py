"""How far an array lies from the reference's: value by value, or as a set of rows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.graph.shape import show

_TINY = float(np.finfo(np.float32).tiny)
_RECORD = 16  # a row with no more columns holds unlike things, such as a label, a score and pixels
_PIECE = 1 << 16  # values to compare at a time, so that a large blob needs no copy
_MOST_DECIBELS = 200.0


class Energy(NamedTuple):
    """The sums of squares of the reference's values, and of the errors."""

    signal: float = 0.0
    noise: float = 0.0

    def plus(self, other: "Energy") -> "Energy":
        """That of both arrays together."""
        return Energy(self.signal + other.signal, self.noise + other.noise)

    @property
    def snr(self) -> float:
        """The signal-to-noise ratio in decibels. It is 200 where there is no error, and -200 for NaN."""
        if not self.noise:
            return _MOST_DECIBELS
        ratio = self.signal / self.noise
        return max(min(10 * math.log10(ratio), _MOST_DECIBELS), -_MOST_DECIBELS) if ratio > 0 else -_MOST_DECIBELS


@dataclass(frozen=True)
class Difference:
    """`wrong` of `count` values or rows are past the tolerance. `error` is a share of the largest value."""

    error: float
    cosine: float | None
    wrong: int
    count: int
    unit: str = "values"
    misfit: str = ""  # why the two cannot be compared at all
    energy: Energy | None = None  # where they were compared value by value

    @classmethod
    def of_misfit(cls, why: str) -> "Difference":
        return cls(math.inf, None, 1, 1, misfit=why)

    @classmethod
    def of_shapes(cls, expected: tuple[int, ...], actual: tuple[int, ...]) -> "Difference":
        return cls.of_misfit(f"the shape is {show(actual)} where {show(expected)} is expected")

    def __str__(self) -> str:
        cosine = "undefined" if self.cosine is None else f"{self.cosine:.6f}"
        wrong = f", {self.wrong:,} of {self.count:,} {self.unit} differ" if self.wrong else ""
        return self.misfit or f"error {self.error:.1e}, cosine {cosine}{wrong}"


NO_OUTPUT = Difference.of_misfit("there is no output of that name")


def of_values(expected: Array, actual: Array, tolerance: float, least_scale: float = _TINY) -> Difference:
    """Where the reference is not finite it asks for nothing, since runtimes pass NaN on in different ways."""
    if expected.shape != actual.shape:
        return Difference.of_shapes(expected.shape, actual.shape)
    expected, actual = expected.ravel(), actual.ravel()
    if not math.isfinite(largest := _largest(expected)):
        finite = np.isfinite(expected)
        return of_values(expected[finite], actual[finite], tolerance, least_scale)
    scale, error, wrong, sums = max(largest, least_scale), 0.0, 0, np.zeros(3)
    with np.errstate(all="ignore"):
        for start in range(0, expected.size, _PIECE):
            a, b = (x[start : start + _PIECE].astype(np.float64) for x in (expected, actual))
            gaps = b - a
            # Unlike `@`, einsum wakes no threads for so little work.
            sums += [np.einsum("i,i", x, x) for x in (a, b, gaps)]
            if not (here := _largest(gaps) / scale) <= tolerance:
                wrong += max(int(np.sum(~(np.abs(gaps) <= tolerance * scale))), 1)
            error = max(error, math.inf if math.isnan(here) else here)
        aa, bb, noise = sums
        cosine = float((aa + bb - noise) / 2 / np.sqrt(aa * bb))
    bounded = max(min(cosine, 1.0), -1.0) if math.isfinite(cosine) else None
    return Difference(error, bounded, wrong, expected.size, energy=Energy(float(aa), float(noise)))


def of_rows(expected: Array, actual: Array, axis: int, tolerance: float) -> Difference:
    """Each row along `axis` needs a partner of its own, in any place. The error is that of the pairs."""
    others = np.delete(expected.shape, axis)
    if expected.ndim != actual.ndim or (others != np.delete(actual.shape, axis)).any():
        return Difference.of_shapes(expected.shape, actual.shape)
    expected, actual = (np.moveaxis(x, axis, 0).reshape(x.shape[axis], others.prod()) for x in (expected, actual))
    is_record, finite = expected.shape[1] <= _RECORD, np.isfinite(expected)
    expected, actual = np.where(finite, expected, np.inf), np.where(np.isfinite(actual), actual, np.inf)
    scales = np.abs(expected).max(0, initial=0, where=finite)
    scales = np.maximum(scales, scales.max() * 1e-3 if is_record else scales.max()).clip(_TINY)
    is_label = (expected == np.round(expected)).all(0) & is_record
    allowed = np.where(is_label, np.minimum(tolerance * scales, 0.5), tolerance * scales)
    pairs = _pairs(expected, actual, allowed)
    close = of_values(expected[list(pairs)] / scales, actual[list(pairs.values())] / scales, tolerance, 1.0)
    count = max(len(expected), len(actual))
    return Difference(close.error if pairs or not count else math.inf, close.cosine, count - len(pairs), count, "rows")


def _pairs(expected: Array, actual: Array, allowed: Array) -> dict[int, int]:
    """For each expected row, the nearest free one. It is sought among those that are close in one column."""
    key = max(range(min(expected.shape[1], _RECORD)), key=lambda column: len(np.unique(expected[:, column])))
    order = np.argsort(actual[:, key])
    starts = np.searchsorted(actual[order, key], expected[:, key] - allowed[key], "left")
    stops = np.searchsorted(actual[order, key], expected[:, key] + allowed[key], "right")
    pairs, is_free = {}, np.ones(len(actual), bool)
    for index, row in enumerate(expected):
        near = order[starts[index] : stops[index]]
        near = near[is_free[near]]
        with np.errstate(all="ignore"):
            gaps = np.where(actual[near] == row, 0, np.abs(actual[near] - row) / allowed).max(1)
        if (gaps <= 1).any():
            pairs[index] = int(near[gaps.argmin()])
            is_free[pairs[index]] = False
    return pairs


def _largest(x: Array) -> float:
    return abs(float(np.maximum(x.max(initial=0), -x.min(initial=0))))  # never -0
