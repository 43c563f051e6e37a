"""Sums, extremes and other results along axes."""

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
def var(a: Value, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.square(a - a.mean(axis, keepdims=True)).mean(axis, keepdims=keepdims)


@implements(np.std)
def std(a: Value, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.sqrt(var(a, axis, keepdims=keepdims))


@implements(np.linalg.norm)
def norm(x: Value, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    is_vector = len(axes_of(x, axis)) == 1
    require(ord is None or (is_vector and ord in (1, 2)), "np.linalg.norm takes `ord` 1 or 2, along one axis")
    x = x if x.dtype.kind == "f" else x.astype(float)
    return abs(x).sum(axis, keepdims=keepdims) if ord == 1 else np.sqrt((x * x).sum(axis, keepdims=keepdims))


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
