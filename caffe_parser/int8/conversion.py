"""The steps of --int8, and what the user is told of them."""

from collections.abc import Collection, Mapping, Sequence

from caffe_parser.diagnostics import ConversionError, Diagnostic, did_you_mean, failure, quoted
from caffe_parser.graph import Array, ComputeGraph, Edge, Node
from caffe_parser.int8.activations import Range
from caffe_parser.int8.bench import Bench
from caffe_parser.int8.calibration import Calibration
from caffe_parser.int8.equalizing import Channels, equalize
from caffe_parser.int8.float_layers import float_layers
from caffe_parser.int8.layers import Layer, layers_of
from caffe_parser.int8.placement import Placement
from caffe_parser.int8.quantizer import Quantizer
from caffe_parser.int8.ranges import RangeFinder
from caffe_parser.int8.rewrite import Grid, Plan
from caffe_parser.int8.rounding import Rounded, rounded
from caffe_parser.int8.statistics import Moments, Statistics
from caffe_parser.options import Options
from caffe_parser.targets.target import Progress, Target
from caffe_parser.verify.accuracy import RUINED, Accuracy

_CHECKED, _RANKED = 16, 8  # fitted runs on which a model is measured, and on which each rounding is


def quantized(graph: ComputeGraph, target: Target, options: Options, progress: Progress) -> ComputeGraph:
    """The int8 form of a graph that has been through the optional passes, and that is changed on the way."""
    layers = layers_of(graph)
    wanted = _wanted(layers.values(), options.keep_float)
    calibration, bench = Calibration(graph, options.calibrate), Bench(graph, target, options)
    held, checked = calibration.held, calibration.fitted[:_CHECKED]
    runs = {
        index: calibration.samples.run(index)
        for index in held + (checked if options.min_snr is not None or not held else [])
    }
    bench.expect(graph, runs)
    graph.notes += [f"int8 is calibrated for `{name}` on {words}" for name, words in runs[min(runs)].words.items()]

    groups = Placement(graph, wanted).groups
    values = [value for group in groups for value in group]
    statistics = calibration.statistics(graph, bench, values, wanted, progress)
    ranges, _ = _fitted(graph, layers, groups, statistics)

    quantizer = Quantizer(graph, layers, ranges, _weights(graph, wanted, ranges, statistics.moments, progress))
    in_float = [] if options.min_snr is None else _chosen(quantizer, bench, calibration, options.min_snr, progress)
    plan = quantizer.plan(in_float)
    result = quantizer.following(plan)
    result.notes.append(_layers_note(layers, plan))
    (accuracy,) = bench.measure(result, held or checked)
    if options.min_snr is None:
        _refuse_if_poor(accuracy, RUINED, "use --min-snr 20 to keep the worst layers in float, or --min-snr 0 not to")
    where = "that it was not fitted to" if held else "that it was fitted to, so it will lose more on others"
    result.notes.append(f"against float, on {accuracy.samples:,} sample{'s' * (accuracy.samples > 1)} {where}:")
    result.notes += [f"  {line}" for line in accuracy.texts()]
    return bench.without_probes(result)


def _wanted(layers: Collection[Layer], keep_float: Collection[str]) -> list[Layer]:
    """The layers to make int8."""
    names = dict.fromkeys(layer.name for layer in layers)
    if unknown := [name for name in keep_float if name not in names]:
        message = f"--keep-float: the net has no Convolution, Deconvolution or InnerProduct named {quoted(unknown)}"
        help = f"{did_you_mean(unknown[0], names)}Other layers follow those next to them, which are {quoted(names)}"
        raise failure("bad-option", message, help)
    if wanted := [layer for layer in layers if layer.is_worth_rounding and layer.name not in keep_float]:
        return wanted
    raise failure("bad-option", "the net has no convolution or product to make int8", "leave out --int8")


def _fitted(
    graph: ComputeGraph, layers: Mapping[Node, Layer], groups: list[list[Edge]], statistics: Statistics
) -> tuple[dict[Edge, Range], dict[Edge, Array]]:
    """The ranges, and the gains with which the graph is equalized first."""
    finder = RangeFinder(graph, statistics.spreads)
    gains = Channels(graph, layers).gains({value: finder.reach(value) for value in group} for group in groups)
    equalize(graph, layers.values(), gains)
    statistics.scale(gains)
    return {value: best for group in groups for value in group if (best := finder.best(value))}, gains


def _weights(
    graph: ComputeGraph,
    layers: Sequence[Layer],
    ranges: Mapping[Edge, Range],
    moments: dict[Layer, Moments],
    progress: Progress,
) -> dict[Layer, Rounded]:
    """For each layer whose input has a range, or needs none. The `moments` are used up."""
    weights = {}
    for done, layer in enumerate(layers, 1):
        if layer.x in ranges or not layer.rounds_input:
            step = Grid.of(ranges[layer.x]).step if layer.rounds_input else None
            weights[layer] = rounded(layer, step, moments.pop(layer, None))
        progress(done, len(layers))
    if unknown := [layer.name for layer in layers if layer not in weights]:
        graph.notes.append(f"no range is known for what these layers read, so they stay float: {quoted(unknown)}")
    return weights


def _chosen(quantizer: Quantizer, bench: Bench, runs: Calibration, least: float, progress: Progress) -> list[Layer]:
    """The layers to leave in float, so that both the held and the fitted runs reach the `least` ratio."""
    sets = list(filter(None, (runs.held, runs.fitted[:_CHECKED])))

    def noise_of(plan: Plan) -> float:
        (accuracy,) = bench.measure(quantizer.following(plan), runs.fitted[:_RANKED])
        return float(sum(10 ** (-score.energy.snr / 10) for score in accuracy.scores.values() if score.energy))

    def is_enough(plan: Plan) -> bool:
        return all(each.snr is None or each.snr >= least for each in bench.measure(quantizer.following(plan), *sets))

    in_float = float_layers(quantizer, noise_of, is_enough, progress)
    if len(in_float) == len(quantizer.weights) and not is_enough(Plan()):
        raise failure("accuracy-lost", f"not even float32 reaches {least:g} dB", "give a lower --min-snr, such as 30")
    return in_float


def _layers_note(layers: Mapping[Node, Layer], plan: Plan) -> str:
    names = dict.fromkeys(layer.name for layer in layers.values() if layer not in plan.weights)
    note = f"{len(plan.weights)} of {len(layers)} convolutions and products are int8"
    return note + f". In float are {quoted(names, len(names))}" * bool(names)


def _refuse_if_poor(accuracy: Accuracy, least: float, help: str) -> None:
    notes = ("check too that the samples are like the net's real inputs, with the same mean and scale",)
    if problems := [
        Diagnostic("accuracy-lost", f"int8 ruins `{score.name}`: {why}", score.value.producer.place, help, notes)
        for score, why in accuracy.shortfalls(least)
    ]:
        raise ConversionError(*problems)
