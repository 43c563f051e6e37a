"""Matrix products and look-ups."""

import math
from typing import Any

from caffe_parser.graph import Array, Node, Shape, Tensor, Trait
from caffe_parser.graph.attributes import Axis, Count, require
from caffe_parser.graph.shape import product, same, with_rank
from caffe_parser.ops.built_in import call, composes, computes, defines
from caffe_parser.ops.indices import rows_of


def _scaled_rows(node: Node, gain: Array) -> Tensor:
    w = node.operands[1].constant
    assert w
    return w.scaled(gain, 1 if node.attrs["transpose"] else w.size // len(gain))


@defines(
    "FullyConnection",
    traits=lambda axis, **_: Trait.HALF | (Trait.ANY_SIZE if axis == 1 else Trait.NONE),
    cost=lambda y, x, w, b: math.prod(y[:-1]) * math.prod(w),
    scaled_weights=_scaled_rows,
)
def fully_connection_shape(
    x: Shape, w: Shape, b: Shape | None, *, num_output: Count, transpose: bool = False, axis: Axis = 1
) -> Shape:
    """The axes from `axis` on are flattened to K. `w` is (num_output, K), or the reverse with `transpose`."""
    outputs, size = with_rank(w, 2, "the weight")[:: -1 if transpose else 1]
    require(outputs == num_output and b in (None, (num_output,)), "a weight and a bias for num_output outputs")
    same(product(x[axis:]), size, "the size of an item")
    return (*x[:axis], num_output)


@computes("FullyConnection")
def fully_connection(x: Array, w: Array, b: Array | None, *, num_output: int, transpose: bool, axis: int) -> Array:
    y: Array = x.reshape(-1, math.prod(x.shape[axis:])) @ (w if transpose else w.T)
    if b is not None:
        y += b
    return y.reshape(*x.shape[:axis], num_output)


@defines("Embed", traits=Trait.HALF, indices=["x"], samples={"x": rows_of("table")})
def embed_shape(x: Shape, table: Shape, bias: Shape | None) -> Shape:
    """`x` holds row numbers of `table`, as floats that are truncated."""
    require(len(table) == 2 and bias in (None, table[1:]), "a table of two axes, and a bias as long as its rows")
    return (*x, table[1])


@composes("Embed")
def embed(x: Array, table: Array, bias: Array | None) -> Any:
    rows = call("GatherV2", table, x)
    return rows if bias is None else rows + bias
