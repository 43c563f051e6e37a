"""A size that an op works out when it runs, from the shapes of inputs that it has for this alone."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from caffe_parser.graph.shape import Dim

Item = TypeVar("Item")

MEASURED = "measured"  # such inputs are named measured0, measured1, ...
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}


@dataclass(frozen=True)
class Formula:
    """`left sign right`, of numbers and formulas. With no `sign`, it is the size of input `left` along axis `right`."""

    left: Any
    right: Any
    sign: str = ""

    def evaluate(self, size_of: Callable[[Any, int], Any], compute: Callable[[Any, Any, str], Any]) -> Any:
        if not self.sign:
            return size_of(self.left, self.right)
        sides = (
            side.evaluate(size_of, compute) if isinstance(side, Formula) else side for side in (self.left, self.right)
        )
        return compute(next(sides), next(sides), self.sign)


def on_dims(left: Dim, right: Dim, sign: str) -> Dim:
    """Arithmetic that gives None unless both sizes are known."""
    return ARITHMETIC[sign](left, right) if isinstance(left, int) and isinstance(right, int) else None


def arguments(
    inputs: Mapping[str, Item | None],
    attrs: Mapping[str, Any],
    size_of: Callable[[Item, int], Any],
    compute: Callable[[Any, Any, str], Any] = on_dims,
) -> tuple[list[Item | None], Mapping[str, Any]]:
    """What to call an op's rule, kernel or mapper with: its own inputs, and attributes with each formula worked out."""
    if f"{MEASURED}0" not in inputs:
        return list(inputs.values()), attrs

    def measure(port: str, axis: int) -> Any:
        return size_of(inputs[port], axis)  # type: ignore[arg-type]

    def worked_out(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(worked_out, value))
        return value.evaluate(measure, compute) if isinstance(value, Formula) else value

    own = [item for port, item in inputs.items() if not port.startswith(MEASURED)]
    return own, {name: worked_out(value) for name, value in attrs.items()}
