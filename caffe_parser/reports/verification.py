"""The page of `verify`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from caffe_parser.diagnostics import Place
from caffe_parser.graph import ComputeGraph
from caffe_parser.reports.page import rendered

if TYPE_CHECKING:
    from caffe_parser.verify.layer_errors import BlobError
    from caffe_parser.verify.report import Report

_FLOORS = {"float32": -8, "float16": -5, "int8": -4}  # the plot's lowest power of ten, just below any rounding


class Plot(NamedTuple):
    """The error along the net. Places are in percent, from the top left."""

    points: list[tuple[float, float]]
    powers: dict[int, float]  # of ten, each with the height of its line
    marked: int | None  # the point where the model first differs or, failing that, loses most


def verification_page(report: Report, graph: ComputeGraph, model: Path) -> bytes:
    """The page for the ONNX file `model`, whatever the verdict."""
    try:
        from caffe_parser.reports.pictures import panels
    except ImportError:  # samples from .npy files need no Pillow, and the page says what it would add
        samples = []
    else:
        samples = [(each, panels(each)) for each in report.worst_samples]
    plot = _plot(report) if report.layers else None
    return rendered("verification.html", report=report, graph=graph, model=model, plot=plot, samples=samples)


def _plot(report: Report) -> Plot:
    floor = _FLOORS[report.precision]
    powers = [min(max(-each.snr / 20, floor), 2) for each in report.layers]
    top = max(math.ceil(max(powers) + 0.3), floor + 4)  # so that mere rounding lies low

    def height(power: float) -> float:
        return round(100 * (top - power) / (top - floor), 2)

    marked, mismatch = None, report.model.mismatch
    if mismatch and mismatch.kind != "fused":
        marked = _point_of(mismatch.nodes[0].place, report.layers)
    elif report.precision != "float32" and report.most_lossy:
        marked = report.layers.index(report.most_lossy[0])
    points = [(round(100 * n / max(len(powers) - 1, 1), 3), height(power)) for n, power in enumerate(powers)]
    return Plot(points, {power: height(power) for power in range(floor, top + 1)}, marked)


def _point_of(place: Place, layers: Sequence[BlobError]) -> int | None:
    """None for a layer whose error could not be measured, as when its shape is wrong."""
    return next((n for n, each in enumerate(layers) if each.place == place), None)
