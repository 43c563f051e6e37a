"""Padded rows: which values have them, and whether the layers that read them stay right."""

from typing import Any, NamedTuple

import numpy as np

from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.graph import ComputeGraph, Dim, Edge, Node, Shape, Trait
from caffe_parser.graph.attributes import Axes, Axis
from caffe_parser.graph.formula import arguments
from caffe_parser.graph.shape import product, replaced

_SOURCES = ("DetectionOutput", "YoloDetectionOutput", "RegionProposal")
_ROWS = "padded rows"  # stands for their number in a shape, so the shape rules carry it to where the rows go


class Rows(NamedTuple):
    """A value has the rows of the detector or proposal layer `source` along `axis`."""

    source: Node
    axis: int


class PaddedRows:
    """`values` and `readers` say whose rows each value has and each node reads. `problems` are those that mix them."""

    def __init__(self, graph: ComputeGraph) -> None:
        self.values: dict[Edge, Rows] = {}
        self.readers: dict[Node, Rows] = {}
        self.problems: list[Diagnostic] = []
        for node in graph.nodes:
            if node.type in _SOURCES:
                self.values |= {y: Rows(node, y.rank - 2) for y in node.outputs.values()}
            elif not self.values.keys().isdisjoint(node.operands):
                self._follow(node)

    def _follow(self, node: Node) -> None:
        read = [x for port, x in node.inputs.items() if x in self.values and node.op.reads(port)]
        shapes = {port: self._shape(x) if x else None for port, x in node.inputs.items()}
        measured: list[Dim] = []
        arguments(shapes, node.attrs, lambda shape, axis: measured.append(shape[axis]))
        try:
            results = node.op.output_shapes(shapes, node.attrs)
        except LayerError:
            results = [()] * len(node.outputs)
        if not (read or _ROWS in measured or any(_ROWS in shape for shape in results)):
            return
        first = next(x for x in (*read, *node.operands) if x in self.values)
        rows = self.readers[node] = self.values[first]
        if node.type == "FixedRows" or sums_rows(node, rows):
            return
        are_alike = len({self.values[x].source for x in read}) < 2
        if are_alike and all(_keeps_rows_apart(node, self._shape(first), shape) for shape in results):
            for y, shape in zip(node.outputs.values(), results, strict=True):
                self.values[y] = Rows(rows.source, shape.index(_ROWS))
            return
        source = rows.source.place.layer
        message = f"this target pads the rows of layer `{source}`, and this layer would count the padding in"
        help = "end the net before it with --outputs, or convert to ONNX with --target onnx"
        self.problems.append(Diagnostic("target-unsupported", message, node.place, help))

    def _shape(self, x: Edge) -> Shape:
        return replaced(x.shape, self.values[x].axis, _ROWS) if x in self.values else x.shape


def sums_rows(node: Node, rows: Rows) -> bool:
    """Whether the node adds the rows up, which it still can once the unused ones are 0."""
    return node.type == "ReduceSum" and rows.axis in node.attrs["axes"]


def _keeps_rows_apart(node: Node, x: Shape, y: Shape) -> bool:
    if y.count(_ROWS) != 1:
        return False
    if not node.data:
        return True
    axis = x.index(_ROWS)
    if node.has(Trait.KEEPS_ORDER):
        return product(x[:axis]) == product(y[: y.index(_ROWS)])
    if node.op.affine or node.op.declaration or node.type == "Permute":  # each works on one element at a time
        return True
    named: list[Any] = [node.attrs[name] for name, (kind, _) in node.op.attributes.items() if kind in (Axis, Axes)]
    is_named = axis in np.hstack([[], *named]) and node.operands[0].shape[axis : axis + 1] == (None,)
    return not is_named and (axis == 0 or bool(named))  # other layers keep only the items of a batch apart


def count_name(source: Node) -> str:
    """The name of the value that says how many of a layer's rows are used."""
    return f"{source.output.name}/count"
