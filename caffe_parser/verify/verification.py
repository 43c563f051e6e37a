"""One verification, from the files to the report."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, failure, file_error, quoted
from caffe_parser.graph import ComputeGraph
from caffe_parser.graph.shape import show
from caffe_parser.options import Options
from caffe_parser.output import writing
from caffe_parser.targets.forms.decoded import without_nms
from caffe_parser.targets.profiles import target_named
from caffe_parser.verify.array_files import arrays_in_npz, names_in_npz
from caffe_parser.verify.candidate import Candidate, paired, possible_names
from caffe_parser.verify.comparison import compare
from caffe_parser.verify.folded import folded_mismatch
from caffe_parser.verify.in_runtime import in_runtime
from caffe_parser.verify.inputs import fitted
from caffe_parser.verify.noise import PICTURE_RANGES, RANGES
from caffe_parser.verify.onnx_model import OnnxModel
from caffe_parser.verify.pairing import input_ports, narrowed, without
from caffe_parser.verify.reference import require_kernels
from caffe_parser.verify.report import Report
from caffe_parser.verify.runners import RUNNERS
from caffe_parser.verify.samples import Samples, Source
from caffe_parser.verify.trial import TOLERANCE, Bar, Trial
from caffe_parser.verify.worst_samples import worst_samples

CAFFE_TOLERANCE = 5e-4  # Caffe may have run on a GPU, whose fast convolutions round more
_ONE_RUN = 8  # an array of up to so many samples is one run of a dynamic batch, which tries the batch too

File = str | PathLike[str]


def verify_model(
    graph: ComputeGraph,
    onnx_path: File,
    inputs: Mapping[str, Source] | None = None,
    expected: File | None = None,
    *,
    tolerance: float | None = None,
    min_snr: float | None = None,
    target: str = "",
    progress: Callable[[int, int], None] | None = None,
    report: File | None = None,
) -> Report:
    """Compare an ONNX file with the graph as imported.

    An input is an array, a .npy file, a picture or a folder of them, and by default seeded noise. `expected` is an
    .npz of blobs that were saved from Caffe, to which the reference is held in turn; it may hold the inputs too.
    `tolerance` is the largest error to allow, and `min_snr` the fewest decibels. `progress` is told the runs that
    are done and their total. The runtime of `target` runs the first sample too, if it is installed.
    `report` names a page to write, whatever the verdict.
    """
    verified = partial(_verified, graph, onnx_path, inputs, expected, tolerance, min_snr, target, progress)
    if not report:
        return verified(finds_worst=False)
    from caffe_parser.reports import page_path
    from caffe_parser.reports.verification import verification_page

    # Opened first, so that a bad path is found before the work.
    with writing(page_path(report), [*graph.sources, Path(onnx_path)]) as page:
        found = verified(finds_worst=True)
        page.file.write(verification_page(found, graph, Path(onnx_path)))
    return found


def _verified(
    graph: ComputeGraph,
    onnx_path: File,
    inputs: Mapping[str, Source] | None,
    expected: File | None,
    tolerance: float | None,
    min_snr: float | None,
    target: str,
    progress: Callable[[int, int], None] | None,
    finds_worst: bool,
) -> Report:
    require_kernels(graph)
    if tolerance is not None and not 0 < tolerance < math.inf:
        help = "give a share of a blob's largest value, such as 1e-3"
        raise failure("bad-option", f"the tolerance is {tolerance}", help)
    model, sources = OnnxModel(Path(onnx_path)), dict(inputs or {})
    if target:
        target_named(target)  # which refuses a wrong name
    if model.is_ours and model.options.get("detections") == json.dumps("decoded"):
        graph = _decoded(graph)
    ports = input_ports(graph, model)
    caffe = None if expected is None else _saved(graph, Path(expected), sources)
    shapes = {name: narrowed(graph.inputs[name].shape, model.inputs[port]) for name, port in ports.items()}
    samples = Samples(graph, sources, shapes, math.inf if caffe else _ONE_RUN)
    if caffe and len(samples) > 1:
        help = "give the one input that Caffe was given, or leave --expected out"
        raise file_error("bad-expected", "Caffe's blobs are for one run, but there are several", str(expected), help)

    def report_on(span: tuple[float, float], as_picture: bool = False, runs: int = len(samples)) -> Report:
        read = partial(samples.run, span=span, as_picture=as_picture)
        report = Trial(graph, model, ports, Bar(tolerance, min_snr)).report(runs, read, progress or (lambda *_: None))
        first = read(0)
        words = [f"{name} {show(first.arrays[name].shape)}: {first.words[name]}" for name in graph.inputs]
        runtime = None
        if target in RUNNERS and report.passed and not as_picture:
            runtime = in_runtime(graph, model, first.arrays, target, tolerance)
        if report.passed and not runtime and target not in ("", "onnx", "onnxruntime"):
            why = "is not installed" if target in RUNNERS else "cannot be run from here"
            report.model.notes.append(f"`{target}` {why}, so only ONNX Runtime ran the model")
        worst = worst_samples(graph, model, ports, report.accuracy, read, sources) if report.accuracy else ()
        return replace(
            report,
            worst_samples=list(worst) if finds_worst else (),
            runtime=runtime,
            inputs=words,
            caffe=compare(graph, first.arrays, caffe) if caffe else None,
            hints=_hints(graph, model),
        )

    has_noise = bool(without(graph.inputs, sources))
    if model.is_int8 and has_noise and not sources:
        report = _on_noise_alone(map(report_on, RANGES))
    else:
        report = _first_telling(map(report_on, RANGES if has_noise else RANGES[:1]))
    if model.is_ours and not report.model.mismatch and (folded := folded_mismatch(graph, model.opset, TOLERANCE)):
        report.model.mismatch = folded
        report.model.notes.append("a constant that the reference's kernel computed differs from its ONNX mapper's")
    # Only the range is judged here: a net that was made for smaller values may be far steeper on these.
    for span in PICTURE_RANGES if model.is_half and has_noise and report.verdict != "failed" else ():
        try:
            arrays = samples.run(0, span, as_picture=True).arrays
            if model.overflows({port: arrays[name] for name, port in ports.items()}):
                bright = report_on(span, as_picture=True, runs=1)
                if bright.model.mismatch and bright.model.mismatch.kind == "overflow":
                    return bright
        except ConversionError:  # such as an index that the net computes, and that a picture puts out of range
            report.model.notes.append(f"the net cannot run on values from {span[0]:g} to {span[1]:g}")
    return report


def _decoded(graph: ComputeGraph) -> ComputeGraph:
    """The new inner values get names that the model lacks, since its own came from a graph that had been folded."""
    known, decoded = {y.name for node in graph.nodes for y in node.outputs.values()}, without_nms(graph)
    for y in (y for node in decoded.nodes for y in node.outputs.values() if y.name not in known):
        y.name += " (reference)"
    return decoded


def _first_telling(reports: Iterable[Report]) -> Report:
    """The first that has a verdict and no NaN in the reference, or else the best that there is."""
    tried = []
    for report in reports:
        # Larger inputs would only dwarf a fault that rounding blurred, such as a lost bias.
        if report.model.blurred:
            return report
        if report.model.is_finite and report.verdict != "inconclusive":
            return report
        tried.append(report)
    return next((report for report in tried if report.verdict != "inconclusive"), tried[0])


def _on_noise_alone(reports: Iterable[Report]) -> Report:
    """Noise lies outside the ranges that an int8 model was made for, so a loss on it proves nothing."""
    tried = []
    for report in reports:
        if report.passed or (report.model.mismatch and report.model.mismatch.kind != "loss"):
            report.model.notes.append("noise says little of what int8 loses on real inputs: give some with --input")
            return report
        tried.append(report)
    if mismatch := (result := tried[0].model).mismatch:
        result.weak_outputs = f"`{mismatch.name}` is far off, as it may be in a good int8 model too,"
        result.mismatch, result.unexamined = None, mismatch.nodes
    return tried[0]


def _saved(graph: ComputeGraph, path: Path, sources: dict[str, Source]) -> Candidate:
    """The blobs from Caffe. Those that are inputs are added to `sources`, unless it has them."""
    names = names_in_npz(path)
    saved = without((name for name in names if name in graph.inputs), sources)
    sources |= {name: fitted(graph, name, x) for name, x in zip(saved, arrays_in_npz(path, saved), strict=True)}
    if missing := without(graph.inputs, sources):
        help = "give --input, or save each input in the same file under its name"
        raise file_error("bad-expected", f"what Caffe was given as {quoted(missing)} is not known", path, help)
    values = (value for node in graph.nodes if node.inputs for value in node.outputs.values())
    inner = {*graph.inputs, *(name for value in values for name in possible_names(value, has_our_names=False))}
    outputs = paired(graph.outputs, [x for x in names if x in graph.outputs or (len(names) == 1 and x not in inner)])
    if missing := without(graph.outputs, outputs):
        message = f"the file lacks {quoted(missing)}; it holds {quoted(names) or 'nothing'}"
        raise file_error("bad-expected", message, path, "save each output under its name, or choose with --outputs")
    shown = {name for name in names if name not in graph.inputs or name in graph.outputs}
    return Candidate("Caffe's results", shown, partial(arrays_in_npz, path), outputs, CAFFE_TOLERANCE)


def _hints(graph: ComputeGraph, model: OnnxModel) -> list[str]:
    hints = ["the model computes in float16, which may be too coarse for this net"] if model.is_half else []
    given = graph.options.record("load")
    for key in sorted(Options.names("load")) if model.is_ours else ():
        then, now = (options.get(key, "not given") for options in (model.options, given))
        if then != now:
            hints.append(f"--{key.replace('_', '-')} was {then} when the model was made, and is {now} now")
    return hints
