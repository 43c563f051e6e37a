"""All that is known of an op. The signature of one function declares its input ports and its typed attributes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from caffe_parser.diagnostics import did_you_mean
from caffe_parser.graph.attributes import BadOp, plain
from caffe_parser.graph.formula import MEASURED, arguments
from caffe_parser.graph.shape import Shape
from caffe_parser.graph.tensor import DType

Item = TypeVar("Item")

REQUIRED = inspect.Parameter.empty


class Trait(Flag):
    """What the passes, the targets and `verify` may take for granted of an op. Having no trait is always safe."""

    NONE = 0
    STATIONARY = auto()  # each cell of a map stays where it is
    ANY_SIZE = auto()  # it is written the same way whatever its inputs' sizes
    FOLLOWS = auto()  # under --fp16 it runs in float16 if its inputs already are
    HALF = auto()  # under --fp16 it runs in float16: it has weights, and gains most
    COPIES = auto()  # it only moves values, so they may be of any dtype
    KEEPS_ORDER = auto()  # its output is its first input, in whatever shape
    SORTS = auto()  # its rows come in an order that a near-tie changes
    DETECTS = auto()  # it makes or pads a varying number of rows, and every target takes its form in `detectors.py`
    SATURATES = auto()  # its values crowd at 0 and 1, and runtimes approximate it to an absolute error
    KEEPS_GAIN = auto()  # a positive factor on one channel of its inputs comes out on the same channel
    PICKS = auto()  # each result is one of the values in the same channel of its input

    ELEMENTWISE = STATIONARY | ANY_SIZE
    MOVES = COPIES | FOLLOWS
    VIEW = MOVES | KEEPS_ORDER


class Port(NamedTuple):
    name: str
    optional: bool = False
    dynamic: bool = False  # any number of values, named x0, x1, ...


@dataclass(eq=False, repr=False)
class OpDefinition:
    """An op. The fields after `rule` are the keywords of `defines`, or are set by the other decorators."""

    type: str
    rule: Callable[..., Shape | list[Shape]] = list
    declaration: Callable[..., Any] | None = None  # has the signature and the docstring, where the rule does not
    outputs: Sequence[str] = ("y",)  # `y*` stands for any number
    # Its data get one dtype of these kinds: f float, i integer, b truth value. With none, each keeps its own.
    kinds: str = "f"
    gives: DType | Callable[..., DType] | None = None  # its outputs' dtype, or a function of the attributes
    traits: Trait | Callable[..., Trait] = Trait.NONE  # or a function of the attributes
    shape_only: Sequence[str] = ()  # the inputs whose values it never reads
    indices: Sequence[str] = ()  # the inputs that say which values of the others it takes, in any dtype
    discrete: Sequence[str] | Callable[..., Sequence[str]] = ()  # the float outputs that hold indices, or 0 and 1
    cost: Callable[..., int] | None = None  # multiply-adds, from the static shapes of its first output and its inputs
    # Each of the next four is given a node. None or False says that it does not apply.
    is_identity: Callable[[Any], bool] | None = None  # whether it changes nothing
    cells: Callable[[Any, int], Any] | None = None  # (scale, shift): cell i lies on scale * i + shift of its input
    affine: Callable[[Any], Any] | None = None  # rows of gains and of offsets, if that is all that it does
    scaled_weights: Callable[[Any, Any], Any] | None = None  # its weights, with each output channel's times a gain
    kernel: Callable[..., Any] | None = None
    is_composite: bool = False  # the kernel runs on values too, which says the op in other ops
    # For each port that noise does not suit: `sample(rng, attributes, shapes by port, shape)` gives values that do.
    samples: dict[str, Callable[..., Any]] = field(default_factory=dict)
    probe: Callable[..., Any] | None = None  # seeded inputs that try its settings, where noise does not
    mappers: dict[int, Callable[..., Any]] = field(default_factory=dict)  # to ONNX by opset, for a user's op

    @cached_property
    def _parameters(self) -> list[tuple[inspect.Parameter, Any]]:
        function = self.declaration or self.rule
        hints = get_type_hints(function, include_extras=True)
        return [(p, hints.get(p.name, Any)) for p in inspect.signature(function).parameters.values()]

    @cached_property
    def inputs(self) -> tuple[Port, ...]:
        return tuple(
            Port(p.name.rstrip("_"), optional=type(None) in get_args(hint), dynamic=p.kind is p.VAR_POSITIONAL)
            for p, hint in self._parameters
            if p.kind not in (p.KEYWORD_ONLY, p.VAR_KEYWORD)
        )

    @cached_property
    def attributes(self) -> dict[str, tuple[Any, Any]]:
        """Each attribute's type and default."""
        return {p.name: (hint, p.default) for p, hint in self._parameters if p.kind is p.KEYWORD_ONLY}

    def reads(self, port: str) -> bool:
        """Whether the values at an input port matter, and not only their shape."""
        return port not in self.shape_only and not port.startswith(MEASURED)

    def is_data(self, port: str) -> bool:
        """Whether the op computes with the values at an input port, or passes them on."""
        return self.reads(port) and port not in self.indices

    def bind_inputs(self, given: Sequence[Item | None]) -> dict[str, Item | None]:
        """Every port in order, with None at an optional one that is left open."""
        bound: dict[str, Item | None] = {}
        for index, port in enumerate(self.inputs):
            if port.dynamic and all(item is not None for item in given[index:]):
                return bound | {f"{port.name}{n}": item for n, item in enumerate(given[index:])}
            bound[port.name] = given[index] if index < len(given) else None
            if port.dynamic or (bound[port.name] is None and not port.optional):
                raise BadOp(f"{self.type} needs its input `{port.name}`")
        if len(given) > len(bound):
            raise BadOp(f"{self.type} has {len(bound)} inputs, but got {len(given)}")
        return bound

    def bind_attributes(self, given: Mapping[str, Any], rank: int) -> dict[str, Any]:
        """Every attribute in its plain form, defaults included. A rule with `**` takes any others."""
        bound = {name: value for name, value in given.items() if name not in self.attributes}
        if bound and not any(p.kind is p.VAR_KEYWORD for p, _ in self._parameters):
            name = next(iter(bound))
            raise BadOp(f"{self.type} has no attribute `{name}`; {did_you_mean(name, self.attributes)}")
        for name, (kind, default) in self.attributes.items():
            if (value := given.get(name, default)) is REQUIRED:
                raise BadOp(f"{self.type} needs its attribute `{name}`")
            try:
                bound[name] = value if value is None is default else plain(value, kind, rank)
            except BadOp as wanted:
                raise BadOp(f"attribute `{name}` of {self.type} takes {wanted}, not {value!r}") from None
        return bound

    def output_shapes(self, inputs: Mapping[str, Shape | None], attrs: Mapping[str, Any]) -> list[Shape]:
        shapes, attrs = arguments(inputs, attrs, tuple.__getitem__)
        try:
            result = self.rule(*shapes, **attrs)
        except BadOp as wanted:
            raise BadOp(f"{self.type} needs {wanted}") from None
        return result if isinstance(result, list) else [result]

    def output_ports(self, count: int) -> Sequence[str]:
        if self.outputs[0].endswith("*"):
            return [f"{self.outputs[0][:-1]}{n}" for n in range(count)]
        return self.outputs[:count]
