"""Reading labels from the scores of a net that was trained with CTC."""

from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape
from caffe_parser.graph.attributes import Ints
from caffe_parser.graph.shape import same_shape, with_rank
from caffe_parser.ops.built_in import composes, defines
from caffe_parser.ops.selection import applied, counting, looked_up


def _ends(rng: Any, attrs: Any, shapes: Any, shape: Ints) -> Array:
    """1 from the second step to each sequence's end. The first sequence is the longest."""
    steps, batch = shape
    step = np.arange(steps)[:, None]
    return (step > 0) & (step < steps - np.arange(batch) % steps)


@defines("CTCBestPath", outputs=("y", "score"), discrete=["y"], samples={"cont": _ends})
def ctc_best_path_shape(x: Shape, cont: Shape | None, *, blank_index: int, merge_repeated: bool = True) -> list[Shape]:
    """Each step's best class in `x` (T, N, C), less repeats and blanks, and then -1 to the end.

    A tie goes to the lower class. A sequence ends before the first 0 of `cont` (T, N) after step 0.
    `score` is minus the sum of its steps' best values.
    """
    steps, batch = with_rank(x, 3)[:2]
    if cont is not None:
        steps, batch = same_shape(cont, (steps, batch), "the second bottom")
    return [(batch, steps, 1, 1), (batch, 1, 1, 1)]


@composes("CTCBestPath")
def ctc_best_path(x: Any, cont: Any, *, blank_index: int, merge_repeated: bool) -> list[Any]:
    steps = counting(x.shape[0])
    labels, best = x.argmax(2).T, x.max(2).T
    dropped = labels == blank_index
    if merge_repeated:
        dropped = dropped | ((labels == looked_up(labels, np.maximum(steps - 1, 0), 1)) & (steps > 0))
    if cont is not None:
        ended = np.cumsum((cont.T == 0) & (steps > 0), 1) > 0
        dropped, best = dropped | ended, np.where(ended, 0, best)
    # Labels that stay move to the front and the others to the back, so that no two share a place.
    places = np.where(dropped, x.shape[0] - np.cumsum(dropped, 1), np.cumsum(~dropped, 1) - 1)
    packed = applied("Scatter", np.where(dropped, -1, labels), places, size=[x.shape[0]])
    return [packed[..., None, None], -best.sum(1)[:, None, None, None]]
