"""Matrix products, and the sums of products that come down to them."""

import math
from typing import Any

import numpy as np

from caffe_parser.graph.attributes import require
from caffe_parser.graph.numpy_calls.table import add, axes_of, implements
from caffe_parser.graph.value import Value, dtype_of


def _array(x: Any) -> Any:
    return x if isinstance(x, Value) else np.asarray(x)


@implements(np.matmul)
def matmul(x1: Any, x2: Any) -> Any:
    """A vector is a row on the left and a column on the right, and its axis goes again."""
    x1, x2 = _array(x1), _array(x2)
    has_floats = "f" in (dtype_of(x1).kind, dtype_of(x2).kind)
    require(has_floats, "a matrix product is not exact in whole numbers: use `astype(float)`")
    y = add("BatchMatMul", x1[None] if x1.ndim == 1 else x1, x2[:, None] if x2.ndim == 1 else x2)
    return np.squeeze(y, (*[-2] * (x1.ndim == 1), *[-1] * (x2.ndim == 1)))


@implements(np.dot)
def dot(a: Any, b: Any) -> Any:
    if not (np.ndim(a) and np.ndim(b)):
        return a * b
    return matmul(a, b) if np.ndim(b) <= 2 else np.tensordot(a, b, (-1, -2))


implements(np.inner)(lambda a, b: np.tensordot(a, b, (-1, -1)))
implements(np.outer)(lambda a, b: np.ravel(a)[:, None] * np.ravel(b))
implements(np.vdot)(lambda a, b: matmul(np.ravel(a), np.ravel(b)))


@implements(np.tensordot)
def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = _array(a), _array(b)
    ours, theirs = (range(-axes, 0), range(axes)) if isinstance(axes, int | np.integer) else axes
    left, right = list(range(a.ndim)), list(range(a.ndim, a.ndim + b.ndim))
    for our, their in zip(axes_of(a, ours), axes_of(b, theirs), strict=True):
        right[their] = our
    return _product(a, left, b, right, [name for name in left + right if (name in left) != (name in right)])


@implements(np.einsum)
def einsum(subscripts: str, *operands: Any, optimize: Any = False) -> Any:
    """The operands are multiplied from the left."""
    terms, arrow, wanted = subscripts.replace(" ", "").partition("->")
    arrays = list(map(_array, operands))
    names = [_axis_names(term, x.ndim) for term, x in zip(terms.split(","), arrays, strict=True)]
    require(all(len(set(each)) == len(each) for each in names), "np.einsum takes each letter once in an operand")
    unnamed = sorted({name for each in names for name in each if isinstance(name, int)})
    wanted = wanted if arrow else "..." + "".join(sorted(c for c in terms if c.isalpha() and terms.count(c) == 1))
    result = _axis_names(wanted, len(wanted.replace("...", "")) + len(unnamed))
    y, own = arrays[0], names[0]
    for index in range(1, len(arrays)):
        later = {*result, *(name for each in names[index + 1 :] for name in each)}
        kept = [name for name in dict.fromkeys(own + names[index]) if name in later]
        y, own = _product(y, own, arrays[index], names[index], kept), kept
    return _ordered(y, own, result)


def _axis_names(term: str, rank: int) -> list[Any]:
    """A letter for each axis. Those that `...` stands for are counted from its end."""
    before, dots, after = term.partition("...")
    return [*before, *range(len(before + after) - rank if dots else 0, 0), *after]


def _ordered(x: Any, names: list[Any], wanted: list[Any]) -> Any:
    """`x` with the `wanted` axes in that order, summed over the others."""
    if summed := tuple(axis for axis, name in enumerate(names) if name not in wanted):
        x, names = x.sum(summed), [name for name in names if name in wanted]
    return x if names == wanted else x.transpose([names.index(name) for name in wanted])


def _product(a: Any, left: list[Any], b: Any, right: list[Any], wanted: list[Any]) -> Any:
    """One matrix product, for axes with these names."""
    batch, inner = ([x for x in left if x in right and (x in wanted) == is_kept] for is_kept in (True, False))
    rows, columns = ([x for x in own if x in wanted and x not in batch] for own in (left, right))
    a, b = _ordered(a, left, batch + rows + inner), _ordered(b, right, batch + inner + columns)
    heights, widths = a.shape[len(batch) : len(batch + rows)], b.shape[len(batch + inner) :]
    a = a.reshape(*a.shape[: len(batch)], math.prod(heights), math.prod(a.shape[len(batch + rows) :]))
    b = b.reshape(*b.shape[: len(batch)], math.prod(b.shape[len(batch) : len(batch + inner)]), math.prod(widths))
    y = a @ b
    return _ordered(y.reshape((*y.shape[:-2], *heights, *widths)), batch + rows + columns, wanted)
