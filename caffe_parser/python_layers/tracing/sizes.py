"""What can be said of a dynamic size without its number."""

import math
from collections import Counter
from typing import Any, NoReturn

from caffe_parser.graph.formula import Formula
from caffe_parser.graph.size import Size
from caffe_parser.python_layers.tracing.refusals import refuse

PINNED = "size-pinned"
PINS = "this layer pins a size, so it cannot be dynamic"
GIVE_SIZES = "give numbers for the sizes concerned in --input-shape, or end the net earlier with --outputs"


def pin(*_: Any, **__: Any) -> NoReturn:
    """Refuse what works at one size only."""
    refuse(PINS, GIVE_SIZES, PINNED)


def is_same_size(first: Any, second: Any) -> bool:
    """Whether two sizes are equal whatever the net is given."""
    if isinstance(first, Size) and isinstance(second, Size):
        return _product(first) == _product(second)
    return not isinstance(first, Size) and not isinstance(second, Size) and bool(first == second)


def is_same_shape(first: Any, second: Any) -> bool:
    """As `is_same_size`, for each axis."""
    return len(first) == len(second) and all(map(is_same_size, first, second))


def is_positive(size: Size) -> bool:
    """Whether it is a product of the bottoms' own sizes, as their `count` is. A slice of one may be empty."""
    number, factors = _product(size)
    bottoms = size.builder.graph.inputs.values()
    own = {dim or Formula(edge, axis) for edge in bottoms for axis, dim in enumerate(edge.shape)}
    return number > 0 and own >= set(factors)


def _product(size: Size) -> tuple[int, Counter[Any]]:
    """A number, and the other factors: each a size's name or, if it has none, its formula."""

    def factors(x: Any) -> list[Any]:
        if isinstance(x, Formula) and x.sign == "*":
            return [*factors(x.left), *factors(x.right)]
        return [(x.left.shape[x.right] or x) if isinstance(x, Formula) and not x.sign else x]

    found = factors(size.formula)
    return math.prod(x for x in found if isinstance(x, int)), Counter(x for x in found if not isinstance(x, int))
