"""`check`: all that a conversion does, short of writing the model, and a report of what it met."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from caffe_parser.api import File, prepared
from caffe_parser.check.costs import layer_costs
from caffe_parser.check.report import Report
from caffe_parser.diagnostics import ConversionError
from caffe_parser.dumps import check_suffix, write_dump
from caffe_parser.frontend import Imported
from caffe_parser.frontend.parameters import check_finite
from caffe_parser.frontend.registry import type_of
from caffe_parser.frontend.steps import STAND_INS, UNCHECKED, UNSUPPORTED
from caffe_parser.graph import ComputeGraph
from caffe_parser.options import Options
from caffe_parser.plugins import import_with_plugins
from caffe_parser.targets.onnx.lowering import lower, lowest_opset

__all__ = ["Report", "check_net"]


def check_net(net: File, weights: File | None = None, *, dump: File | None = None, **options: Any) -> Report:
    """Faults are in the report, and not raised. The options are those of `convert`."""
    report = Report()
    with _collecting(report):
        chosen = Options.read(options)
        if dump:
            check_suffix(Path(dump))
        imported = import_with_plugins(Path(net), Path(weights) if weights else None, chosen, need_weights=False)
        _describe(imported, report)
        if weights or chosen.layer_weights:
            with _collecting(report):
                check_finite(imported.graph)
        with _collecting(report):
            graph = prepared(_sound_part(imported.graph), chosen)
            lower(graph, chosen.opset, chosen.fp16)
            report.lowest_opset = None if report.problems else lowest_opset(graph)
        if dump:
            write_dump(imported.graph, Path(dump))
    return report


@contextmanager
def _collecting(report: Report) -> Iterator[None]:
    try:
        yield
    except ConversionError as error:
        report.problems = list(dict.fromkeys([*report.problems, *error.diagnostics]))


def _describe(imported: Imported, report: Report) -> None:
    graph = imported.graph
    report.problems, report.notes, report.unused_weights = imported.problems, graph.notes, imported.unused_weights
    report.inputs = {name: value.desc.shape for name, value in graph.inputs.items()}
    report.outputs = {name: value.desc.shape for name, value in graph.outputs.items()}
    for layer in imported.layers:
        if not layer.sound and layer.nodes[-1].type == UNSUPPORTED:
            report.unsupported.setdefault(type_of(layer.layer.param), []).append(layer.layer.place)
        elif not layer.sound and layer.nodes[-1].type == UNCHECKED:
            report.unchecked.append(layer.layer.place)
    with _collecting(report):
        report.layers = list(layer_costs(layer for layer in imported.layers if layer.sound))


def _sound_part(graph: ComputeGraph) -> ComputeGraph:
    """Without the stand-ins, so that the back end's faults are found in the same run as theirs."""
    if not any(node.type in STAND_INS for node in graph.nodes):
        return graph
    part = graph.copy()
    ends = [*part.outputs.values(), *(x for node in part.nodes if node.type in STAND_INS for x in node.operands)]
    part.outputs = {value.name: value for value in ends if value.producer.type not in STAND_INS}
    part.nodes = deque(node for node in part.nodes if node.type not in STAND_INS)
    return part
