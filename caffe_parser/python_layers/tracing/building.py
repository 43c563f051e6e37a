"""From the recorded steps to a graph. Where a loop made the same call many times, the graph makes it once."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Array, GraphBuilder
from caffe_parser.graph.value import CALLS
from caffe_parser.python_layers.tracing.layouts import Layouts, spread
from caffe_parser.python_layers.tracing.placeholder import is_elementwise
from caffe_parser.python_layers.tracing.refusals import PLUGIN, refuse
from caffe_parser.python_layers.tracing.steps import PLACE_BITS, RECORD, Snapshot, Step

MOST_OPS = 20_000
DRAWS = "the code draws random numbers, so it gives another result each time"

_REDUCTIONS = (np.all, np.amax, np.amin, np.any, np.max, np.mean, np.min, np.prod, np.std, np.sum, np.var)
_LEAST_IN_BATCH = 8
# Calls on more numbers than this are joined only if they are very many, since that may need a large table of places.
_LARGE, _VERY_MANY = 1024, 256


def drawn() -> None:
    """The function of a step that gives random numbers."""


def built(builder: GraphBuilder, bottoms: Mapping[int, Any], wanted: Sequence[Snapshot]) -> list[Any]:
    """A value for each snapshot. `bottoms` holds the value of each step that stands for a bottom."""
    graph = _Graph(builder, bottoms)
    for batch in _batches([step for step in steps_behind(wanted) if step.function]):
        with _blaming(batch[0]):
            graph.add(batch)
        if len(builder.nodes) > MOST_OPS:
            help = "compute on whole arrays in place of single numbers, or use a smaller input"
            refuse(f"the layer is past the limit of {MOST_OPS:,} ops", help, "too-large", batch[0].lines)
    return [graph.layouts.whole(graph.renumbered(x.marks), x.known, _held(x.dtype)) for x in wanted]


def steps_behind(wanted: Sequence[Snapshot]) -> list[Step]:
    """The steps that lead to `wanted`, in their order."""
    numbers: set[int] = set()
    pending: list[tuple[Snapshot, Step | None]] = [(x, None) for x in wanted]
    while pending:
        snapshot, reader = pending.pop()
        for number in snapshot.sources - numbers:
            if not (step := RECORD.steps.get(number)):
                help = f"pass it as a bottom, or {PLUGIN}"
                refuse("the layer uses data that another layer has kept", help, lines=reader.lines if reader else ())
            if step.function is drawn:
                refuse(DRAWS, lines=step.lines)
            numbers.add(number)
            pending += [(x, step) for x in step.snapshots]
    return [RECORD.steps[number] for number in sorted(numbers)]


def _batches(steps: list[Step]) -> Iterator[list[Step]]:
    """Calls that are alike, and that lie equally far from the bottoms, so that none needs another's result."""
    depths: dict[int, int] = {}
    alike: dict[tuple[Any, ...], list[Step]] = defaultdict(list)
    for step in steps:
        depths[step.number] = 1 + max((depths.get(n, 0) for x in step.snapshots for n in x.sources), default=0)
        alike[depths[step.number], _likeness(step)].append(step)
    for _, batch in sorted(alike.items(), key=lambda item: item[0][0]):
        is_small = all(math.prod(x.shape) <= _LARGE for x in batch[0].snapshots)
        if len(batch) >= (_LEAST_IN_BATCH if is_small else _VERY_MANY):
            yield batch
        else:
            yield from ([step] for step in batch)


def _likeness(step: Step) -> Any:
    def form(x: Any) -> Any:
        if isinstance(x, Snapshot):
            return x.shape, x.dtype
        return type(x) if is_elementwise(step.function) else repr(x)

    has_one_array = len(step.snapshots) == 1 and isinstance(step.arguments[0], Snapshot)
    can_be_joined = (is_elementwise(step.function) and not step.options) or (
        step.function in (*_REDUCTIONS, np.argmax, np.argmin, np.linalg.norm) and has_one_array
    )
    if not (can_be_joined or _is_small_product(step)):
        return step.number
    return step.function, step.dtype, *map(form, step.arguments), *((k, form(x)) for k, x in step.options.items())


def _is_small_product(step: Step) -> bool:
    is_product = step.function in (np.dot, np.matmul) and len(step.snapshots) == 2
    return is_product and all(len(x.shape) in (1, 2) for x in step.snapshots)


