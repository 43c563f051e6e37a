"""Which layers cannot run in float16, found by running the reference on seeded pictures."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from caffe_parser.diagnostics import ConversionError, quoted
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Shape
from caffe_parser.verify.decisions import picker
from caffe_parser.verify.evidence import data_operands
from caffe_parser.verify.noise import PICTURE_RANGES, noise
from caffe_parser.verify.reference import computed, stepping
from caffe_parser.verify.sizes import trial_shapes

_HIGHEST = float(np.finfo(np.float16).max) / 5  # in published nets, a photograph gave up to 4.4 times as much
_LOWEST = 2.0**-10  # for inputs up to 1 a value is 255 times less, and float16 has few digits left there
_MOST_ELEMENTS = 1 << 26  # in one blob
# The largest batch and side to try, in turn. The range hardly depends on them, but time and memory do.
_CUTS = ((2, math.inf), (math.inf, math.inf), (2, 512))
# The weights to read at a time. A convolution lays its input out again for each piece.
_PIECE = {"FullyConnection": 1 << 18, "Conv2D": 1 << 22}


class HalfRisks(NamedTuple):
    """The nodes that read or give a value which float16 may not hold, and notes on what could not be measured."""

    nodes: set[Node]
    notes: list[str]


def half_risks(graph: ComputeGraph) -> HalfRisks:
    """Give the graph after the passes, since a value that is folded away needs no room."""
    peaks = _peaks(graph)
    risky = {value for value, peak in peaks.items() if peak and not _LOWEST <= peak <= _HIGHEST}
    layers = [node for node in graph.nodes if node.inputs]
    # The indices that a node is given are never float16.
    nodes = {node for node in layers if risky & {*data_operands(node), *node.outputs.values()} - {picker(node)}}
    unknown = quoted(dict.fromkeys(node.place.layer for node in layers if node.output not in peaks))
    note = f"the reference cannot run {unknown}, so check that their values fit in float16"
    return HalfRisks(nodes, [note] if unknown else [])


def _peaks(graph: ComputeGraph) -> dict[Edge, float]:
    """The largest magnitude in each value that the reference can compute."""
    peaks: dict[Edge, float] = {}
    nodes, reached = [], set(graph.inputs.values())
    for node in graph.nodes:
        if node.op.kernel and all(x in reached or x.constant for x in node.operands):
            nodes.append(node)
            reached.update(node.outputs.values())

    def measure(arrays: Mapping[Edge, Array]) -> None:
        for value, array in arrays.items():
            ends = (float(end.reduce(array, axis=None, initial=0)) for end in (np.fmin, np.fmax))  # these skip NaN
            peaks[value] = max(peaks.get(value, 0), *map(abs, ends))

    for span in PICTURE_RANGES if (shapes := _small_shapes(graph)) else ():
        with suppress(ConversionError):  # such as an index that the net computes, and that a picture puts out of range
            pictures = noise(graph, graph.inputs, shapes, span, as_picture=True)
            measure(arrays := {graph.inputs[name]: array for name, (array, _) in pictures.items()})
            for node in stepping(nodes, arrays, _computed_in_pieces):
                measure({value: arrays[value] for value in node.outputs.values()})
    return peaks


def _small_shapes(graph: ComputeGraph) -> dict[Edge, Shape]:
    """Every value's shape, at the first input sizes that suit the net and take little memory. Empty if none do."""

    def cut(shape: Shape, batch: float, side: float) -> Shape:
        limits = (batch, math.inf, side, side) if len(shape) == 4 else (math.inf,) * len(shape)
        return tuple(
            int(min(dim, most)) if isinstance(dim, int) else dim for dim, most in zip(shape, limits, strict=True)
        )

    for batch, side in _CUTS:
        with suppress(ConversionError):
            shapes = trial_shapes(graph, {name: cut(x.shape, batch, side) for name, x in graph.inputs.items()})
            blobs = (shape for value, shape in shapes.items() if not value.constant)
            if all(math.prod(dim for dim in shape if isinstance(dim, int)) <= _MOST_ELEMENTS for shape in blobs):
                return shapes
    return {}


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
