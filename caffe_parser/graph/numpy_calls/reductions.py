"""Sums, extremes and other results along axes."""

import math
import operator
from functools import partial
from typing import Any

import numpy as np

from caffe_parser.graph.attributes import require
from caffe_parser.graph.numpy_calls.table import add, axes_of, implements
from caffe_parser.graph.value import Value


def _reduce(op_type: str, a: Value, axis: Any = None, *, keepdims: bool = False) -> Any:
    axes = axes_of(a, axis)
    y = add(op_type, a, axes=sorted(axes), keep_dims=bool(keepdims)) if axes else a
    if op_type == "ReduceMean":
        return y if y.dtype.kind == "f" else y.astype(float)
    return y.astype(a.dtype if op_type in ("ReduceMax", "ReduceMin") or a.dtype.kind == "f" else int)


implements(np.sum)(partial(_reduce, "ReduceSum"))
implements(np.mean)(partial(_reduce, "ReduceMean"))
implements(np.prod)(partial(_reduce, "ReduceProd"))
implements(np.max, np.amax)(partial(_reduce, "ReduceMax"))
implements(np.min, np.amin)(partial(_reduce, "ReduceMin"))


@implements(np.any)
def any_(a: Value, axis: Any = None, *, keepdims: bool = False) -> Any:
    return a.astype(bool).max(axis, keepdims=keepdims)


@implements(np.all)
def all_(a: Value, axis: Any = None, *, keepdims: bool = False) -> Any:
    return a.astype(bool).min(axis, keepdims=keepdims)


@implements(np.var)
def var(a: Value, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    y, count = np.square(a - a.mean(axis, keepdims=True)).mean(axis, keepdims=keepdims), _count(a, axis)
    return y * (count / (count - ddof)) if ddof else y


@implements(np.std)
def std(a: Value, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    return np.sqrt(var(a, axis, ddof=ddof, keepdims=keepdims))


@implements(np.average)
def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return a.mean(axis)
    if np.ndim(weights) < a.ndim:
        weights = np.reshape(weights, (-1, *[1] * (a.ndim - 1 - axes_of(a, axis)[0])))
    return (a * weights).sum(axis) / (np.ones_like(a) * weights).sum(axis)


implements(np.ptp)(lambda a, axis=None: a.max(axis) - a.min(axis))
implements(np.count_nonzero)(lambda a, axis=None: a.astype(bool).sum(axis))


def _count(a: Value, axis: Any) -> Any:
    return math.prod(a.shape[each] for each in axes_of(a, axis))


@implements(np.linalg.norm)
def norm(x: Value, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    is_vector = len(axes_of(x, axis)) == 1
    require(ord in (None, "fro") or (is_vector and ord), "np.linalg.norm takes an `ord` other than 0, along one axis")
    x = x if x.dtype.kind == "f" else x.astype(float)
    if ord in (None, "fro", 2):
        return np.sqrt((x * x).sum(axis, keepdims=keepdims))
    if abs(ord) == math.inf:
        return (abs(x).max if ord > 0 else abs(x).min)(axis, keepdims=keepdims)
    return (abs(x) ** ord).sum(axis, keepdims=keepdims) ** (1 / ord)


@implements(np.argmax)
def argmax(a: Value, axis: int | None = None, *, keepdims: bool = False) -> Any:
    y = add("ArgMaxV2", a.ravel() if axis is None else a, axis=axis or 0)
    return np.expand_dims(y, axes_of(a, axis)) if keepdims else y


@implements(np.argmin)
def argmin(a: Value, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return argmax(0 - a, axis, keepdims=keepdims)


@implements(np.cumsum)
def cumsum(a: Value, axis: int | None = None) -> Any:
    return add("Cumsum", a.ravel() if axis is None else a, axis=axis or 0)


@implements(np.diff)
def diff(a: Any, n: int = 1, axis: int = -1) -> Any:
    before = (slice(None),) * axes_of(a, axis)[0]
    for _ in range(n):
        later, earlier = a[(*before, slice(1, None))], a[(*before, slice(-1))]
        a = later != earlier if a.dtype.kind == "b" else later - earlier
    return a


@implements(np.sort)
def sort(a: Value, axis: int | None = -1) -> Any:
    a, axis = (a.ravel(), 0) if axis is None else (a, axis)
    largest_first = add("ArgMax", a, axis=axis, top_k=operator.index(a.shape[axis]), out_max_val=True)
    return np.flip(largest_first, axis).astype(a.dtype)


@implements(np.median)
def median(a: Value, axis: int | None = None, *, keepdims: bool = False) -> Any:
    ordered, count = sort(a, axis), operator.index(_count(a, axis))
    y = np.take(ordered, [(count - 1) // 2, count // 2], axis or 0).mean(axis)
    return np.expand_dims(y, axes_of(a, axis)) if keepdims else y
