"""What an op is. The signature of its shape rule declares its input ports and its typed attributes."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from caffe_parser.diagnostics import did_you_mean
from caffe_parser.graph.registry import Registry
from caffe_parser.graph.shape import Shape

Ints = tuple[int, ...]
Floats = tuple[float, ...]
Rule = TypeVar("Rule", bound=Callable[..., Shape | list[Shape]])
Item = TypeVar("Item")

_REQUIRED = inspect.Parameter.empty
DEFINITIONS: Registry[OpDefinition] = Registry()


@dataclass(frozen=True)
class Port:
    name: str
    optional: bool = False
    dynamic: bool = False  # any number of values, named x0, x1, ...


@dataclass(frozen=True)
class OpDefinition:
    type: str
    rule: Callable[..., Shape | list[Shape]]
    outputs: tuple[str, ...]
    shape_only: tuple[str, ...]
    cost: Callable[..., int] | None

    @cached_property
    def _parameters(self) -> list[tuple[inspect.Parameter, Any]]:
        hints = get_type_hints(self.rule)
        return [(p, hints.get(p.name, Any)) for p in inspect.signature(self.rule).parameters.values()]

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

    def bind_inputs(self, given: Sequence[Item | None]) -> dict[str, Item | None]:
        """Every port in order, with None at an optional one that is left open."""
        bound: dict[str, Item | None] = {}
        for index, port in enumerate(self.inputs):
            if port.dynamic:
                return bound | {f"{port.name}{n}": value for n, value in enumerate(given[index:])}
            bound[port.name] = given[index] if index < len(given) else None
            if bound[port.name] is None and not port.optional:
                raise TypeError(f"{self.type} needs its input `{port.name}`")
        if len(given) > len(bound):
            raise TypeError(f"{self.type} has {len(bound)} inputs, but got {len(given)}")
        return bound

    def bind_attributes(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every attribute as a plain value of its type, defaults included. A rule with `**` takes any others."""
        bound = {name: value for name, value in given.items() if name not in self.attributes}
        if bound and not any(p.kind is p.VAR_KEYWORD for p, _ in self._parameters):
            name = next(iter(bound))
            raise TypeError(f"{self.type} has no attribute `{name}`; {did_you_mean(name, self.attributes)}")
        for name, (kind, default) in self.attributes.items():
            if (value := given.get(name, default)) is _REQUIRED:
                raise TypeError(f"{self.type} needs its attribute `{name}`")
            try:
                bound[name] = value if value is default else _plain(value, kind)
            except TypeError:
                wanted = kind if get_origin(kind) else kind.__name__
                raise TypeError(f"attribute `{name}` of {self.type} takes {wanted}, not {value!r}") from None
        return bound

    def output_shapes(self, inputs: Iterable[Shape | None], attrs: Mapping[str, Any]) -> list[Shape]:
        shapes = self.rule(*inputs, **attrs)
        return shapes if isinstance(shapes, list) else [shapes]

    def output_ports(self, count: int) -> Sequence[str]:
        if self.outputs[0].endswith("*"):
            return [f"{self.outputs[0][:-1]}{n}" for n in range(count)]
        return self.outputs[:count]


def _plain(value: Any, kind: Any) -> Any:
    if type(value) is kind or kind is Any:
        return value
    if kind in (Ints, Floats):
        item = int if kind == Ints else float
        return tuple(_plain(element, item) for element in value)
    number = {int: numbers.Integral, float: numbers.Real}.get(kind)
    if number and isinstance(value, number):
        return kind(value)
    if not isinstance(value, get_origin(kind) or kind):
        raise TypeError
    return value


def defines(
    *types: str,
    outputs: Sequence[str] = ("y",),
    shape_only: Sequence[str] = (),
    cost: Callable[..., int] | None = None,
) -> Callable[[Rule], Rule]:
    """Define ops by their shape rule, which returns one shape, or a list of them for several outputs.

    Positional parameters are the input ports: `Shape | None` is optional and `*x` is dynamic. Keyword-only
    parameters are the attributes; a port that shares a name with one ends in `_`. An output named `y*` is
    dynamic. `shape_only` names the inputs whose values the op never reads. `cost(y, *inputs)` gives the
    multiply-adds from static shapes.
    """

    def register(rule: Rule) -> Rule:
        for op_type in types:
            table = DEFINITIONS.table_for(f"a definition of the op `{op_type}`", op_type in DEFINITIONS.built_in)
            table[op_type] = OpDefinition(op_type, rule, tuple(outputs), tuple(shape_only), cost)
        return rule

    return register


def definition_of(op_type: str) -> OpDefinition:
    if (definition := DEFINITIONS.get(op_type)) is None:
        raise TypeError(f"no op `{op_type}` is defined; {did_you_mean(op_type, DEFINITIONS.entries())}")
    return definition


def definitions() -> list[OpDefinition]:
    return list(DEFINITIONS.entries().values())
