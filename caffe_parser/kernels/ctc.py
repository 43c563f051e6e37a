"""Reading labels from the scores of a net that was trained with CTC."""

from itertools import groupby

import numpy as np

from caffe_parser.graph import Array
from caffe_parser.kernels.registry import computes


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
