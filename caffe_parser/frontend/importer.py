"""The import of a whole net. It goes on past each fault, so that one run finds them all."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from caffe_parser.diagnostics import Diagnostic, Place, collecting, did_you_mean, failure, quoted
from caffe_parser.frontend.builder import Context
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.channels_last import blaming_channels_last
from caffe_parser.frontend.dialects import Dialects
from caffe_parser.frontend.parameters import FILLED, MADE_UP, Parameters
from caffe_parser.frontend.phases import Phases
from caffe_parser.frontend.preprocessing import preprocessed
from caffe_parser.frontend.prototxt import BinaryFile, Layer, Prototxt, read_prototxt
from caffe_parser.frontend.prototxt.schema import NET, Schema
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.steps import ImportedLayer, StepImporter
from caffe_parser.frontend.weights import StoredBlob, StoredLayers, read_weights
from caffe_parser.frontend.weights.npy import read_npy
from caffe_parser.frontend.wiring import Wiring
from caffe_parser.graph import ComputeGraph, Ints, Names, Registry
from caffe_parser.options import Options


@dataclass(eq=False, repr=False)
class Imported:
    """With any `problems`, the graph has placeholders for the layers concerned, and is only fit to be shown."""

    graph: ComputeGraph
    problems: list[Diagnostic]
    prototxt: Prototxt
    wiring: Wiring
    layers: list[ImportedLayer] = field(default_factory=list)
    unused_weights: list[str] = field(default_factory=list)  # layers in the weights that the net lacks
    stored: StoredLayers = field(default_factory=dict)  # the weights file
    guessed_shapes: dict[str, Ints] = field(default_factory=dict)  # examples for the inputs that are asked about
    guesses_fit: bool = True  # whether the layers and their weights take those
    has_weights: bool = False  # `check` can do without


def import_net(
    net: Path,
    weights: Path | None,
    options: Options,
    catalogue: Catalogue,
    ops: Registry,
    *,
    need_weights: bool = True,
    infers: bool = False,
    schema: Schema | None = None,
) -> Imported:
    """Raises only if the net cannot be read at all. Without `need_weights`, a weights file is optional.

    With no `weights`, `net` may be a caffemodel, which is read by the numbers in `schema` if that is given.
    With `infers`, a training net gives the net that its author would deploy, even if its input's shape is given.
    """
    _check_fork(options.fork, catalogue)
    settings = Settings(options.set)
    try:
        prototxt = read_prototxt(net)
    except BinaryFile:
        if weights:
            raise
        from caffe_parser.frontend.saved import read_saved_net

        prototxt, weights, infers = read_saved_net(net, catalogue, options.fork, settings, schema), net, True
    problems = list(prototxt.problems)
    quantized = {}
    if as_float := options.dequantize or options.int8:
        from caffe_parser.frontend.quantized.fields import remove_fields

        quantized = remove_fields(prototxt)
    phases = Phases(prototxt, catalogue, options, settings, problems, infers)
    layers, wiring = phases.layers, Wiring(phases, catalogue, options, problems)
    if options.set:
        from caffe_parser.frontend.training.statistics import choose_statistics

        choose_statistics(layers, settings, problems)
    problems += _unknown_names(options, layers, wiring, net)

    stored: StoredLayers = {}
    given: dict[str, list[StoredBlob]] = {}
    unreadable: list[Diagnostic] = []
    with collecting(unreadable):
        stored = read_weights(weights) if weights else {}
        given = {name: list(map(read_npy, files)) for name, files in options.layer_weights.items()}
    problems += unreadable
    if any(layer.type.endswith("Quant") for layer in layers) and "Quant" not in catalogue.own:
        from caffe_parser.frontend.quantized.amct import dequantize_weights

        quantized |= dequantize_weights(layers, stored)
    are_known = not unreadable and bool(weights or need_weights or options.fill_missing)

    def importer_for(shapes: dict[str, Ints]) -> StepImporter:
        """A new import, with these shapes for the inputs that have none."""
        graph = ComputeGraph(prototxt.name or "net", ops, options)
        graph.edge_names = Names(wiring.blobs)
        parameters = Parameters(layers, stored, given, options.fill_missing, are_known, graph.budget)
        shaped = replace(options, input_shape={**options.input_shape, **shapes})
        context = Context(shaped, graph, parameters, settings)
        return StepImporter(context, catalogue, Dialects(catalogue, context, prototxt.head, layers), wiring)

    inputs = None
    if not phases.is_plain:
        from caffe_parser.frontend.inputs import InputShapes

        inputs = InputShapes(wiring, phases.roles, importer_for)
    importer = importer_for(inputs.shapes if inputs else {})
    context, graph, head = importer.context, importer.context.graph, prototxt.head
    graph.sources = [path.absolute() for path in dict.fromkeys((net, weights, *options.files())) if path]
    graph.quantized = quantized
    problems += map(head.diagnostic, head.faults or importer.dialects.faults(head, NET)[:20])
    imported = Imported(graph, problems, prototxt, wiring, _import_steps(importer), context.parameters.unused, stored)
    problems += inputs.with_questions(context.problems) if inputs else context.problems
    if inputs:
        imported.guessed_shapes, imported.guesses_fit = inputs.guessed, not any(map(inputs.explains, context.problems))
    _name_outputs(context, wiring)

    if phases.lacks_test or (phases.is_inferred and not phases.is_plain and phases.roles.data):
        from caffe_parser.frontend.training.statistics import statistics_question

        problems += statistics_question(imported.layers, settings)
    if not graph.inputs and not phases.is_plain:
        from caffe_parser.frontend.training.stand_ins import input_question

        problems += input_question(wiring, phases.roles)
    if are_known:
        problems += context.missing if stored or given else _no_weights(context.missing, weights, net)
    done = {layer.layer for layer in imported.layers if layer.is_valid}
    problems += settings.unused(layers, [layer for layer in layers if layer not in done])
    if not graph.outputs and not problems:
        help = f"name a blob with --outputs. If the rules remove too much, {phases.advice()}"
        problems.append(Diagnostic("no-outputs", "no layer gives an output in TEST", Place(str(net)), help))
    problems[:] = blaming_channels_last(problems, options)
    problems.sort(key=lambda problem: problem.place.line)
    graph.notes += [*prototxt.notes, *(() if options.outputs else wiring.notes()), *phases.notes]
    if quantized and as_float:
        graph.notes.append(f"the net is quantized, and these were read as float layers: {quoted(quantized, 3)}")
    graph.notes += inputs.notes if inputs else ()
    graph.notes += _summarized(context.notes)
    imported.has_weights = are_known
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
            message, help = f"--input-shape: `{name}` is not an input of the net", f"its inputs are {quoted(inputs)}"
            yield Diagnostic("unknown-blob", message, Place(str(net)), help)
    for name in options.layer_weights:
        if name not in names:
            help = f"{did_you_mean(name, names)}Give the layer's name, not its top"
            yield Diagnostic("bad-setting", f"--layer-weights: the net has no layer `{name}`", Place(str(net)), help)


def _no_weights(missing: list[Diagnostic], weights: Path | None, net: Path) -> Iterator[Diagnostic]:
    """One error in place of one for each layer."""
    if missing:
        cause = "the weights file is empty or has no blobs" if weights else "no weights file is given"
        message = f"{cause}, but weights are needed by {quoted((problem.place.layer for problem in missing), 5)}"
        help = "give the net's caffemodel, or use --fill-missing to try the net with its fillers' values"
        yield Diagnostic("missing-weights", message, Place(str(weights or net)), help)


def _summarized(notes: dict[tuple[str, str], list[str]]) -> list[str]:
    """One line for all the layers that share a note. Made-up weights are listed in full."""
    return [
        f"{layer_type} {quoted(names, len(names) if text in (FILLED, MADE_UP) else 3)}: {text}"
        for (layer_type, text), names in notes.items()
    ]
