"""A write into a part of a value with dynamic sizes: the new part is joined with what lies around it."""

from typing import Any

import numpy as np

from caffe_parser.graph import Value
from caffe_parser.graph.numpy_calls.indexing import spelled_out
from caffe_parser.python_layers.tracing.sizes import is_same_size, pin


def is_full_slice(part: Any) -> bool:
    """Whether this part of an index leaves nothing out."""
    return part is None or part is ... or (isinstance(part, slice) and part.start is part.stop is part.step is None)


def written(old: Any, new: Any, parts: tuple[Any, ...]) -> Any:
    """`old`, with `new` in the place of `old[parts]`."""
    cuts = spelled_out(parts, old.ndim)
    added = [axis for axis, part in enumerate(x for x in cuts if x is None or isinstance(x, slice)) if part is None]
    cuts = [part for part in cuts if part is not None]
    dropped = [axis for axis, part in enumerate(cuts) if not isinstance(part, slice)]
    new = np.expand_dims(new.squeeze(added) if added else new, dropped) if added or dropped else new
    return _spliced(old, new, [(axis, part) for axis, part in enumerate(cuts) if not is_full_slice(part)])


def _spliced(old: Any, new: Any, cuts: list[tuple[int, Any]]) -> Any:
    if not cuts:
        return new
    (axis, part), size = cuts[0], old.shape[cuts[0][0]]
    if not isinstance(part, slice):
        part = slice(part, None if is_same_size(part, -1) else part + 1)
    before = (slice(None),) * axis
    if isinstance(size, int) and (taken := range(size)[part]).step == 1:
        new = _spliced(_joined(_pieces(old, axis, taken.start, taken.stop), axis), new, cuts[1:])
        return _joined([*_pieces(old, axis, 0, taken.start), new, *_pieces(old, axis, taken.stop, size)], axis)
    new = _spliced(old[(*before, part)], new, cuts[1:])
    if isinstance(size, int):
        order = np.arange(size)
        order[part] = size + np.arange(len(taken))
        return np.take(np.concatenate([old, new], axis), order, axis)
    if part.step is not None and not is_same_size(part.step, 1):
        pin()
    head = [] if part.start is None or is_same_size(part.start, 0) else [old[(*before, slice(part.start))]]
    if part.stop is None:
        return _joined([*head, new], axis)
    # At a small size, the slice may stop before it starts.
    end = head[0].shape[axis] + new.shape[axis] if head else part.stop
    return _joined([*head, new, old[(*before, slice(end, None))]], axis)


def _pieces(x: Any, axis: int, start: int, stop: int) -> list[Any]:
    """That range of a static axis. Earlier writes are taken apart again, so what they replaced is no longer read."""
    node, found = x.edge.producer, []
    is_joined = node.type == "ConcatD" and node.attrs["concat_dim"] == axis
    for piece in (Value(x.builder, edge) for edge in node.operands) if is_joined else [x]:
        size = piece.shape[axis]
        if kept := range(size)[max(start, 0) : max(stop, 0)]:
            found.append(piece if len(kept) == size else piece[(*[slice(None)] * axis, slice(kept.start, kept.stop))])
        start, stop = start - size, stop - size
    return found


def _joined(pieces: list[Any], axis: int) -> Any:
    return np.concatenate(pieces, axis) if len(pieces) > 1 else pieces[0]
