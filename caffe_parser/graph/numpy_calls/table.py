"""What the translations of NumPy's functions share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from caffe_parser.graph.registry import Function
from caffe_parser.graph.shape import axis_of
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import CALLS, Value


def implements(*functions: Any) -> Callable[[Function], Function]:
    """Register what NumPy's `functions` do when they are given a value."""

    def register(translation: Function) -> Function:
        CALLS.update(dict.fromkeys(functions, translation))
        return translation

    return register


def add(op_type: str, *inputs: Any, **attributes: Any) -> Any:
    """Add an op to the graph that the inputs belong to."""
    return next(x for x in inputs if isinstance(x, Value)).builder.add(op_type, *inputs, **attributes)


def sequence(items: Any) -> tuple[Any, ...]:
    """NumPy takes one size or axis in place of a sequence of them."""
    return (items,) if isinstance(items, int | np.integer | Size) else tuple(items)


def axes_of(x: Value, axis: Any) -> list[int]:
    """The axes that `axis` names, counted from the front. None names them all."""
    return [axis_of(x.shape, each) for each in (range(x.ndim) if axis is None else sequence(axis))]
