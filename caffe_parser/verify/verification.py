"""One verification, from the files to the report."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from numpy.typing import ArrayLike

from caffe_parser.diagnostics import ConversionError, file_error, quoted
from caffe_parser.graph import Array, ComputeGraph, Shape
from caffe_parser.graph.shape import show, static
from caffe_parser.options import Options
from caffe_parser.verify.array_files import read_npy, read_npz
from caffe_parser.verify.candidate import Candidate, paired, possible_names
from caffe_parser.verify.comparison import Comparison, Mismatch, compare
from caffe_parser.verify.difference import Difference
from caffe_parser.verify.folded import folded_mismatch
from caffe_parser.verify.inputs import bad_input, fits, fitted, input_named, shapes_from
from caffe_parser.verify.noise import PICTURE_RANGES, RANGES, noise
from caffe_parser.verify.onnx_model import ModelFailed, OnnxModel
from caffe_parser.verify.picture import read_picture
from caffe_parser.verify.reference import require_kernels
from caffe_parser.verify.report import Report
from caffe_parser.verify.sizes import trial_shapes

# The largest error allowed in a blob, as a share of its largest value.
TOLERANCE = 1e-4
HALF_TOLERANCE = 5e-2
CAFFE_TOLERANCE = 5e-4  # Caffe may have run on a GPU, whose fast convolutions round more

File = str | PathLike[str]
Inputs = dict[str, tuple[Array, str]]  # each with what it is, in words


def verify_model(
    graph: ComputeGraph,
    onnx_path: File,
    inputs: Mapping[str, File | ArrayLike] | None = None,
    expected: File | None = None,
) -> Report:
    """Compare an ONNX file with the graph as imported.

    An input is an array, a .npy file or a picture, and by default seeded noise. `expected` is an .npz of blobs
    that were saved from Caffe, to which the reference is held in turn; it may hold the inputs too.
    """
    require_kernels(graph)
    values = [value for node in graph.nodes if node.inputs for value in node.outputs.values()]
    names = dict.fromkeys(name for value in values for name in possible_names(value, has_our_names=False))
    model = OnnxModel(Path(onnx_path), names)
    ports = _input_ports(graph, model)
    settled = {name: _narrowed(graph.inputs[name].shape, model.inputs[port]) for name, port in ports.items()}
    given = {name: _given(graph, name, source, settled) for name, source in (inputs or {}).items()}
    caffe = None if expected is None else _saved(graph, Path(expected), {*names, *graph.inputs, *graph.outputs}, given)
    for name, (array, _) in given.items():
        if not fits(array.shape, settled.setdefault(name, array.shape)):
            message = f"the array for `{name}` has shape {show(array.shape)}, but the model takes {show(settled[name])}"
            raise bad_input(message, "give an array of that shape")
        settled[name] = array.shape

    shapes, wanting = trial_shapes(graph, settled), _without(graph.inputs, given)

    def report_on(chosen: Inputs) -> Report:
        arrays = {name: chosen[name][0] for name in graph.inputs}
        words = [f"{name} {show(arrays[name].shape)}: {chosen[name][1]}" for name in graph.inputs]
        result = _compare_model(graph, arrays, model, ports)
        return Report(words, result, compare(graph, arrays, caffe) if caffe else None, _hints(graph, model))

    spans = RANGES if wanting else RANGES[:1]
    report = _first_telling(report_on(given | noise(graph, wanting, shapes, span)) for span in spans)
    if model.is_ours and not report.model.mismatch and (folded := folded_mismatch(graph, model.opset, TOLERANCE)):
        report.model.mismatch = folded
        report.model.notes.append("a constant that the reference's kernel computed differs from its ONNX mapper's")
    # Only the range is judged here: a net that was made for smaller values may be far steeper on these.
    for span in PICTURE_RANGES if model.is_half and wanting and report.verdict != "failed" else ():
        chosen = given | noise(graph, wanting, shapes, span, as_picture=True)
        try:
            if model.overflowed(model.run({port: chosen[name][0] for name, port in ports.items()})):
                bright = report_on(chosen)
                if bright.model.mismatch and bright.model.mismatch.is_overflow:
                    return bright
        except ConversionError:  # such as an index that the net computes, and that a picture puts out of range
            report.model.notes.append(f"the net cannot run on values from {span[0]:g} to {span[1]:g}")
    return report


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


def _input_ports(graph: ComputeGraph, model: OnnxModel) -> dict[str, str]:
    """The model's name for each input. It need not have one that it does not read."""
    ports = paired(graph.inputs, model.inputs)
    help = "check that the model was made from this net, and give `verify` the same --input-shape and --outputs"
    if unknown := _without(model.inputs, ports.values()):
        message = f"the model takes {quoted(unknown)}, but the net's inputs are {quoted(graph.inputs) or 'none'}"
        raise file_error("wrong-model", message, model.path, help)
    for name, port in ports.items():
        ours, theirs = graph.inputs[name].shape, model.inputs[port]
        if theirs is not None and (len(ours) != len(theirs) or not fits(_narrowed(ours, theirs), theirs)):
            message = f"the model takes `{port}` as {show(theirs)}, but the net's `{name}` is {show(ours)}"
            raise file_error("wrong-model", message, model.path, help)
    return ports


def _narrowed(ours: Shape, theirs: Shape | None) -> Shape:
    return tuple(a if isinstance(a, int) else b or a for a, b in zip(ours, theirs or ours, strict=True))


