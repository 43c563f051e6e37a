"""Reading labels from the scores of a net that was trained with CTC."""

from itertools import groupby
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape
from caffe_parser.graph.attributes import Ints
from caffe_parser.graph.shape import same_shape, with_rank
from caffe_parser.ops.built_in import computes, defines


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


@computes("CTCBestPath")
def ctc_best_path(x: Array, cont: Array | None, *, blank_index: int, merge_repeated: bool) -> list[Array]:
    steps, batch = x.shape[:2]
    decoded, scores = np.full((batch, steps, 1, 1), -1), np.zeros((batch, 1, 1, 1))
    for item in range(batch):
        length = next((step for step in range(1, steps) if cont is not None and cont[step, item] == 0), steps)
        path = x[:length, item].argmax(1).tolist()
        if merge_repeated:
            path = [label for label, _ in groupby(path)]
        labels = [label for label in path if label != blank_index]
        decoded[item, : len(labels), 0, 0] = labels
        scores[item] = -x[:length, item].max(1).sum()
    return [decoded, scores]
