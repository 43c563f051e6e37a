"""`compile`: convert a Caffe model to what a server takes, send it, and keep what comes back."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.api import load, save
from caffe_parser.diagnostics import ConversionError, failure, file_error
from caffe_parser.graph import ComputeGraph
from caffe_parser.options import Options, Stage
from caffe_parser.output import check_target, writing
from caffe_parser.output.scratch import descriptor_path, remove_abandoned, scratch_folder
from caffe_parser.service.client import Event, Watcher
from caffe_parser.service.client.connection import Client
from caffe_parser.service.client.layer_places import with_layer
from caffe_parser.service.client.options import CompileOptions
from caffe_parser.service.protocol.aipp import read_aipp
from caffe_parser.service.protocol.job_rules import FORMAT_NAMES, check_inputs, check_options
from caffe_parser.summary import Summary
from caffe_parser.targets.air.names import fit
from caffe_parser.targets.profiles import target_for
from caffe_parser.targets.target import Target

_STAGES: tuple[Stage, ...] = ("load", "save")


def compile(
    net: str | PathLike[str],
    weights: str | PathLike[str] | None,
    output: str | PathLike[str],
    *,
    server: str,
    watch: Watcher | None = None,
    **options: Any,
) -> Summary:
    """Compile a Caffe model on `server`, given as HOST:PORT, and write the result to `output`.

    `options` are the model options and the other fields of `CompileOptions`. `watch` gets each `Event`, on
    the caller's thread. A failure raises ConversionError, and leaves `output` as it was.
    """
    given = {**options, "server": server}
    chosen, output = CompileOptions.read(given), Path(output)
    tell = watch or (lambda _: None)
    check_target(output, [Path(file) for file in (net, weights) if file])

    if chosen.int8:
        message = "--int8 has no form for a compile server: atc does not take ONNX's QDQ nodes"
        raise failure("bad-option", message, "leave it out, or use `convert` for ONNX Runtime or OpenVINO")

    # The server is asked first: what it offers may rule the job out, or choose the opset.
    client = Client(chosen, tell)
    job = _job(chosen)
    offer = client.capabilities()
    _check_suffix(output, offer)
    if not job.ascend.soc_version and len(offer.soc_versions) == 1:
        job.ascend.soc_version = offer.soc_versions[0]
    check_options(job, offer)
    name = f"model.{chosen.format}"
    target = target_for(Path(name), chosen.target)
    load_options, save_options = ({key: given.get(key) for key in Options.names(stage)} for stage in _STAGES)
    if "opset" not in target.format.foreign_options:
        save_options["opset"] = _opset(chosen.opset, offer, is_given=given.get("opset") is not None)

    graph = load(net, weights, **load_options)
    if offer.ascend:
        graph.name = fit(graph.name)  # converters name a net after its file, and the server refuses a `..`
        job.ascend.input_shape.extend(_input_shapes(graph, target, chosen))
        check_inputs(job.ascend)
    with (
        writing(output, [*graph.sources, *chosen.files()]) as result_file,
        _converted(graph, name, save_options, tell) as (converted, files),
    ):
        try:
            result = client.compile(job, files, offer, result_file.file)
        except ConversionError as error:
            places = target.places(graph)
            raise ConversionError(*(with_layer(problem, places) for problem in error.diagnostics)) from None
    compiler = f"{offer.compiler} {offer.compiler_version}".strip()
    return replace(
        converted,
        files=[output],
        size=result.size,
        format=f"built by {compiler} on {chosen.server} from {converted.format}",
        notes=[*converted.notes, *result.notes],
    )


@contextmanager
def _converted(
    graph: ComputeGraph, name: str, options: Mapping[str, Any], tell: Watcher
) -> Iterator[tuple[Summary, dict[str, Path]]]:
    """The model to upload, in the temporary folder: its summary, and each file's path by its name."""
    home = Path(tempfile.gettempdir())
    remove_abandoned(home)
    with ExitStack() as scratch, ExitStack() as opened:
        path = scratch.enter_context(scratch_folder(home)) / name
        summary = save(graph, path, progress=lambda done, total: tell(Event("converting", "", done, total)), **options)
        files = {file.name: descriptor_path(opened.enter_context(file.open("rb"))) or file for file in summary.files}
        if files[name] != path:  # they can do without names, so a kill during the long wait will leave nothing
            scratch.close()
        yield summary, files


def _job(options: CompileOptions) -> pb.Job:
    ascend = pb.AscendOptions(
        soc_version=options.soc_version or "",
        precision_mode=options.precision_mode or "",
        output_type=options.output_type or "",
        dynamic_batch_size=options.dynamic_batch_size,
        dynamic_image_size=[pb.ImageSize(height=h, width=w) for h, w in options.dynamic_image_size],
        aipp=read_aipp(options.aipp) if options.aipp else "",
    )
    formats = {name: format for format, name in FORMAT_NAMES.items()}
    return pb.Job(format=formats[options.format], ascend=ascend if ascend.ListFields() else None)


def _check_suffix(output: Path, offer: pb.Capabilities) -> None:
    """An .ort must not be written under the name of an .om."""
    suffix = offer.result_suffix
    if output.suffix.lower() != suffix:
        message = f"the server's compiler, {offer.compiler}, builds `{suffix}` files"
        help = f"name the output `{output.stem}{suffix}`"
        help += "" if offer.ascend else "; an .om needs a server that runs atc"
        raise file_error("not-offered", message, output, help)


def _opset(opset: int, offer: pb.Capabilities, *, is_given: bool) -> int:
    nearest = min(max(opset, offer.min_opset), offer.max_opset)
    if is_given and nearest != opset:
        message = f"the server takes opsets {offer.min_opset} to {offer.max_opset}, and not {opset}"
        raise failure("not-offered", message, "choose one of those, or leave --opset out")
    return nearest


def _input_shapes(graph: ComputeGraph, target: Target, options: CompileOptions) -> list[pb.InputShape]:
    """atc reads static shapes from the model, and wants the others on its command line."""
    renamed = target.input_names(graph)
    shapes = [
        pb.InputShape(name=renamed[name], dims=[size if isinstance(size, int) else -1 for size in value.shape])
        for name, value in graph.inputs.items()
    ]
    is_dynamic = options.dynamic_batch_size or options.dynamic_image_size or any(-1 in s.dims for s in shapes)
    return shapes if is_dynamic else []