def _given(graph: ComputeGraph, name: str, source: File | ArrayLike, shapes: Mapping[str, Shape]) -> tuple[Array, str]:
    shape = shapes.get(name, input_named(graph, name).shape)
    if not isinstance(source, str | PathLike):
        return fitted(graph, name, source), "the given array"
    path = Path(source)
    if path.suffix.lower() == ".npy":
        return fitted(graph, name, read_npy(path)), path.name
    red_first = name in graph.preprocessing and graph.preprocessing[name].swaps_rb
    order = "grey" if shape[1:2] == (1,) else "RGB" if red_first else "BGR"
    return read_picture(path, shape, red_first=red_first), f"{path.name}, as {order} from 0 to 255"


def _saved(graph: ComputeGraph, path: Path, wanted: set[str], given: Inputs) -> Candidate:
    """The blobs from Caffe. Those that are inputs are added to `given`, unless it has them."""
    arrays, names = read_npz(path, wanted)
    for name in graph.inputs.keys() & arrays.keys() - given.keys():
        given[name] = fitted(graph, name, arrays[name]), f"from {path.name}"
    if missing := [name for name in graph.inputs if name not in given]:
        help = "give --input, or save each input in the same file under its name"
        raise file_error("bad-expected", f"what Caffe was given as {quoted(missing)} is not known", path, help)
    outputs = paired(graph.outputs, [name for name in arrays if name in graph.outputs or name not in wanted])
    if missing := [name for name in graph.outputs if name not in outputs]:
        message = f"the file lacks {quoted(missing)}; it holds {quoted(names) or 'nothing'}"
        raise file_error("bad-expected", message, path, "save each output under its name, or choose with --outputs")
    inner = {name: array for name, array in arrays.items() if name not in graph.inputs or name in graph.outputs}
    return Candidate("Caffe's results", inner, outputs, CAFFE_TOLERANCE)


def _compare_model(
    graph: ComputeGraph, inputs: Mapping[str, Array], model: OnnxModel, ports: Mapping[str, str]
) -> Comparison:
    feeds = {port: inputs[name] for name, port in ports.items()}
    tolerance = HALF_TOLERANCE if model.is_half else TOLERANCE
    try:
        arrays = model.run(feeds)
    except ModelFailed:
        # A wrong pad or stride stops the model at some later layer; the shapes tell where it began.
        if mismatch := _first_wrong_shape(graph, inputs, model.inferred_shapes(feeds)):
            return Comparison("the model", tolerance, mismatch=mismatch, notes=["ONNX Runtime cannot run the model"])
        raise
    outputs = _output_names(graph, model, arrays)
    rerun = partial(model.run_part, feeds)
    candidate = Candidate("the model", arrays, outputs, tolerance, model.is_ours, model.is_half, rerun)
    result = compare(graph, inputs, candidate)
    if result.is_finite and (spoiled := model.overflowed(arrays)):
        result.mismatch = _overflow(graph, candidate, spoiled) or result.mismatch
    if others := _without(model.outputs, outputs.values()):
        result.notes.append(f"the model also gives {quoted(others)}, which the net does not")
    return result


def _overflow(graph: ComputeGraph, candidate: Candidate, spoiled: list[str]) -> Mismatch | None:
    """An overflow of the first of the `spoiled` values, placed at the first of them that the net has too."""
    later, agreed = set(spoiled), set(graph.inputs.values())
    outputs = {graph.outputs[name]: theirs for name, theirs in candidate.outputs.items()}
    for value in (value for node in graph.nodes if node.inputs for value in node.outputs.values()):
        names = [outputs[value]] if value in outputs else possible_names(value, candidate.has_our_names)
        if not later.isdisjoint(names):
            difference = Difference.of_misfit("it passes 65,504, the largest number in float16")
            return replace(Mismatch.at(value, spoiled[0], difference, agreed), is_overflow=True)
        if any(name in candidate.arrays for name in names):
            agreed.add(value)
    return None


def _output_names(graph: ComputeGraph, model: OnnxModel, shown: Collection[str]) -> dict[str, str]:
    """The model's name for each output. An inner value serves only for one that was asked for with --outputs."""
    offered = {name for name in model.outputs if name in shown}
    inner = shown if graph.options.outputs and not model.is_ours else ()
    found: dict[str, str] = {}
    for name, value in graph.outputs.items():
        aliases = [alias for alias in possible_names(value, model.is_ours) if alias not in graph.outputs]
        if matches := [each for each in (name, *aliases) if each in offered]:
            found[name] = matches[0]
        elif name in inner:
            found[name] = name
    return found | paired(_without(graph.outputs, found), _without(offered, found.values()))


def _without(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    left_out = set(taken)
    return [name for name in names if name not in left_out]


def _first_wrong_shape(graph: ComputeGraph, inputs: Mapping[str, Array], found: Mapping[str, Shape]) -> Mismatch | None:
    agreed = set(graph.inputs.values())
    for value, shape in shapes_from(graph, {name: array.shape for name, array in inputs.items()}).items():
        if value.name in found and value.producer.inputs:
            expected, actual = static(shape), static(found[value.name])
            if expected is not None and actual is not None and expected != actual:
                return Mismatch.at(value, value.name, Difference.of_shapes(expected, actual), agreed)
            agreed.add(value)
    return None


def _hints(graph: ComputeGraph, model: OnnxModel) -> list[str]:
    hints = ["the model computes in float16, which may be too coarse for this net"] if model.is_half else []
    given = graph.options.record("load")
    for key in sorted(Options.names("load")) if model.is_ours else ():
        then, now = (options.get(key, "not given") for options in (model.options, given))
        if then != now:
            hints.append(f"--{key.replace('_', '-')} was {then} when the model was made, and is {now} now")
    return hints
