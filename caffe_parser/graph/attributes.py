"""The types that an op's attributes can have. Each checks a value, and gives it one plain form."""

import numbers
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, Literal, get_args, get_origin

import numpy as np

from caffe_parser.graph.formula import Formula
from caffe_parser.graph.shape import Dim, Floats, Ints

__all__ = ["Axes", "Axis", "Count", "Counts", "Floats", "Ints", "Offsets", "Pair", "Sizes", "require"]


class BadOp(TypeError):
    """An op was given inputs or attributes that its definition does not allow."""


def require(condition: object, what: str) -> None:
    """In a shape rule: refuse attributes that do not go together. `what` says what must hold."""
    if not condition:
        raise BadOp(what)


def _axis(axis: int, rank: int) -> int:
    require(-rank <= axis < rank, f"an axis from {-rank} to {rank - 1}")
    return axis % rank


def _axes(axes: Ints, rank: int) -> Ints:
    counted = tuple(_axis(axis, rank) for axis in axes)
    require(len(set(counted)) == len(counted), "each axis at most once")
    return counted


def _that(holds: Callable[[Any], bool], what: str) -> Callable[[Any, int], Any]:
    def check(value: Any, rank: int) -> Any:
        require(holds(value), what)
        return value

    return check


# An axis is one of the first input's. A negative one is stored counted from the front.
Axis = Annotated[int, "axis", _axis]
Axes = Annotated[Ints, "axes", _axes]
Count = Annotated[int, "int above 0", _that(lambda count: count > 0, "a number above 0")]
Counts = Annotated[Ints, "ints above 0", _that(lambda counts: min(counts, default=1) > 0, "numbers above 0")]
Offsets = Annotated[Ints, "ints from 0", _that(lambda counts: min(counts, default=0) >= 0, "no negative number")]
Pair = Annotated[Ints, "two ints above 0", _that(lambda pair: len(pair) == 2 and min(pair) > 0, "two numbers above 0")]
# These may be dynamic. A shape rule sees a name or None for such a size, and a kernel its number.
Sizes = Annotated[tuple[Dim, ...], "sizes"]


def plain(value: Any, kind: Any, rank: int) -> Any:
    """`value` as an attribute of type `kind`, on an op whose first input has `rank` axes."""
    if type(value) is kind or kind is Any:
        return value
    if kind is Sizes:
        return tuple(size if isinstance(size, Formula) else plain(size, int, rank) for size in _items(value, kind))
    if (origin := get_origin(kind)) is Annotated:
        base, _, check = get_args(kind)
        return check(plain(value, base, rank), rank)
    if kind in (Ints, Floats):
        return tuple(plain(item, get_args(kind)[0], rank) for item in _items(value, kind))
    if origin is Literal:
        require(value in get_args(kind), described(kind))
    elif isinstance(kind, type) and issubclass(kind, Enum):
        found = [member for member in kind if value in (member.name.lower(), member.value)]
        require(found, described(kind))
        return found[0]
    elif isinstance(value, {int: numbers.Integral, float: numbers.Real, bool: np.bool_}.get(kind, ())):
        return kind(value)
    else:
        require(isinstance(value, origin or kind), described(kind))
    return value


def described(kind: Any) -> str:
    """An attribute's type in words."""
    if (origin := get_origin(kind)) is Annotated:
        return str(get_args(kind)[1])
    if origin is Literal:
        return " or ".join(f'"{choice}"' for choice in get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return " or ".join(f'"{member.name.lower()}"' for member in kind)
    return {Ints: "ints", Floats: "floats"}.get(kind) or getattr(kind, "__name__", str(kind))


def _items(value: Any, kind: Any) -> Any:
    require(np.iterable(value) and not isinstance(value, str), described(kind))
    return value
