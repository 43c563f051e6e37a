"""Loading, saving and converting: the calls that every command is a short program over."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from caffe_parser.diagnostics import ConversionError, file_error
from caffe_parser.frontend.parameters import naming_every_bad_blob
from caffe_parser.graph import ComputeGraph, Node
from caffe_parser.options import Options
from caffe_parser.output import check_target, writing
from caffe_parser.passes import optimized
from caffe_parser.plugins import import_with_plugins
from caffe_parser.summary import Summary
from caffe_parser.targets import Progress
from caffe_parser.targets.onnx import onnx_model, write_onnx

if TYPE_CHECKING:
    import onnx

File = str | PathLike[str]

_SUFFIXES = (".onnx", ".air")


def load(net: File, weights: File | None = None, **options: Any) -> ComputeGraph:
    """Import a net. The weights stay on disk, so their file must not change while the graph is in use."""
    return _load(net, weights, Options.read(options, "load"))


def save(graph: ComputeGraph, path: File, *, progress: Progress | None = None, **options: Any) -> Summary:
    """Write the graph as `.onnx` or `.air`, whole or not at all. The graph itself is left as it is."""
    return _save(graph, _target(path), Options.read(options, "save"), progress)


def to_onnx(graph: ComputeGraph, **options: Any) -> onnx.ModelProto:
    """The model that `save` would write, in memory."""
    chosen = Options.read(options, "save")
    with naming_every_bad_blob(graph):
        lean = prepared(graph, chosen)
        return onnx_model(lean, chosen, _half_risks(lean, chosen)[0])


def convert(
    net: File,
    weights: File | None,
    output: File,
    *,
    verify: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Summary:
    """Load and save. `weights` is None for a net that learns nothing. With `verify`, a wrong model is not kept."""
    chosen = Options.read(options)
    check_target(Path(output), [Path(path) for path in (net, weights, *chosen.files()) if path])
    target = _target(output)
    if verify and _is_air(target):
        raise file_error("bad-option", "only ONNX can be verified here", target, "verify an .onnx of the same net")
    return _save(_load(net, weights, chosen), target, chosen, progress, verify)


def _load(net: File, weights: File | None, options: Options) -> ComputeGraph:
    imported = import_with_plugins(Path(net), None if weights is None else Path(weights), options)
    if imported.problems:
        raise ConversionError(*imported.problems)
    return imported.graph


def _target(path: File) -> Path:
    if Path(path).suffix.lower() not in _SUFFIXES:
        help = f"end the name with {' or '.join(_SUFFIXES)}; for an .om, use `compile`"
        raise file_error("cannot-write", "the output's suffix names no format", path, help)
    return Path(path)


def prepared(graph: ComputeGraph, options: Options) -> ComputeGraph:
    """The graph as the back ends get it."""
    dump = None
    if options.dump_passes:
        from caffe_parser.dumps import step_dumper

        dump = step_dumper(options.dump_passes)
        dump("imported", graph)
    return graph if options.no_optimize else optimized(graph, dump)


def _half_risks(graph: ComputeGraph, options: Options) -> tuple[set[Node], list[str]]:
    """The nodes that --fp16 must leave in float32, and notes for the summary."""
    if not options.fp16:
        return set(), []
    from caffe_parser.verify.half_range import half_risks

    return half_risks(graph)


def _is_air(path: Path) -> bool:
    return path.suffix.lower() == ".air"


def _save(
    graph: ComputeGraph, path: Path, options: Options, progress: Progress | None, verify: bool = False
) -> Summary:
    with naming_every_bad_blob(graph), writing(path, graph.sources) as output:
        if _is_air(path):
            from caffe_parser.targets.air import write_air

            written, notes = write_air(prepared(graph, options), output, options, progress), list[str]()
        else:
            lean = prepared(graph, options)
            at_risk, notes = _half_risks(lean, options)
            written = write_onnx(lean, output, options, progress, at_risk)
        size, report = output.size(), None
        if verify:
            from caffe_parser.verify import verify_model

            report = verify_model(graph, output.finish())
            if not report.passed:
                raise ConversionError(*report.diagnostics())
    return Summary(
        files=[
            path,
            *(
                output.target.with_name(name) if path.is_symlink() else path.with_name(name)
                for name in written.side_files
            ),
        ],
        size=size,
        format=written.format,
        inputs={name: value.shape for name, value in graph.inputs.items()},
        outputs=written.outputs,
        notes=[*graph.notes, *written.notes, *notes],
        verification=report,
    )