class _Graph:
    def __init__(self, builder: GraphBuilder, bottoms: Mapping[int, Any]) -> None:
        self._builder, self._results = builder, dict(bottoms)
        self.layouts = Layouts(builder, self._results)
        # A batch's result has the number of its first step. This is what the marks of each step gain by that.
        self._first = min(RECORD.steps, default=1) - 1
        self._shifts = np.zeros(len(RECORD.steps) + 1, np.int64)
        self._has_joined = False

    def renumbered(self, marks: Array) -> Any:
        """The marks, as they are now that steps have been joined."""
        return marks + self._shifts[np.maximum((marks >> PLACE_BITS) - self._first, 0)] if self._has_joined else marks

    def add(self, batch: list[Step]) -> None:
        """Add one call for all the steps, along a new first axis if they are several."""
        first, size = batch[0], math.prod(batch[0].shape)
        if len(batch) == 1:
            options = {name: self._argument(first, x) for name, x in first.options.items()}
            function = CALLS.get(first.function, first.function)  # NumPy would not ask us if a table comes first
            result, shape = function(*(self._argument(first, x) for x in first.arguments), **options), first.shape
        else:
            result, shape = self._joined(batch), (len(batch), *first.shape)
            self._has_joined = True
            for index, step in enumerate(batch):
                self._shifts[step.number - self._first] = ((first.number - step.number) << PLACE_BITS) + index * size
        self._results[first.number] = spread(_as(self._builder.cast(result, result.dtype), first.dtype), shape)

    def _argument(self, step: Step, x: Any) -> Any:
        if not isinstance(x, Snapshot):
            return x
        if not x.sources and not (is_elementwise(step.function) and x.known.size > 1):
            return x.known.item() if not x.shape else x.known
        arranged = self.layouts.compact if is_elementwise(step.function) else self.layouts.whole
        return arranged(self.renumbered(x.marks), x.known, _held(x.dtype))

    def _joined(self, batch: list[Step]) -> Any:
        first = batch[0]
        columns = list(zip(*(step.arguments for step in batch), strict=True))
        if is_elementwise(first.function):
            return first.function(*(self._stacked(column, len(first.shape)) for column in columns))
        if _is_small_product(first):
            left, right = (self._stacked(column) for column in columns)
            return (left[:, None] if left.ndim == 2 else left) @ (right[..., None] if right.ndim == 2 else right)
        names = ("ord", "axis", "keepdims") if first.function is np.linalg.norm else ("axis",)
        options = dict(zip(names, first.arguments[1:], strict=False)) | first.options
        x = self._stacked(columns[0])
        if (axis := options.pop("axis", None)) is None:
            is_matrix_norm = options.get("ord") is not None and x.ndim > 2
            x, axis = (x, (1, 2)) if is_matrix_norm else (x.reshape(len(batch), -1), 1)
        else:
            axis = (np.array(axis) % (x.ndim - 1) + 1).tolist()
        return first.function(x, axis=axis, **options)

    def _stacked(self, column: Sequence[Any], rank: int | None = None) -> Any:
        """One argument of all the steps. With `rank`, it only has to broadcast to results of so many axes."""
        first = column[0]
        if not isinstance(first, Snapshot):
            return first if all(x == first for x in column) else np.reshape(column, (-1, *[1] * (rank or 0)))
        shape = (len(column), *[1] * ((rank or 0) - len(first.shape)), *first.shape)
        marks = self.renumbered(np.reshape([x.marks for x in column], shape))
        known = None
        if any(x.known is not None for x in column):
            known = np.reshape([np.zeros(x.shape, x.dtype) if x.known is None else x.known for x in column], shape)
        return (self.layouts.whole if rank is None else self.layouts.compact)(marks, known, _held(first.dtype))


def _held(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The graph's dtype of that kind."""
    return np.dtype({"b": np.bool_, "f": np.float32}.get(dtype.kind, np.int64))


def _as(x: Any, dtype: np.dtype[Any]) -> Any:
    """Whole numbers of 8 or 16 bits, and of 32 with no sign, wrap round, as NumPy's do."""
    if dtype == np.float16:
        raise LayerError("the graph does not round to float16")
    x = x.astype(_held(dtype))
    if (dtype.kind in "iu" and dtype.itemsize < 4) or dtype == np.uint32:
        least = int(np.iinfo(dtype).min)
        return (x - least) % (1 << 8 * dtype.itemsize) + least
    return x


@contextmanager
def _blaming(step: Step) -> Iterator[None]:
    try:
        yield
    except (LayerError, AttributeError, TypeError, ValueError) as error:
        refuse(f"this call cannot be converted: {error}", lines=step.lines)
