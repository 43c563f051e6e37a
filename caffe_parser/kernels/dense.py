"""Matrix products and look-ups."""

import math

from caffe_parser.graph import Array
from caffe_parser.kernels.indices import as_indices
from caffe_parser.kernels.registry import computes


@computes("FullyConnection")
def fully_connection(x: Array, w: Array, b: Array | None, *, num_output: int, transpose: bool, axis: int) -> Array:
    y: Array = x.reshape(-1, math.prod(x.shape[axis:])) @ (w if transpose else w.T)
    if b is not None:
        y += b
    return y.reshape(*x.shape[:axis], num_output)


@computes("Embed")
def embed(x: Array, table: Array, bias: Array | None) -> Array:
    rows = table[as_indices(x, len(table), "an index")]
    return rows if bias is None else rows + bias
