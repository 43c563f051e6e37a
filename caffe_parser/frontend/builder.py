"""What a layer parser works with."""

import math
import operator
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.frontend.fillers import BILINEAR_DIALECTS
from caffe_parser.frontend.parameters import Blob, Parameters, WeightsMissing
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.settings import Settings, bad_value
from caffe_parser.frontend.weights import StoredBlob
from caffe_parser.graph import ComputeGraph, Edge, GraphBuilder, Shape, Tensor, Value
from caffe_parser.graph.shape import checked, fixed, pinned, show, static, with_rank
from caffe_parser.options import Options

Setting = TypeVar("Setting", bool, int, float, str, tuple[float, ...])


class Context:
    """What the layers of one import share."""

    def __init__(self, options: Options, graph: ComputeGraph, parameters: Parameters, settings: Settings) -> None:
        self.options, self.graph, self.parameters, self.settings = options, graph, parameters, settings
        self.problems: list[Diagnostic] = []
        self.missing: list[Diagnostic] = []  # layers that found no weights
        self.notes: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.consts: dict[Tensor, Edge] = {}
        self.more_outputs: dict[str, Edge] = {}
        self.forks: set[str] = set()  # those that the user named, or that the net has shown
        self.memory: dict[object, Any] = {}  # what parsers keep from one layer to the next

    @cached_property
    def layers_by_kind(self) -> dict[str, list[Layer]]:
        layers: dict[str, list[Layer]] = defaultdict(list)
        for layer in self.parameters.layers:
            layers[layer.kind].append(layer)
        return layers


