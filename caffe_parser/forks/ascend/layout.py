"""Layers that move, resample or multiply maps."""

import numpy as np

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.frontend import IGNORED, LayerError, Message, OpBuilder, Tops, positive
from caffe_parser.graph import mismatch
from caffe_parser.graph.shape import at_least, fixed, same, with_rank
from caffe_parser.ops.sampling import blended, neighbours
from caffe_parser.ops.selection import counting

_THETA = ("theta_1_1", "theta_1_2", "theta_1_3", "theta_2_1", "theta_2_2", "theta_2_3")
_SWAPS = {"adj_x1": False, "adj_x2": False}


@fork.parses(
    "Upsample",
    in_place=False,
    fields={"upsample_param": {"scale": 1.0, "stride": 2, "stride_h": 2, "stride_w": 2}},
    is_rival=lambda layer, op: not layer.upsample_param.HasField("scale"),
    proves=True,
    dialects={"ascend": "nearest neighbour, enlarged by `stride`, which is 2 by default, and multiplied by `scale`"},
)
def upsample(layer: Message, op: OpBuilder) -> Tops:
    param = layer.upsample_param
    if param.scale != 1 and set(param) == {"scale"}:
        op.note("as in atc, `scale` multiplies the values; to enlarge the map alone, write it as `stride`")
    height, width = (positive(param, "stride" if param.HasField("stride") else f"stride_{axis}") for axis in "hw")
    return op.add("Upsample", op.bottom, scale=param.scale, stride_h=height, stride_w=width)


@fork.parses(
    "Reorg",
    in_place=False,
    fields={"reorg_param": {"stride": 2, "reverse": False}},
    is_rival=False,
    dialects={"ascend": "in the order of ONNX's SpaceToDepth, which is not Darknet's"},
)
def reorg(layer: Message, op: OpBuilder) -> Tops:
    x, stride = op.bottom, positive(layer.reorg_param, "stride")
    if layer.reorg_param.reverse:
        return op.add("Reorg", x, stride=stride, reverse=True)
    with_rank(x.shape, 4)
    (batch, _, height, width), channels = x.shape, op.channels()
    if any(isinstance(size, int) and size % stride for size in (height, width)):
        raise mismatch(f"the map's height and width are not multiples of the stride, {stride}")
    blocks = x.reshape(batch, channels, height // stride, stride, width // stride, stride).transpose(0, 3, 5, 1, 2, 4)
    return blocks.reshape(batch, channels * stride**2, height // stride, width // stride)


@fork.parses(
    "SpatialTransformer",
    bottoms=(1, 2),
    in_place=False,
    fields={
        "st_param": {
            **dict.fromkeys(("output_H", "output_W"), -1),
            **dict.fromkeys(_THETA, 0.0),
            **dict.fromkeys(("transform_type", "sampler_type", "to_compute_dU"), IGNORED),
        }
    },
    is_rival=False,
)
def spatial_transformer(layer: Message, op: OpBuilder) -> Tops:
    """The second bottom gives, in their order, the coefficients that are not written. Its first row is for the rows."""
    param, x = layer.st_param, op.bottom
    with_rank(x.shape, 4)
    batch, _, *sizes = x.shape
    theta = {name: getattr(param, name) for name in _THETA if param.HasField(name)}
    if missing := [name for name in _THETA if name not in theta]:
        if len(op.bottoms) < 2:
            help = "write all six, or add a second bottom with the others"
            raise LayerError(f"`{missing[0]}` is not given", field="st_param", help=help)
        same(at_least(op.bottoms[1].shape, 1)[0], batch, "the coefficients' batch")
        given = op.bottoms[1].reshape(batch, -1, 1, 1)
        same(given.shape[1], len(missing), "the number of coefficients in the second bottom")
        theta |= zip(missing, np.split(given, len(missing), 1), strict=True)
    outputs = (
        size if getattr(param, n) == -1 else positive(param, n)
        for n, size in zip(("output_H", "output_W"), sizes, strict=True)
    )
    u, v = (counting(count).astype(np.float32) / count * 2 - 1 for count in outputs)
    images, zeros = counting(batch).reshape(-1, 1, 1, 1), np.zeros_like(x, shape=(batch, 1, 1, 1))
    rows, columns = (
        neighbours((zeros + u[:, None] * theta[a] + v * theta[b] + theta[c] + 1) / 2 * size, size)
        for (a, b, c), size in zip((_THETA[:3], _THETA[3:]), sizes, strict=True)
    )
    return blended(x, images, rows, columns)


@fork.parses(
    "BatchedMatMul",
    bottoms=2,
    in_place=False,
    fields={"batch_matmul_param": _SWAPS, "batched_matmul_param": _SWAPS},
    proves=True,
)
def batched_matmul(layer: Message, op: OpBuilder) -> Tops:
    """atc's schema has the first spelling of its parameter, and its manual the second."""
    param = layer.batched_matmul_param if layer.HasField("batched_matmul_param") else layer.batch_matmul_param
    if layer.HasField("batched_matmul_param") and layer.HasField("batch_matmul_param"):
        raise LayerError("the parameter is given in both its spellings", field="batched_matmul_param", help="keep one")
    swaps = zip(op.bottoms, (param.adj_x1, param.adj_x2), strict=True)
    return op.add("BatchMatMul", *(x.swapaxes(-1, -2) if is_swapped else x for x, is_swapped in swaps))


@fork.parses(
    "Correlation",
    bottoms=2,
    in_place=False,
    fields={"correlation_param": {"groups": 1}},
    is_rival=False,
    dialects={"ascend": "each item of the second bottom, convolved with that of the first, as in Siamese trackers"},
)
def correlation(layer: Message, op: OpBuilder) -> Tops:
    """The items become the groups of one convolution."""
    (filter, x), groups = op.bottoms, layer.correlation_param.groups
    batch, channels, *kernel = (fixed(size, "the first bottom's shape") for size in with_rank(filter.shape, 4))
    same(with_rank(x.shape, 4)[0], batch, "the second bottom's batch")
    same(x.shape[1], channels, "the second bottom's number of channels")
    if groups not in (1, channels):
        help = f"give 1 to sum over the channels, or {channels} to keep them apart"
        raise LayerError(f"`groups` cannot be {groups}", field="correlation_param.groups", help=help)
    window = {"strides": [1] * 4, "pads": [0] * 4, "dilations": [1] * 4}
    maps, filters = x.reshape(1, batch * channels, *x.shape[2:]), filter.reshape(batch * groups, -1, *kernel)
    y = op.add("Conv2D", maps, filters, groups=batch * groups, **window)
    return y.reshape(batch, groups, *y.shape[2:])
