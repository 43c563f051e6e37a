"""Matrix products."""

from caffe_parser.graph import Edge
from caffe_parser.graph.shape import product
from caffe_parser.targets.air.mapping import AirBuilder, maps_any_rank


@maps_any_rank("FullyConnection")
def fully_connection(
    g: AirBuilder, x: Edge, w: Edge, b: Edge | None, *, num_output: int, transpose: bool = False, axis: int = 1
) -> Edge:
    """GE takes only axis 1 or 2. With axis 1, a batch of one comes out as (1, O, 1, 1)."""
    shape = (*x.shape[:axis], num_output)
    if axis not in (1, 2):
        rows = g.reshape(x, (product(x.shape[:axis]), w.shape[0 if transpose else 1]))
        return g.reshape(fully_connection(g, rows, w, b, num_output=num_output, transpose=transpose), shape)
    batch, x = x.shape[0], g.flatten(x, axis) if x.rank > 4 else x
    out = (1, num_output, 1, 1) if (axis, batch) == (1, 1) else shape
    y = g.op("FullyConnection", x, w, b, out=out, num_output=num_output, transpose=transpose, axis=axis)
    may_be_one = batch == 1 or not isinstance(batch, int)
    return g.reshape_by(y, [-1, num_output], shape) if axis == 1 and may_be_one else y
