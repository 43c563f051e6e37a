"""The import of a whole net. It goes on past each fault, so that one run finds them all."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from caffe_parser.diagnostics import Diagnostic, Place, collecting, did_you_mean, failure, quoted
from caffe_parser.frontend.builder import Context
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.channels_last import blaming_channels_last
from caffe_parser.frontend.dialects import Dialects
from caffe_parser.frontend.parameters import FILLED, MADE_UP, Parameters
from caffe_parser.frontend.phases import Phases
from caffe_parser.frontend.preprocessing import preprocessed
from caffe_parser.frontend.prototxt import Layer, read_prototxt
from caffe_parser.frontend.prototxt.schema import NET
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.steps import ImportedLayer, StepImporter
from caffe_parser.frontend.weights import StoredBlob, StoredLayers, read_weights
from caffe_parser.frontend.weights.npy import read_npy
from caffe_parser.frontend.wiring import Wiring
from caffe_parser.graph import ComputeGraph, Names, Registry
from caffe_parser.options import Options


@dataclass
class Imported:
    """With any `problems`, the graph has placeholders for the layers concerned, and is only fit to be shown."""

    graph: ComputeGraph
    problems: list[Diagnostic]
    layers: list[ImportedLayer] = field(default_factory=list)
    unused_weights: list[str] = field(default_factory=list)  # layers in the weights that the net lacks


def import_net(
    net: Path, weights: Path | None, options: Options, catalogue: Catalogue, ops: Registry, *, need_weights: bool = True
) -> Imported:
    """Raises only if the prototxt cannot be read at all. Without `need_weights`, a weights file is optional."""
    _check_fork(options.fork, catalogue)
    prototxt = read_prototxt(net)
    problems = list(prototxt.problems)
    phases = Phases(prototxt, options, problems)
    layers, wiring = phases.layers, Wiring(phases, catalogue, options.outputs, problems)
    problems += _unknown_names(options, layers, wiring, net)

    stored: StoredLayers = {}
    given: dict[str, list[StoredBlob]] = {}
    unreadable: list[Diagnostic] = []
    with collecting(unreadable):
        stored = read_weights(weights) if weights else {}
        given = {name: list(map(read_npy, files)) for name, files in options.layer_weights.items()}
    problems += unreadable
    are_known = not unreadable and bool(weights or need_weights or options.fill_missing)

    graph = ComputeGraph(prototxt.name or "net", ops, options)
    graph.sources = [path.absolute() for path in (net, weights, *options.files()) if path]
    graph.edge_names = Names(wiring.blobs)
    parameters = Parameters(layers, stored, given, options.fill_missing, are_known, graph.budget)
    context = Context(options, graph, parameters, Settings(options.set), problems)
    dialects = Dialects(catalogue, context, prototxt.head, layers)
    problems += map(prototxt.head.diagnostic, prototxt.head.faults or dialects.faults(prototxt.head, NET)[:20])
    imported = Imported(
        graph, problems, _import_steps(StepImporter(context, catalogue, dialects, wiring)), parameters.unused
    )
    _name_outputs(context, wiring)

    if are_known:
        problems += context.missing if stored or given else _no_weights(context.missing, weights, net)
    done = {layer.layer for layer in imported.layers if layer.is_valid}
    problems += context.settings.unused(layers, [layer for layer in layers if layer not in done])
    if not graph.outputs and not problems:
        help = f"name a blob with --outputs. If the rules remove too much, {phases.advice()}"
        problems.append(Diagnostic("no-outputs", "no layer gives an output in TEST", Place(str(net)), help))
    problems[:] = blaming_channels_last(problems, options)
    problems.sort(key=lambda problem: problem.place.line)
    if not options.outputs and (left_out := wiring.left_out()):
        graph.notes.append(f"left out, since they only score a result: {quoted(left_out)}")
    graph.notes += [f"no rule of the net names the stage `{stage}`" for stage in phases.unknown_stages]
    graph.notes += _summarized(context.notes)
    return imported


def _check_fork(name: str, catalogue: Catalogue) -> None:
    if name and name not in (fork.name for fork in (catalogue.stock, *catalogue.forks_naming(name))):
        names = [fork.name for fork in catalogue.forks()]
        help = f"{did_you_mean(name, names)}The forks are {', '.join(names)}"
        raise failure("bad-option", f"--fork: there is no fork `{name}`", help)


def _import_steps(importer: StepImporter) -> list[ImportedLayer]:
    """Inputs come first, so that preprocessing can stand between them and the rest."""
    context, steps = importer.context, importer.wiring.steps
    sources = [step for step in steps if not step.layer.bottom]
    imported = list(map(importer.run, sources))
    if all(layer.is_valid for layer in imported):
        with collecting(context.problems):
            replacements = preprocessed(context.graph, context.settings)
            for top in (top for step in sources for top in step.tops):
                top.edge = top.edge and replacements.get(top.edge, top.edge)
    for step in steps:
        if step.layer.bottom:
            layer = importer.run(step)
            imported += [] if step.view else [layer]
    return imported


def _name_outputs(context: Context, wiring: Wiring) -> None:
    graph = context.graph
    for name, version in wiring.outputs.items():
        assert version.edge
        if graph.inputs.get(name, version.edge) is not version.edge:
            name = version.edge.name = graph.edge_names.claim(f"{name}_out")
            graph.notes.append(f"the output `{version.name}` is called `{name}`, since an input has its name")
        graph.outputs[name] = version.edge
    graph.outputs |= context.more_outputs


def _unknown_names(options: Options, layers: list[Layer], wiring: Wiring, net: Path) -> Iterator[Diagnostic]:
    inputs, names = wiring.sources(), {layer.written_name for layer in layers}
    for name in options.input_shape:
        if name not in inputs:
            message, help = f"--input-shape: `{name}` is no input of the net", f"its inputs are {quoted(inputs)}"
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
        f"{layer_type} {quoted(names, len(names) if text in (FILLED, MADE_UP) else 3)}: {text}"
        for (layer_type, text), names in notes.items()
    ]
