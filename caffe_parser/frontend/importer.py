"""The import of a whole net. It goes on past each fault, so that one run finds them all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, did_you_mean, quoted
from caffe_parser.frontend.builder import Context
from caffe_parser.frontend.parameters import FILLED, Parameters
from caffe_parser.frontend.phases import active_layers
from caffe_parser.frontend.preprocessing import preprocessed
from caffe_parser.frontend.prototxt import Layer, read_prototxt
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.steps import ImportedLayer, import_step
from caffe_parser.frontend.weights import StoredBlob, StoredLayers, read_weights
from caffe_parser.frontend.weights.npy import read_npy
from caffe_parser.frontend.wiring import Wiring
from caffe_parser.graph import ComputeGraph, Names
from caffe_parser.options import Options


@dataclass
class Imported:
    """With any `problems`, the graph has stand-ins for the layers concerned, and is only fit to be shown."""

    graph: ComputeGraph
    problems: list[Diagnostic]
    layers: list[ImportedLayer] = field(default_factory=list)
    unused_weights: list[str] = field(default_factory=list)  # layers in the weights that the net lacks


def import_net(net: Path, weights: Path | None, options: Options, *, need_weights: bool = True) -> Imported:
    """Raises only if the prototxt cannot be read at all. Without `need_weights`, a weights file is optional."""
    prototxt = read_prototxt(net)
    problems = list(prototxt.problems)
    layers = active_layers(prototxt, options, problems)
    wiring = Wiring(layers, options.outputs, problems)
    problems += _unknown_names(options, layers, wiring, net)

    stored: StoredLayers = {}
    given: dict[str, list[StoredBlob]] = {}
    with _collecting(problems) as unreadable:
        stored = read_weights(weights) if weights else {}
        given = {name: list(map(read_npy, files)) for name, files in options.layer_weights.items()}

    graph = ComputeGraph(prototxt.net.name or "net")
    graph.sources = [path.absolute() for path in (net, weights, *options.files()) if path]
    graph.metadata = options.record("load")
    graph.value_names = Names(wiring.blobs)
    parameters = Parameters(layers, stored, given, options.fill_missing)
    context = Context(prototxt.net, options, graph, parameters, Settings(options.set), problems)
    imported = Imported(graph, problems, _import_steps(context, wiring), parameters.unused)
    _name_outputs(graph, wiring)

    if not unreadable and (weights or need_weights):
        problems += context.missing if stored or given else _no_weights(context.missing, weights, net)
    done = {layer.layer for layer in imported.layers if layer.sound}
    problems += context.settings.unused(layers, [layer for layer in layers if layer not in done])
    if not graph.outputs and not problems:
        help = "check the include rules against --level and --stage, or name a blob with --outputs"
        problems.append(Diagnostic("no-outputs", "no layer gives an output in TEST", Place(str(net)), help))
    problems.sort(key=lambda problem: problem.place.line)
    if not options.outputs and (left_out := wiring.left_out()):
        graph.notes.append(f"left out, since they only score a result: {quoted(left_out)}")
    graph.notes += _summarized(context.notes)
    return imported


@contextmanager
def _collecting(problems: list[Diagnostic]) -> Iterator[list[Diagnostic]]:
    found: list[Diagnostic] = []
    try:
        yield found
    except ConversionError as error:
        found += error.diagnostics
        problems += found


def _import_steps(context: Context, wiring: Wiring) -> list[ImportedLayer]:
    """Inputs come first, so that preprocessing can stand between them and the rest."""
    sources = [step for step in wiring.steps if not step.layer.param.bottom]
    imported = [import_step(context, step, wiring) for step in sources]
    if all(layer.sound for layer in imported):
        with _collecting(context.problems):
            replacements = preprocessed(context.graph, context.options, context.settings)
            for top in (top for step in sources for top in step.tops if top.value):
                top.value = replacements.get(top.value, top.value)  # type: ignore[arg-type]
    for step in wiring.steps:
        if step.layer.param.bottom:
            layer = import_step(context, step, wiring)
            imported += [] if step.view else [layer]
    return imported


def _name_outputs(graph: ComputeGraph, wiring: Wiring) -> None:
    for name, version in wiring.outputs.items():
        assert version.value
        if graph.inputs.get(name, version.value) is not version.value:
            name = version.value.name = graph.value_names.claim(f"{name}_out")
            graph.notes.append(f"the output `{version.name}` is called `{name}`, since an input has its name")
        graph.outputs[name] = version.value


def _unknown_names(options: Options, layers: list[Layer], wiring: Wiring, net: Path) -> Iterator[Diagnostic]:
    inputs, names = wiring.sources(), {layer.param.name for layer in layers}
    for name in options.input_shape:
        if name not in inputs:
            message, help = (
                f"--input-shape: `{name}` is no input of the net",
                f"its inputs are {quoted(inputs)}",
            )
            yield Diagnostic("unknown-blob", message, Place(str(net)), help)
    for name in options.layer_weights:
        if name not in names:
            help = f"{did_you_mean(name, names)}Give the layer's name, not its top"
            yield Diagnostic("bad-setting", f"--layer-weights: the net has no layer `{name}`", Place(str(net)), help)


def _no_weights(missing: list[Diagnostic], weights: Path | None, net: Path) -> Iterator[Diagnostic]:
    """One error in place of one for each layer."""
    if missing:
        cause = "the weights file is empty of blobs" if weights else "no weights file is given"
        message = f"{cause}, but weights are needed by {quoted((problem.place.layer for problem in missing), 5)}"
        help = "give the net's caffemodel, or use --fill-missing to try the net with its fillers' values"
        yield Diagnostic("missing-weights", message, Place(str(weights or net)), help)


def _summarized(notes: dict[tuple[str, str], list[str]]) -> list[str]:
    """One line for all the layers that share a note. Made-up weights are listed in full."""
    return [
        f"{layer_type} {quoted(names, len(names) if text == FILLED else 3)}: {text}"
        for (layer_type, text), names in notes.items()
    ]