class OpBuilder(GraphBuilder):
    """The `op` of a parser: the layer's bottoms, weights and settings, and the way to add its ops."""

    _may_hold_half = False

    def __init__(self, context: Context, layer: Layer, bottoms: Iterable[Edge], needed: list[bool]) -> None:
        super().__init__(context.graph, layer.name, layer.place)
        self._context, self._needed = context, needed
        self.layer, self.options, self.memory = layer, context.options, context.memory
        self.bottoms: list[Any] = [Value(self, edge) for edge in bottoms]
        self.dialects: Mapping[str, str] = {}  # its parser's
        self.learned: list[Tensor] | None = None  # None until the parser asks for its blobs
        self.is_filled = False  # whether the files lack any of those

    @property
    def bottom(self) -> Any:
        """The first bottom, as a value. `op.bottoms` has them all."""
        return self.bottoms[0]

    def sizes(self, rank: int, bottom: int = 0) -> tuple[Any, ...]:
        """The shape of a bottom that must have this many axes."""
        return with_rank(self.bottoms[bottom].shape, rank, f"bottom {bottom + 1}" if bottom else "the input")

    def channels(self, axis: int = 1) -> int:
        """The first bottom's size along an axis that weights depend on, and that therefore cannot be dynamic."""
        shape = self.bottom.edge.shape
        return fixed(shape[axis] if axis < len(shape) else 1, "the number of channels")

    def const(self, name: str, values: ArrayLike | Tensor, dtype: DTypeLike = np.float32) -> Value:
        """A constant with these values."""
        if not isinstance(values, Tensor):
            return super().const(name, values, dtype)
        if values not in self._context.consts:  # layers that share a blob share its constant
            self._context.consts[values] = super().const(name, values).edge
        return Value(self, self._context.consts[values])

    def reshape(self, x: Value, dims: list[int] | tuple[int, ...], axis: int = 0, num_axes: int = -1) -> Any:
        """Caffe's Reshape: `num_axes` axes from `axis` on become `dims`, where 0 copies a size."""
        return self.add("Reshape", x, self.const("shape", dims, np.int64), shape=dims, axis=axis, num_axes=num_axes)

    def as_4d(self, x: Any) -> Any:
        """`x` as a layer written for four axes sees it: with the missing last ones as 1."""
        return self.reshape(x, [1] * (4 - x.ndim), axis=-1, num_axes=0) if x.ndim < 4 else x

    def layers_of(self, kind: str) -> list[Layer]:
        """The net's layers of one type, as evidence of its fork."""
        return self._context.layers_by_kind.get(kind, [])

    def ran_on(self, fork: str) -> bool:
        """Whether the user or the net's other layers say that it was written for the fork of this name."""
        return fork in self._context.forks

    # Inputs and outputs

    def is_needed(self, top: int) -> bool:
        """Whether any output depends on this top."""
        return self._needed[top]

    def input(self, top: int, shape: Shape | None) -> Value | None:
        """Make a top an input of the graph, if anything needs it. --input-shape wins over `shape`."""
        name = self.layer.top[top]
        if not self.is_needed(top):
            return None
        if given := self.options.input_shape.get(name):
            shape = tuple(f"{name}_{axis}" if dim == -1 else dim for axis, dim in enumerate(given))
        elif shape is None or any(isinstance(dim, int) and dim < 1 for dim in shape):
            fault = "has no shape in the prototxt" if shape is None else f"has the shape {show(shape)}"
            help = f"give one, as in --input-shape {shlex.quote(f'{name}:1,3,224,224')}"
            raise LayerError(f"the input `{name}` {fault}", code="input-shape", help=help)
        return Value(self, self.graph.add_input(name, shape, self.place))

    def add_input(self, suffix: str, shape: Shape) -> Value:
        """An input of the graph that is no blob of the net, named `LAYER_SUFFIX`."""
        name = self.graph.edge_names.claim(f"{self.name}_{suffix}")
        return Value(self, self.graph.add_input(name, shape, self.place))

    def add_output(self, suffix: str, value: Value) -> None:
        """An output of the graph that is no blob of the net, named `LAYER_SUFFIX`. It follows the net's own."""
        value.edge.name = self.graph.edge_names.claim(f"{self.name}_{suffix}")
        self._context.more_outputs[value.edge.name] = value.edge

    def needs_static(self, dims: Shape, what: str) -> None:
        """Refuse sizes that the user made dynamic. Sizes that depend on the data are checked by the runtime."""
        given = (dim for shape in self.options.input_shape.values() for dim in shape)
        if static(dims) is None and any(isinstance(dim, str) or dim == -1 for dim in given):
            raise pinned(what)

    # Weights

    @property
    def stored(self) -> list[StoredBlob]:
        """The blobs that the files hold for this layer, each with its `dims`."""
        return self._context.parameters.stored_for(self.layer)

    def weights(self, *blobs: Blob) -> list[Any]:
        """All the layer's learned blobs as values. Give a `Blob(name, shape, filler)` for each, in Caffe's order."""
        blobs = tuple(map(_learnable, blobs))
        try:
            self.learned = self._context.parameters.take(self.layer, blobs, self.note, self._bilinear_dialect)
            self.is_filled = len(self.stored) < len(blobs)
        except LayerError as error:
            # The shapes are known without the values, so later layers can still be checked.
            found = self._context.missing if isinstance(error, WeightsMissing) else self._context.problems
            found.append(self.diagnostic(error))
            self.learned = [Tensor.full(blob.shape, math.nan) for blob in blobs]
            if any(getattr(blob.filler, "type", "") == "bilinear" for blob in blobs):
                self.setting("dialect", "")  # only the weights tell whether it is needed, so it is no mistake
        return [self.const(blob.name, tensor) for blob, tensor in zip(blobs, self.learned, strict=True)]

    def _bilinear_dialect(self) -> str:
        return self.dialect("bvlc-master" if self.options.fill_missing else None, BILINEAR_DIALECTS)

    # What the files cannot say

    def setting(self, key: str, default: Setting) -> Setting:
        """The user's `--set LAYER.KEY=VALUE`, read as the type of `default`."""
        return self._context.settings.get(key, default, self.name, self.layer.type)  # type: ignore[no-any-return]

    def choice(self, key: str, default: str, among: Sequence[str]) -> str:
        """A `setting` that must be one of these words."""
        if (word := self.setting(key, default)) not in among:
            raise bad_value(key, word, f"give {' or '.join(among)}")
        return word

    def dialect(self, evident: str | None, dialects: Mapping[str, str] | None = None) -> str:
        """Which of the parser's `dialects` applies: the user's choice, or else the `evident` one, or else we ask."""
        dialects = dialects or self.dialects
        chosen = self.setting("dialect", self.options.fork if self.options.fork in dialects else evident or "")
        if chosen not in dialects:
            raise self.question(dialects)
        self.note_dialect(chosen, dialects[chosen])
        return chosen

    def note_dialect(self, name: str, meaning: str) -> None:
        self.note(f"read in the dialect {name}, {meaning}")

    def question(self, dialects: Mapping[str, str], hints: Iterable[str] = ()) -> LayerError:
        """The error that asks the user to choose. `hints` say how they can tell."""
        wanted, (one, every) = self.setting("dialect", ""), (f"{x}.dialect=NAME" for x in (self.name, self.layer.type))
        choices = "; ".join(f"{name} for {meaning}" for name, meaning in dialects.items())
        doubt = "forks differ on this layer, and the files do not tell which is meant"
        return LayerError(
            f"there is no dialect `{wanted}` for this layer" if wanted else doubt,
            code="ambiguous-dialect",
            help=f"choose with --set {shlex.quote(one)}, or --set {every} for all such layers: {choices}",
            notes=hints,
        )

    def note(self, text: str) -> None:
        """Tell the user, in the summary, how this layer was read."""
        names = self._context.notes[self.layer.type, text]
        if self.name not in names[-1:]:
            names.append(self.name)

    def diagnostic(self, error: LayerError) -> Diagnostic:
        """The error at its place in the prototxt, with the bottoms' shapes."""
        shown = zip(self.layer.bottom[:8], (x.edge.desc.shape for x in self.bottoms), strict=False)
        return self.layer.diagnostic(
            error, *(f"input `{x}` has shape {show(shape)}" for x, shape in shown if shape is not None)
        )


def _learnable(blob: Blob) -> Blob:
    """The blob with its shape as plain numbers. A dynamic size in it is pinned."""
    checked(shape := tuple(map(operator.index, blob.shape)))
    return Blob(blob.name, shape, blob.filler, blob.is_scale)
