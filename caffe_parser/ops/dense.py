"""Matrix products and look-ups."""

import math

from caffe_parser.graph import Shape, defines
from caffe_parser.graph.shape import product, same, with_rank


@defines("FullyConnection", cost=lambda y, x, w, b: math.prod(y[:-1]) * math.prod(w))
def fully_connection(
    x: Shape, w: Shape, b: Shape | None, *, num_output: int, transpose: bool = False, axis: int = 1
) -> Shape:
    """The axes from `axis` on are flattened to K. `w` is (num_output, K), or the reverse with `transpose`."""
    same(product(x[axis:]), with_rank(w, 2, "the weight")[0 if transpose else 1], "the size of an item")
    return (*x[:axis], num_output)


@defines("Embed")
def embed(x: Shape, table: Shape, bias: Shape | None) -> Shape:
    """`x` holds row numbers of `table`, as floats that are truncated."""
    return (*x, table[1])
