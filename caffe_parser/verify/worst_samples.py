"""The pictures on which a model does worst, with both sides' results. Verifying keeps no arrays, so they run again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from caffe_parser.graph import Array, ComputeGraph
from caffe_parser.graph.compute_graph import Preprocessing
from caffe_parser.verify.accuracy import Accuracy, SampleScore, Score
from caffe_parser.verify.boxes import confident, holds_boxes
from caffe_parser.verify.candidate import paired
from caffe_parser.verify.decisions import is_discrete, unviewed
from caffe_parser.verify.onnx_model import OnnxModel
from caffe_parser.verify.reference import run
from caffe_parser.verify.samples import Run

_MOST = 6
_NARROWEST = 32  # times as long as wide; anything narrower is a table, such as a row for each prior, and no map


class WorstSample(NamedTuple):
    """`expected` is the reference's result for this sample, and `actual` the model's."""

    output: str
    sample: SampleScore
    picture: Array  # [height, width, channels], red first
    kind: str  # "boxes" for rows of detections; "labels" or "values" for a map [C, H, W]; or "scores" for a vector
    expected: Array
    actual: Array


def worst_samples(
    graph: ComputeGraph,
    model: OnnxModel,
    ports: Mapping[str, str],
    accuracy: Accuracy,
    read: Callable[[int], Run],
    given: Mapping[str, object],
) -> Iterator[WorstSample]:
    """Nothing unless one of the `given` inputs is a picture. Each output gets a turn before any has a second."""
    first = read(0)
    pictured = (name for name in given if _are_pictures(_for_showing(graph, name, first.arrays[name])))
    if (source := next(pictured, None)) is None:
        return
    scores = sorted((x for x in accuracy.scores.values() if x.is_output), key=lambda x: (not x.boxes, x.snr or 0))
    turns = zip_longest(*([(x, each) for each in x.worst or [SampleScore(first.names[0], 0, 0)]] for x in scores))
    by_run = defaultdict(list)
    for score, sample in [pair for turn in turns for pair in turn if pair][:_MOST]:
        by_run[sample.run].append((score, sample))
    names = paired(graph.outputs, model.outputs)
    for index, chosen in by_run.items():
        inputs = read(index).arrays
        expected, [actual] = run(graph, inputs), model.run_fused([{ports[name]: x for name, x in inputs.items()}])
        pictures = _for_showing(graph, source, inputs[source])
        for score, sample in chosen:
            theirs = actual.get(names.get(score.name, ""))
            if theirs is not None and (
                sides := _sides(score, expected[score.name], theirs, sample.item, len(pictures))
            ):
                yield WorstSample(score.name, sample, pictures[sample.item % len(pictures)].copy(), *sides)


def _for_showing(graph: ComputeGraph, name: str, x: Array) -> Array:
    """An input of four axes with its channels last, and red first."""
    how = graph.preprocessing.get(name, Preprocessing())
    x = x.transpose(0, 2, 3, 1) if x.ndim == 4 and not how.has_channels_last else x
    return x[..., ::-1] if x.ndim == 4 and not how.swaps_rb else x


def _are_pictures(x: Array) -> bool:
    return x.ndim == 4 and x.shape[3] in (1, 3) and min(x.shape[1:3]) > 1


def _sides(score: Score, expected: Array, actual: Array, item: int, batch: int) -> tuple[str, Array, Array] | None:
    """The kind of an output, and one sample's part of it on each side. None if there is no way to show it."""
    if holds_boxes(score.value):
        return ("boxes", confident(expected, item), confident(actual, item)) if actual.shape[-1:] == (7,) else None
    if expected.squeeze().shape != actual.squeeze().shape or expected.shape[:1] != (batch,):
        return None
    ours, theirs = expected[item].copy(), actual.reshape(expected.shape)[item].copy()
    if ours.ndim == 3 and 1 < min(ours.shape[1:]) >= max(ours.shape[1:]) / _NARROWEST:
        if is_discrete(unviewed(score.value)):
            return "labels", ours[:1], theirs[:1]
        return "values", ours, theirs
    return ("scores", ours.ravel(), theirs.ravel()) if ours.squeeze().ndim <= 1 else None
