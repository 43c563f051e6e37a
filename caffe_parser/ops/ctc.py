"""Reading labels from the scores of a net that was trained with CTC."""

from caffe_parser.graph import Shape, defines
from caffe_parser.graph.shape import same_shape, with_rank


@defines("CTCBestPath", outputs=("y", "score"))
def ctc_best_path(x: Shape, cont: Shape | None, *, blank_index: int, merge_repeated: bool = True) -> list[Shape]:
    """Each step's best class in `x` (T, N, C), less repeats and blanks, and then -1 to the end.

    A tie goes to the lower class. A sequence ends before the first 0 of `cont` (T, N) after step 0.
    `score` is minus the sum of its steps' best values.
    """
    steps, batch = with_rank(x, 3)[:2]
    if cont is not None:
        steps, batch = same_shape(cont, (steps, batch), "the second bottom")
    return [(batch, steps, 1, 1), (batch, 1, 1, 1)]
