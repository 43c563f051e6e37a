"""Matrix products."""

from typing import Any

from caffe_parser.graph import Edge, Shape
from caffe_parser.graph.shape import product
from caffe_parser.targets.air.mapping import AirBuilder, known, maps_any_rank, summed


@maps_any_rank("FullyConnection")
def fully_connection(
    g: AirBuilder, x: Edge, w: Edge, b: Edge | None, *, num_output: int, transpose: bool = False, axis: int = 1
) -> Edge:
    """GE takes only axis 1 or 2. With axis 1, a batch of one comes out as (1, O, 1, 1)."""
    shape = (*x.shape[:axis], num_output)
    if axis not in (1, 2):
        rows = g.reshape(x, (product(x.shape[:axis]), w.shape[0 if transpose else 1]))
        return g.reshape(fully_connection(g, rows, w, b, num_output=num_output, transpose=transpose), shape)
    x = g.flatten(x, axis) if x.rank > 4 else x
    return with_caffes_shape(g, product_in_ges_shape(g, x, w, b, num_output, transpose, axis), shape)


def product_in_ges_shape(
    g: AirBuilder, x: Edge, w: Edge, b: Edge | None, num_output: int, transpose: bool, axis: int
) -> Edge:
    """The op itself."""
    out = (1, num_output, 1, 1) if (axis, x.shape[0]) == (1, 1) else (*x.shape[:axis], num_output)
    attrs: dict[str, Any] = {"num_output": num_output, "transpose": transpose, "axis": axis}
    return g.op("FullyConnection", x, w, b, out=out, out_type=summed(x.dtype), **attrs)


def with_caffes_shape(g: AirBuilder, y: Edge, shape: Shape) -> Edge:
    """A product's result, without the axes that a batch of one gives it."""
    may_be_one = shape[0] == 1 or not isinstance(shape[0], int)
    return g.reshape_by(y, [-1, known(shape[1:], "the outputs")[0]], shape) if len(shape) == 2 and may_be_one else y
