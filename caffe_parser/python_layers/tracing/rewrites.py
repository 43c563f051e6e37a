"""NumPy's functions that convert an array, write into one or select from one, said in simpler calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from caffe_parser.python_layers.tracing.picking import Positions
from caffe_parser.python_layers.tracing.placeholder import KNOWN, REWRITES, call
from caffe_parser.python_layers.tracing.traced import Traced


def _array(function: Callable[..., Any], x: Any, dtype: Any = None, *rest: Any, **options: Any) -> Any:
    return NotImplemented if dtype is None else call(function, x, None, *rest, **options).astype(dtype, copy=False)


def _joined(function: Callable[..., Any], *arguments: Any, dtype: Any = None, **options: Any) -> Any:
    return NotImplemented if dtype is None else call(function, *arguments, **options).astype(dtype, copy=False)


def _nonzero(a: Any) -> Any:
    mask = a.astype(bool)
    return tuple(Positions(mask, axis) for axis in range(mask.ndim))


def _copy_to(dst: Any, src: Any, casting: str = "", where: Any = True) -> None:
    dst[...] = src if where is True else call(np.where, where, src, dst)


def _put_mask(a: Any, mask: Any, values: Any) -> None:
    _copy_to(a, call(np.resize, values, a.shape), where=mask.reshape(a.shape))


def _fill_diagonal(a: Any, val: Any) -> None:
    a[(np.arange(min(a.shape)),) * a.ndim] = val


def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    filled = call(np.zeros_like, a, dtype)
    filled[...] = fill_value
    return filled


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return call(np.broadcast_to, call(np.array, fill_value, dtype), shape).copy()


def _apply_along_axis(func1d: Callable[..., Any], axis: int, arr: Any, *arguments: Any, **options: Any) -> Any:
    rows, axis = call(np.moveaxis, arr, axis, -1), axis % arr.ndim
    results = call(np.array, [func1d(rows[index], *arguments, **options) for index in np.ndindex(rows.shape[:-1])])
    results, added = results.reshape(rows.shape[:-1] + results.shape[1:]), range(results.ndim - 1)
    return call(np.moveaxis, results, [arr.ndim - 1 + n for n in added], [axis + n for n in added])


def _reduce(function: Callable[..., Any], array: Any, axis: Any = 0, **options: Any) -> Any:
    return call(function, array, axis, **options)


def _outer(ufunc: np.ufunc, a: Any, b: Any) -> Any:
    return call(ufunc, call(np.asarray, a)[(..., *[None] * call(np.ndim, b))], b)


_TABLE: dict[Any, Callable[..., Any]] = {
    KNOWN: Traced.as_numpy_does,
    **{f: partial(_array, f) for f in (np.array, np.asanyarray, np.asarray, np.ascontiguousarray)},
    **{f: partial(_joined, f) for f in (np.concatenate, np.hstack, np.stack, np.vstack)},
    **{ufunc.outer: partial(_outer, ufunc) for ufunc in (np.add, np.subtract, np.multiply, np.equal)},
    np.add.reduce: partial(_reduce, np.sum),
    np.multiply.reduce: partial(_reduce, np.prod),
    np.maximum.reduce: partial(_reduce, np.max),
    np.minimum.reduce: partial(_reduce, np.min),
    np.logical_and.reduce: partial(_reduce, np.all),
    np.logical_or.reduce: partial(_reduce, np.any),
    np.apply_along_axis: _apply_along_axis,
    np.copyto: _copy_to,
    np.fill_diagonal: _fill_diagonal,
    np.flatnonzero: lambda a: _nonzero(a.ravel())[0],
    np.full: _full,
    np.full_like: _full_like,
    np.isscalar: lambda x: isinstance(x, np.generic),
    np.nonzero: _nonzero,
    np.putmask: _put_mask,
    np.where: lambda condition, *choices: NotImplemented if choices else _nonzero(condition),
}
REWRITES.update(_TABLE)
