"""`compile`: convert a Caffe model to what a server takes, send it, and keep what comes back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.api import File, load, save
from caffe_parser.diagnostics import ConversionError, Diagnostic, failure, file_error
from caffe_parser.graph import ComputeGraph, Shape
from caffe_parser.options import Options, Stage
from caffe_parser.output import check_target, writing
from caffe_parser.output.scratch import descriptor_path, temporary_folder
from caffe_parser.service.client import Event, Watcher
from caffe_parser.service.client.aipp_fit import fitted_aipp
from caffe_parser.service.client.chips import check_chip, check_net_on_chip
from caffe_parser.service.client.connection import Client
from caffe_parser.service.client.half_check import refuse_half_risks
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
    net: File,
    weights: File | None,
    output: File,
    *,
    server: str,
    watch: Watcher | None = None,
    **options: Any,
) -> Summary:
    """Compile a Caffe model on `server`, given as HOST:PORT, and write the result to `output`.

    `options` are the model options and the other fields of `CompileOptions`. `watch` gets each `Event`, on
    the caller's thread. A failure raises ConversionError, and leaves `output` as it was.
    """
    given, output = {**options, "server": server}, Path(output)
    compilation = Compilation(given, watch)
    check_target(output, [Path(file) for file in (net, weights) if file])

    # The server is asked first: what it offers may rule the job out, or choose the opset.
    client = Client(compilation.options, compilation.tell)
    offer = client.capabilities()
    _check_suffix(output, offer)
    compilation.fit(offer)
    graph = compilation.load(net, weights)
    compilation.describe(graph)
    if offer.ascend:
        refuse_half_risks(graph, compilation.job)
    with writing(output, [*graph.sources, *compilation.options.files()]) as result:
        return replace(compilation.send(graph, client, offer, result.file)[0], files=[output])


class Compilation:
    """The steps of one compile. `job` is what the compiler will be asked."""

    def __init__(self, given: Mapping[str, Any], watch: Watcher | None = None) -> None:
        self.options, self.tell = CompileOptions.read(given), watch or (lambda _: None)
        if self.options.save_ranges:
            raise failure("bad-option", "`compile` writes no ranges", "use `convert --target ascend --save-ranges`")
        if self.options.aipp and self.options.calibrate:
            help = "give what AIPP makes of them to `convert --target ascend --save-ranges`, and compile with --ranges"
            raise failure("bad-option", "the samples of --calibrate would not go through --aipp", help)
        self._load, self.save_options = ({key: given.get(key) for key in Options.names(stage)} for stage in _STAGES)
        self._load["dequantize"] = self.options.dequantize or self.options.int8
        self.job, self.name = _job(self.options), f"model.{self.options.format}"
        self._is_for_atc = True

    def fit(self, offer: pb.Capabilities) -> None:
        """Settle what a server's offer decides, and refuse what it rules out."""
        if not self.job.ascend.soc_version and len(offer.soc_versions) == 1:
            self.job.ascend.soc_version = offer.soc_versions[0]
        check_options(self.job, offer)
        self._is_for_atc = offer.ascend
        if "opset" not in self.target.format.foreign_options:
            is_given = self.save_options["opset"] is not None
            self.save_options["opset"] = _opset(self.options.opset, offer, is_given=is_given)

    @property
    def target(self) -> Target:
        """What the model is written for."""
        return target_for(Path(self.name), self._target_name)

    @property
    def _target_name(self) -> str:
        return self.options.target or ("ascend" if self._is_for_atc else "")

    def load(self, net: File, weights: File | None) -> ComputeGraph:
        """The net, unless the target or the chip is known not to take the job."""
        if self._is_for_atc:
            if self._target_name != "ascend":
                message = f"atc would refuse or misread a model that is written with --target {self._target_name}"
                raise failure("bad-option", message, "leave it out; --format chooses between ONNX and AIR")
            check_chip(self.job.ascend)
        self.target.check_options(Options.read(self.save_options))
        return load(net, weights, **self._load)

    def describe(self, graph: ComputeGraph) -> None:
        """Tell atc of the graph's inputs, and refuse what it would reject or get wrong."""
        if not self._is_for_atc:
            return
        graph.name, ascend = fit(graph.name), self.job.ascend  # a net may be named after its file, with a `..`
        names = self.target.input_names(graph)
        ascend.input_shape.extend(shapes_for_atc({names[name]: x.shape for name, x in graph.inputs.items()}, ascend))
        check_net_on_chip(graph, self.job, is_half=self.options.fp16)
        if self.options.aipp:
            ascend.aipp = fitted_aipp(graph, ascend, self.options.aipp)

    def save(self, graph: ComputeGraph, folder: Path) -> Summary:
        """Write the model that the compiler is to read."""
        options = self.save_options | {"target": self._target_name or None}
        return save(graph, folder / self.name, progress=lambda *n: self.tell(Event("converting", "", *n)), **options)

    def send(
        self, graph: ComputeGraph, client: Client, offer: pb.Capabilities, *results: BinaryIO
    ) -> tuple[Summary, pb.Result]:
        """Convert, upload, and write what comes back to `results`."""
        with self._converted(graph) as (converted, files):
            try:
                result = client.compile(self.job, files, offer, *results)
            except ConversionError as error:
                raise ConversionError(*self.with_layers(error.diagnostics, graph)) from None
        compiler = f"{offer.compiler} {offer.compiler_version}".strip()
        format = f"built by {compiler} on {self.options.server} from {converted.format}"
        return replace(converted, size=result.size, format=format, notes=[*converted.notes, *result.notes]), result

    def with_layers(self, problems: Sequence[Diagnostic], graph: ComputeGraph) -> list[Diagnostic]:
        """The compiler's errors, each at the layer that it names."""
        places = self.target.places(graph)
        return [with_layer(problem, places) for problem in problems]

    @contextmanager
    def _converted(self, graph: ComputeGraph) -> Iterator[tuple[Summary, dict[str, Path]]]:
        """The model to upload, in the temporary folder: its summary, and each file's path by its name."""
        with ExitStack() as scratch, ExitStack() as opened:
            folder = scratch.enter_context(temporary_folder())
            summary = self.save(graph, folder)
            files = {
                path.name: descriptor_path(opened.enter_context(path.open("rb"))) or path for path in summary.files
            }
            if files[self.name].parent != folder:  # they can do without names, so a kill while we wait leaves nothing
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


def shapes_for_atc(shapes: Mapping[str, Shape], ascend: pb.AscendOptions) -> list[pb.InputShape]:
    """atc reads static shapes from the model, and wants the others on its command line. They must suit the job."""
    given = [
        pb.InputShape(name=name, dims=[size if isinstance(size, int) else -1 for size in shape])
        for name, shape in shapes.items()
    ]
    if not (ascend.dynamic_batch_size or ascend.dynamic_image_size or any(-1 in shape.dims for shape in given)):
        return []
    check_inputs(given, ascend)
    return given
