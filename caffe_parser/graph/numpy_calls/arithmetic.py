"""Arithmetic, comparisons and choices, one element at a time."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from caffe_parser.graph.attributes import require
from caffe_parser.graph.numpy_calls.table import add, implements
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import Value, dtype_of

_PRIMITIVES = {
    np.absolute: "Abs",
    np.cos: "Cos",
    np.equal: "Equal",
    np.exp: "Exp",
    np.greater: "Greater",
    np.log: "Log",
    np.logical_and: "LogicalAnd",
    np.logical_not: "LogicalNot",
    np.logical_or: "LogicalOr",
    np.maximum: "Maximum",
    np.minimum: "Minimum",
    np.negative: "Neg",
    np.sign: "Sign",
    np.sin: "Sin",
    np.sqrt: "Sqrt",
    np.tanh: "Tanh",
}

_LARGEST = float(np.finfo(np.float32).max)


def _is(x: Any, number: float) -> bool:
    return isinstance(x, int | float) and x == number


def _are_whole(*operands: Any) -> bool:
    return all(dtype_of(x).kind != "f" for x in operands)


def _rounding(op_type: str, x: Any) -> Any:
    return x if _are_whole(x) else add(op_type, x)


def _truths(x: Any) -> Any:
    require(dtype_of(x).kind == "b", "`&`, `|`, `^` and `~` work on truth values alone")
    return x


def _power(a: Any, b: Any) -> Any:
    """The usual powers have ops that are quicker, and that more runtimes have."""
    if _is(b, 1) or _is(b, 2) or _is(b, 0.5):
        return a if b == 1 else a * a if b == 2 else np.sqrt(a)
    return np.rint(add("Pow", a, b)) if _are_whole(a, b) else add("Pow", a, b)  # a runtime's 2 ** 3 may be 7.9999995


_FORMULAS: dict[np.ufunc, Callable[..., Any]] = {
    np.add: lambda a, b: a if _is(b, 0) else b if _is(a, 0) else add("Add", a, b),
    np.subtract: lambda a, b: a if _is(b, 0) else add("Sub", a, b),
    np.multiply: lambda a, b: a if _is(b, 1) else b if _is(a, 1) else add("Mul", a, b),
    np.true_divide: lambda a, b: a if _is(b, 1) else add("RealDiv", a, b),
    np.power: _power,
    np.floor_divide: lambda a, b: add("FloorDiv", a, b) if _are_whole(a, b) else np.floor(a / b),
    np.ceil: partial(_rounding, "Ceil"),
    np.floor: partial(_rounding, "Floor"),
    np.rint: partial(_rounding, "Rint"),
    np.remainder: lambda a, b: a - a // b * b,
    np.positive: lambda x: x,
    np.square: lambda x: x * x,
    np.fabs: lambda x: abs(x),
    np.trunc: lambda x: np.sign(x) * np.floor(abs(x)),
    np.exp2: lambda x: np.exp(x * math.log(2)),
    np.log2: lambda x: np.log(x) / math.log(2),
    np.log10: lambda x: np.log(x) / math.log(10),
    np.log1p: lambda x: np.log(1.0 + x),
    np.expm1: lambda x: np.exp(x) - 1,
    np.logaddexp: lambda a, b: np.maximum(a, b) + np.log1p(np.exp(-abs(a - b))),
    np.reciprocal: lambda x: 1 / x,
    np.fmod: lambda a, b: np.sign(a) * (abs(a) % abs(b)),
    np.fmax: lambda a, b: np.where((a > b) | np.isnan(b), a, b),
    np.fmin: lambda a, b: np.where((a < b) | np.isnan(b), a, b),
    np.hypot: lambda a, b: np.sqrt(a * a + b * b),
    np.tan: lambda x: np.sin(x) / np.cos(x),
    np.sinh: lambda x: np.tanh(x) * np.cosh(x),
    np.cosh: lambda x: (np.exp(x) + np.exp(0 - x)) / 2,
    **dict.fromkeys((np.deg2rad, np.radians), lambda x: x * (math.pi / 180)),
    **dict.fromkeys((np.rad2deg, np.degrees), lambda x: x * (180 / math.pi)),
    np.isnan: lambda x: x != x,
    np.isinf: lambda x: abs(x) > _LARGEST,
    np.isfinite: lambda x: abs(x) <= _LARGEST,
    np.logical_xor: lambda a, b: (a != 0) ^ (b != 0),
    np.less: lambda a, b: add("Greater", b, a),
    np.less_equal: lambda a, b: (a < b) | (a == b),
    np.greater_equal: lambda a, b: (a > b) | (a == b),
    np.not_equal: lambda a, b: ~(a == b),
    np.bitwise_and: lambda a, b: np.logical_and(_truths(a), _truths(b)),
    np.bitwise_or: lambda a, b: np.logical_or(_truths(a), _truths(b)),
    np.bitwise_xor: lambda a, b: (a | b) & ~(a & b),
    np.invert: lambda x: np.logical_not(_truths(x)),
}


def _ufunc(ufunc: np.ufunc, translation: Callable[..., Any], *inputs: Any) -> Any:
    """NumPy itself is asked which kind of number the result is."""
    inputs = tuple(x.value() if isinstance(x, Size) else x for x in inputs)
    return _of_kind(translation(*inputs), ufunc(*(np.ones((), dtype_of(x)) for x in inputs)).dtype)


def _of_kind(y: Value, dtype: np.dtype[Any]) -> Any:
    kind = dtype.kind.replace("u", "i")
    return y if y.dtype.kind == kind else y.astype({"b": bool, "i": int, "f": float}[kind])


for _function, _translation in (_FORMULAS | {f: partial(add, op) for f, op in _PRIMITIVES.items()}).items():
    implements(_function)(partial(_ufunc, _function, _translation))


@implements(np.where)
def where(condition: Any, x: Any, y: Any) -> Any:
    condition = condition.astype(bool) if isinstance(condition, Value) else np.asarray(condition, bool)
    return _of_kind(add("SelectV2", condition, x, y), np.result_type(dtype_of(x), dtype_of(y)))


@implements(np.clip)
def clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    a_min, a_max = min if a_min is None else a_min, max if a_max is None else a_max
    if isinstance(a_min, int | float) and isinstance(a_max, int | float) and a_min <= a_max and not _are_whole(a):
        return add("Clip", a, low=a_min, high=a_max)
    raised = a if a_min is None else np.maximum(a, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


@implements(np.round, np.around)
def round_(a: Any, decimals: int = 0) -> Any:
    require(decimals >= 0 or not _are_whole(a), "np.round does not round whole numbers to tens")
    return _rounding("Rint", a) if not decimals or _are_whole(a) else np.rint(a * 10.0**decimals) / 10.0**decimals


@implements(np.nan_to_num)
def nan_to_num(x: Any, *, nan: float = 0.0) -> Any:
    return x if _are_whole(x) else np.where(np.isnan(x), nan, np.minimum(np.maximum(x, -_LARGEST), _LARGEST))


implements(np.fix)(np.trunc)
