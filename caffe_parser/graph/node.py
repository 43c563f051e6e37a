"""Nodes, and the edges between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from caffe_parser.diagnostics import ConversionError, LayerError, Place
from caffe_parser.graph.definition import OpDefinition, Trait
from caffe_parser.graph.formula import arguments
from caffe_parser.graph.shape import Shape
from caffe_parser.graph.tensor import FLOAT, Array, DType, Tensor


class ShapeUnknown(Exception):
    """The value follows a layer that failed, so nothing that depends on its shape can be checked."""


class TensorDesc(NamedTuple):
    shape: Shape | None  # None only after a layer that failed
    dtype: DType = FLOAT


@dataclass(eq=False)
class Edge:
    """What one output port gives. It is written once, and one that stands for a blob has the blob's name."""

    name: str
    desc: TensorDesc
    producer: Node = field(repr=False)

    @property
    def shape(self) -> Shape:
        if self.desc.shape is None:
            raise ShapeUnknown
        return self.desc.shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> DType:
        return self.desc.dtype

    @property
    def constant(self) -> Tensor | None:
        return self.producer.attrs["value"] if self.producer.op.type == "Const" else None


@dataclass(eq=False)
class Node:
    """`inputs` holds every port of the op in order, with None where an optional one is open."""

    name: str
    op: OpDefinition = field(repr=False)
    attrs: dict[str, Any]
    inputs: dict[str, Edge | None] = field(repr=False)
    place: Place
    outputs: dict[str, Edge] = field(default_factory=dict, repr=False)

    @property
    def type(self) -> str:
        return self.op.type

    @property
    def operands(self) -> list[Edge]:
        """The connected inputs."""
        return [*filter(None, self.inputs.values())]

    @property
    def data(self) -> list[Edge]:
        """The inputs that it computes with or passes on, weights included."""
        return [edge for port, edge in self.inputs.items() if edge and self.op.is_data(port)]

    @property
    def output(self) -> Edge:
        """The first output."""
        return next(iter(self.outputs.values()))

    def has(self, trait: Trait) -> bool:
        traits = self.op.traits
        return trait in (traits(**self.attrs) if callable(traits) else traits)

    def compute(self, inputs: Sequence[Array | None]) -> list[Array]:
        """The outputs by the kernel, from an array for each connected port. Like Caffe, it lets infinities arise."""
        assert self.op.kernel, "callers check that there is one"
        arrays, attrs = arguments(dict(zip(self.inputs, inputs, strict=True)), self.attrs, lambda x, n: x.shape[n])
        with np.errstate(all="ignore"):
            try:
                result = self.op.kernel(*arrays, **attrs)
            except LayerError as error:
                raise ConversionError(error.at(self.place)) from None
            results = result if isinstance(result, list | tuple) else [result]
            return [np.asarray(y, edge.dtype) for y, edge in zip(results, self.outputs.values(), strict=True)]
