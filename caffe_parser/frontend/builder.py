"""What a layer parser works with."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser._generated.caffe_pb2 import NetParameter
from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.frontend.fillers import BILINEAR_DIALECTS
from caffe_parser.frontend.parameters import Blob, Parameters, WeightsMissing
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.weights import StoredBlob
from caffe_parser.frontend.wiring import Step
from caffe_parser.graph import ComputeGraph, Dim, Edge, Node, Shape, Tensor
from caffe_parser.graph.shape import checked, fixed, pinned, show, static
from caffe_parser.options import Options

Setting = TypeVar("Setting", int, float, str, tuple[float, ...])


@dataclass
class Context:
    """What the layers of one import share."""

    net: NetParameter
    options: Options
    graph: ComputeGraph
    parameters: Parameters
    settings: Settings
    problems: list[Diagnostic]
    missing: list[Diagnostic] = field(default_factory=list)  # layers that found no weights
    notes: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    consts: dict[Tensor, Edge] = field(default_factory=dict)


class OpBuilder:
    """Adds one layer's ops and constants to the graph. Names and wiring are seen to."""

    def __init__(self, context: Context, step: Step, dialects: Mapping[str, str]) -> None:
        self._context, self._step, self._dialects = context, step, dialects
        self._layer: Layer = step.layer
        self.net, self.options = context.net, context.options
        self.bottoms = [version.value for version in step.bottoms if version.value]
        # What the files hold for this layer, for a parser that must tell forks apart by it.
        self.stored: list[StoredBlob] = [blob for blob in context.parameters.found(step.layer) if blob]
        self.nodes: list[Node] = []
        self.learned: list[Tensor] | None = None  # None until the parser asks for its blobs

    @property
    def bottom(self) -> Edge:
        return self.bottoms[0]

    # Ops

    def add(self, op_type: str, /, *inputs: Edge | None, **attrs: Any) -> Edge:
        """Add an op, with its inputs in the order of its ports, and return its first output."""
        return self.add_many(op_type, *inputs, **attrs)[0]

    def add_many(self, op_type: str, /, *inputs: Edge | None, **attrs: Any) -> list[Edge]:
        name = f"{self._layer.name}/{op_type}" if self.nodes else self._layer.name
        self.nodes.append(self._context.graph.add(op_type, name, inputs, self._layer.place, **attrs))
        return list(self.nodes[-1].outputs.values())

    def const(self, name: str, values: ArrayLike | Tensor, dtype: DTypeLike = np.float32) -> Edge:
        tensor = values if isinstance(values, Tensor) else Tensor.of(values, dtype)
        if tensor not in self._context.consts:
            value = self._context.graph.add_const(f"{self._layer.name}/{name}", tensor, self._layer.place)
            self._context.consts[tensor] = value
        return self._context.consts[tensor]

    def reshape(self, x: Edge, dims: list[int] | tuple[int, ...], axis: int = 0, num_axes: int = -1) -> Edge:
        """Caffe's Reshape. As in GE, the shape is both an attribute and a Const on input 1."""
        return self.add("Reshape", x, self.const("shape", dims, np.int64), shape=dims, axis=axis, num_axes=num_axes)

    def as_4d(self, x: Edge) -> Edge:
        """Layers written for four axes see the missing last ones as 1."""
        return self.reshape(x, [1] * (4 - x.rank), axis=-1, num_axes=0) if x.rank < 4 else x

    # Inputs

    def is_needed(self, top: int) -> bool:
        return self._step.tops[top].needed

    def input(self, top: int, shape: Shape | None) -> Edge | None:
        """Make a top an input of the graph, if anything needs it. --input-shape wins over `shape`."""
        name = self._step.tops[top].name
        if not self.is_needed(top):
            return None
        if given := self.options.input_shape.get(name):
            shape = tuple(f"{name}_{axis}" if dim == -1 else dim for axis, dim in enumerate(given))
        elif shape is None or any(isinstance(dim, int) and dim < 1 for dim in shape):
            fault = "has no shape in the prototxt" if shape is None else f"has the shape {show(shape)}"
            help = f"give one, as in --input-shape {name}:1,3,224,224"
            raise LayerError(f"the input `{name}` {fault}", code="input-shape", help=help)
        return self._context.graph.add_input(name, shape, self._layer.place)

    def needs_static(self, dims: Shape, what: str) -> None:
        """Refuse sizes that the user made dynamic. Sizes that depend on the data are checked by the runtime."""
        given = (dim for shape in self.options.input_shape.values() for dim in shape)
        if static(dims) is None and any(isinstance(dim, str) or dim == -1 for dim in given):
            raise pinned(what)

    def channels(self, axis: int = 1) -> int:
        """The first bottom's size along an axis that weights depend on."""
        shape: tuple[Dim, ...] = (*self.bottom.shape, 1, 1)
        return fixed(shape[axis], "the number of channels")

    # Weights

    @property
    def shares_its_name(self) -> bool:
        return self._context.parameters.name_counts[self._layer.param.name] > 1

    def weights(self, *blobs: Blob) -> list[Edge]:
        """All the layer's learned blobs, in Caffe's order, as Consts."""
        for blob in blobs:
            checked(blob.shape)
        try:
            self.learned = self._context.parameters.take(self._layer, blobs, self.note, self._bilinear_dialect)
        except LayerError as error:
            # The shapes are known without the values, so later layers can still be checked.
            found = self._context.missing if isinstance(error, WeightsMissing) else self._context.problems
            found.append(self.diagnostic(error))
            self.learned = [Tensor.full(blob.shape, math.nan) for blob in blobs]
        return [self.const(blob.name, tensor) for blob, tensor in zip(blobs, self.learned, strict=True)]

    def _bilinear_dialect(self) -> str:
        return self.dialect("bvlc-master" if self.options.fill_missing else None, BILINEAR_DIALECTS)

    # What the files cannot say

    def setting(self, key: str, default: Setting) -> Setting:
        """The user's --set LAYER.KEY=VALUE, read as the type of `default`."""
        if (text := self._context.settings.get(key, self._layer.name, self._layer.param.type)) is None:
            return default
        if isinstance(default, str):
            return text
        try:
            numbers = tuple(float(part) for part in text.strip("[]()").split(","))
            if not all(abs(number) < 2**31 for number in numbers):
                raise ValueError
            return numbers if isinstance(default, tuple) else type(default)(text)
        except ValueError:
            message = f"--set: `{text}` is no value for `{key}`"
            raise LayerError(message, code="bad-setting", help=f"its default is {default}") from None

    def dialect(self, evident: str | None, dialects: Mapping[str, str] | None = None) -> str:
        """The fork whose meaning applies: the user's choice, or else the `evident` one. It goes in the summary."""
        dialects = dialects or self._dialects
        chosen = self.setting("dialect", evident or "")
        if chosen not in dialects:
            choices = "; ".join(f"{name} for {meaning}" for name, meaning in dialects.items())
            raise LayerError(
                f"there is no dialect `{chosen}`"
                if chosen
                else "forks differ on this layer, and the files do not tell which is meant",
                code="ambiguous-dialect",
                help=f"choose with --set {self._layer.name}.dialect=NAME, or {self._layer.param.type}.dialect=NAME "
                f"for all such layers: {choices}",
            )
        self.note(f"dialect {chosen}, {dialects[chosen]}")
        return chosen

    def note(self, text: str) -> None:
        """Tell the user, in the summary, how this layer was read."""
        names = self._context.notes[self._layer.param.type, text]
        if self._layer.name not in names[-1:]:
            names.append(self._layer.name)

    def diagnostic(self, error: LayerError) -> Diagnostic:
        shown = zip(self._layer.param.bottom[:8], self.bottoms, strict=False)
        notes = [f"input `{name}` has shape {show(x.desc.shape)}" for name, x in shown if x.desc.shape is not None]
        return self._layer.diagnostic(error, *notes)
