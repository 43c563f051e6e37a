"""How far rounding alone can move each value.

That is far more than usual in a mean of centred values, behind a large gain and in a steep Softmax. It is found by
running the reference twice, once with every number that it reads changed in the last digits.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from caffe_parser.graph import Array, Edge, Node, Trait
from caffe_parser.verify.decisions import is_decision, picker
from caffe_parser.verify.difference import of_values
from caffe_parser.verify.reference import array_of, computed, nodes_between, stepping

FLOAT_STEP = 2.0**-21  # four times float32's own, since long sums and approximated functions lose more
HALF_STEP = 2.0**-11
_SIGMOID_ERROR = 2.5e-7  # runtimes approximate a sigmoid to an absolute error, however small it is
_MARGIN = 5  # the two runs are one sample, and the model is another

LARGE = 1e-2  # an error that no model passes with just because rounding could have caused it


class Rounding(NamedTuple):
    """What rounding can do to one value."""

    error: float = 0.0  # that a right model may have, as a share of the largest value
    moved: int = 0  # how many of the values it can move by more than `LARGE`
    is_all: bool = False  # the values are nothing but rounding, as the mean of centred values is

    @classmethod
    def between(cls, plain: Array, shaken: Array) -> "Rounding":
        """From the results of the two runs."""
        error = _MARGIN * of_values(plain, shaken, 0).error
        if error <= LARGE:
            return cls(error)
        is_all = error >= 1 and 2 * of_values(plain, shaken, 1 / _MARGIN).wrong > plain.size
        return cls(error, of_values(plain, shaken, LARGE / _MARGIN).wrong, is_all)


def rounding_errors(wanted: Iterable[Edge], known: Mapping[Edge, Array], step: float) -> dict[Edge, Rounding]:
    """The rounding in each value from `known` to `wanted`."""
    nodes = nodes_between(known, wanted)
    plain = {x: known[x] for node in nodes for x in node.operands if x in known}
    rng, shaken, errors = np.random.default_rng(0), dict(plain), {}

    def shake(value: Edge, array: Array) -> Array:
        if value.dtype.kind != "f":
            return array
        change = rng.random(array.shape, np.float32) * 2 - 1
        if not value.constant:  # a long sum errs to one side, and that does not average out later
            change += rng.choice((-0.5, 0.5))
        return np.asarray(array + np.abs(array) * change * step, np.float32)

    def compute_shaken(node: Node, read: Callable[[Edge], Array]) -> list[Array]:
        results = computed(node, lambda x: array_of(x, plain) if x is picker(node) else shake(x, read(x)))
        return [y + _SIGMOID_ERROR for y in results] if node.has(Trait.SATURATES) else results

    with np.errstate(all="ignore"):
        for node, _ in zip(stepping(nodes, plain), stepping(nodes, shaken, compute_shaken), strict=True):
            for value in node.outputs.values():
                if is_decision(value):  # both runs decide alike, or one tie would excuse all that follows
                    shaken[value], errors[value] = plain[value], Rounding()
                else:
                    errors[value] = Rounding.between(plain[value], shaken[value])
    return errors
