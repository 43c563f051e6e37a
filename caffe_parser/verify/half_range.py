"""Which layers cannot run in float16, found by running the reference on seeded pictures."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from caffe_parser.diagnostics import ConversionError, LayerError, quoted
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Shape, Trait
from caffe_parser.graph.compute_graph import Preprocessing
from caffe_parser.verify.decisions import picker
from caffe_parser.verify.effort import Effort, effort, size_of
from caffe_parser.verify.evidence import data_operands
from caffe_parser.verify.noise import PICTURE_RANGES, noise
from caffe_parser.verify.reference import array_of, computed
from caffe_parser.verify.sizes import trial_shapes

_HIGHEST = float(np.finfo(np.float16).max) / 5  # in published nets, a photograph gave up to 4.4 times as much
_LOWEST = 2.0**-10  # for inputs up to 1 a value is 255 times less, and float16 has few digits left there
# The largest batch and side to try, in turn. The range hardly depends on them, but time and memory do.
_CUTS = ((2, math.inf), (1, math.inf), (1, 512), (1, 224), (math.inf, math.inf))
_ROWS = 32  # regions or steps, for each picture of the batch
_QUICK = Effort(work=1 << 28, memory=1 << 24)  # a size that needs no more is not cut further
# The budget for one picture. A net with more weights may take longer, as it does to convert.
_LEAST_WORK, _WORK_PER_WEIGHT, _MOST_WORK, _MOST_MEMORY = 1 << 30, 512, 1 << 34, 1 << 28
_NOISE_PASSES = 16  # over an input, to draw its picture
# The weights to read at a time. A convolution lays its input out again for each piece.
_PIECE = {"FullyConnection": 1 << 18, "Conv2D": 1 << 22}


class HalfRisks(NamedTuple):
    """The nodes that read or give a value which float16 may not hold, and notes on what could not be measured."""

    nodes: set[Node]
    notes: list[str]


def half_risks(graph: ComputeGraph) -> HalfRisks:
    """Give the graph after the passes, since a value that is folded away needs no room.

    A value that cannot be measured within the budget, or at all, counts as a risk.
    """
    peaks, layers = _peaks(graph), [node for node in graph.nodes if node.inputs]

    def is_risky(value: Edge) -> bool:
        return value not in peaks or not (peaks[value] == 0 or _LOWEST <= peaks[value] <= _HIGHEST)

    # The indices that a node is given are never float16.
    nodes = {n for n in layers if any(map(is_risky, {*data_operands(n), *n.outputs.values()} - {picker(n)}))}
    unknown = quoted(dict.fromkeys(node.place.layer for node in layers if node.output not in peaks))
    note = f"the reference cannot run {unknown} within its limits, so their values are taken not to fit in float16"
    return HalfRisks(nodes, [note] if unknown else [])


def _peaks(graph: ComputeGraph) -> dict[Edge, float]:
    """The largest magnitude in each value that the reference can compute within the budget."""
    readers = Counter(x for node in graph.nodes for x in node.operands)
    # A detector's last layer gives only labels, scores and corners, and in noise it can take very long to find them.
    last = {node for node in graph.nodes if node.has(Trait.SORTS) and not any(map(readers.get, node.outputs.values()))}
    peaks = {value: 0.0 for node in last for value in node.outputs.values()}
    nodes = [node for node in graph.nodes if node.op.kernel and node not in last]
    for span in PICTURE_RANGES if (shapes := _small_shapes(graph, nodes)) else ():
        for value, array in _affordable_values(graph, nodes, shapes, span):
            ends = (float(end.reduce(array, axis=None, initial=0)) for end in (np.fmin, np.fmax))  # these skip NaN
            peaks[value] = max(peaks.get(value, 0), *map(abs, ends))
    return peaks


def _affordable_values(
    graph: ComputeGraph, nodes: list[Node], shapes: Mapping[Edge, Shape], span: tuple[float, float]
) -> Iterator[tuple[Edge, Array]]:
    """Run the nodes on a picture. One that fails or would pass the budget is left out, with all that needs it."""
    weights = sum(node.attrs["value"].size for node in graph.nodes if node.type == "Const")
    work, memory = min(_LEAST_WORK + _WORK_PER_WEIGHT * weights, _MOST_WORK), _MOST_MEMORY
    names = []
    for name, x in graph.inputs.items():
        if (size := size_of(shapes[x])) <= min(work // _NOISE_PASSES, memory // 4):
            work, memory = work - size * _NOISE_PASSES, memory - size
            names.append(name)
    arrays = {graph.inputs[name]: x for name, (x, _) in noise(graph, names, shapes, span, as_picture=True).items()}
    yield from arrays.items()
    readers = Counter(x for node in nodes for x in node.operands)
    for node in nodes:
        if all(x in arrays or x.constant for x in node.operands):
            with suppress(ConversionError, LayerError):  # such as an index that a picture puts out of range
                cost = _effort_on(node, arrays)
                if cost.work <= work and cost.memory <= memory:
                    work -= cost.work
                    results = _computed_in_pieces(node, lambda x: array_of(x, arrays))
                    for value, array in zip(node.outputs.values(), results, strict=True):
                        arrays[value], memory = array, memory - array.size
                        yield value, array
        readers.subtract(node.operands)
        for value in (*node.operands, *node.outputs.values()):
            if not readers[value] and value in arrays:
                memory += arrays.pop(value).size


def _effort_on(node: Node, arrays: Mapping[Edge, Array]) -> Effort:
    """With the sizes that only a run can tell, such as the number of regions."""
    shapes: dict[Edge, Shape] = {x: arrays[x].shape if x in arrays else x.shape for x in node.operands}
    results = node.op.output_shapes({port: shapes[x] if x else None for port, x in node.inputs.items()}, node.attrs)
    return effort(node, shapes | dict(zip(node.outputs.values(), results, strict=True)))


def _small_shapes(graph: ComputeGraph, nodes: list[Node]) -> dict[Edge, Shape]:
    """Every value's shape, at the first input sizes that are quick, or else the cheapest. Empty if none suit."""

    def cut(name: str, batch: float, side: float) -> Shape:
        shape = graph.inputs[name].shape
        width = len(shape) - 1 - graph.preprocessing.get(name, Preprocessing()).has_channels_last
        most = {0: batch, width - 1: side, width: side} if len(shape) > 3 else {0: batch * _ROWS}
        return tuple(int(min(dim, most.get(n, dim))) if isinstance(dim, int) else dim for n, dim in enumerate(shape))

    least, cheapest = math.inf, {}
    for batch, side in _CUTS:
        with suppress(ConversionError, LayerError):
            shapes = trial_shapes(graph, {name: cut(name, batch, side) for name in graph.inputs})
            efforts = [effort(node, shapes) for node in nodes]
            work = sum(each.work for each in efforts)
            if work <= _QUICK.work and all(each.memory <= _QUICK.memory for each in efforts):
                return shapes
            if work < least:
                least, cheapest = work, shapes
    return cheapest


def _computed_in_pieces(node: Node, read: Callable[[Edge], Array]) -> list[Array]:
    """A few output channels at a time, so that a large layer's weights are never all in memory."""
    if node.type not in _PIECE or node.attrs.get("transpose") or node.attrs.get("groups", 1) > 1:
        return computed(node, read)
    x, *blobs = node.operands
    if not (weights := blobs[0].constant) or weights.size <= _PIECE[node.type]:
        return computed(node, read)
    channels, *each = weights.shape
    row, pieces = math.prod(each), []
    count = max(_PIECE[node.type] // row, 1)
    biases = {bias: read(bias) for bias in blobs[1:]}
    for first in range(0, channels, count):
        rows = weights.read(first * row, min(first + count, channels) * row).reshape(-1, *each)
        given = {x: read(x), blobs[0]: rows, **{bias: array[first : first + count] for bias, array in biases.items()}}
        attrs = node.attrs | ({"num_output": len(rows)} if "num_output" in node.attrs else {})
        pieces += computed(replace(node, attrs=attrs), given.__getitem__)
    return [np.concatenate(pieces, node.attrs.get("axis", 1))]
