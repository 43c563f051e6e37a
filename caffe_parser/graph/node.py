"""Nodes, the values between them, and GE's descriptions of both."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from caffe_parser.diagnostics import Place
from caffe_parser.graph.shape import Shape
from caffe_parser.graph.tensor import Tensor


class ShapeUnknown(Exception):
    """The value follows a layer that failed, so nothing that depends on its shape can be checked."""


@dataclass(frozen=True)
class TensorDesc:
    shape: Shape | None  # None only after a layer that failed
    dtype: str = "float32"
    format: str = "NCHW"


@dataclass(frozen=True)
class OpDesc:
    name: str
    type: str
    attrs: Mapping[str, Any]
    inputs: Mapping[str, TensorDesc | None]
    outputs: Mapping[str, TensorDesc]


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
    def constant(self) -> Tensor | None:
        return self.producer.attrs["value"] if self.producer.type == "Const" else None


@dataclass(eq=False)
class Node:
    """`inputs` holds every port of the op in order, with None where an optional one is open."""

    name: str
    type: str
    attrs: dict[str, Any]
    inputs: dict[str, Edge | None] = field(repr=False)
    place: Place
    outputs: dict[str, Edge] = field(default_factory=dict, repr=False)

    @property
    def operands(self) -> list[Edge]:
        """The connected inputs."""
        return [value for value in self.inputs.values() if value]

    @property
    def output(self) -> Edge:
        """The first output."""
        return next(iter(self.outputs.values()))

    @property
    def desc(self) -> OpDesc:
        inputs = {port: value.desc if value else None for port, value in self.inputs.items()}
        outputs = {port: value.desc for port, value in self.outputs.items()}
        return OpDesc(self.name, self.type, self.attrs, inputs, outputs)
