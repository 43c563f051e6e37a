"""Normalizations. GE's take four axes."""

from typing import Any

from caffe_parser.graph import Edge, Tensor
from caffe_parser.ops.arithmetic import Combine
from caffe_parser.ops.pooling import Pool
from caffe_parser.targets.air.mappers.pooling import pool
from caffe_parser.targets.air.mapping import AirBuilder, at_most, known, maps, maps_any_rank

_DEPTH_RADIUS = 48


@maps_any_rank("BNInference")
def bn_inference(
    g: AirBuilder, x: Edge, mean: Edge, variance: Edge, momentum: Edge, *affine: Edge | None, epsilon: float
) -> Edge:
    if momentum.constant and not momentum.constant.numpy().any():  # Caffe zeroes both; GE does not say
        zeros = Tensor.full(known(mean.shape, "the number of channels"), 0)
        mean, variance, momentum = g.const(zeros), g.const(zeros), g.const([1])

    def normalized(x: Edge) -> Edge:
        return g.op("BNInference", x, mean, variance, momentum, *affine, epsilon=epsilon, use_global_stats=True, mode=1)

    return g.with_rank(g.in_four_axes(g.with_rank(x, max(x.rank, 4)), normalized), x.rank)


@maps("LRN")
def lrn(g: AirBuilder, x: Edge, *, depth_radius: int, bias: float, alpha: float, beta: float, norm_region: str) -> Edge:
    """GE's kernel works only across channels."""
    if norm_region == "ACROSS_CHANNELS":
        at_most(2 * _DEPTH_RADIUS + 1, "local_size", 2 * depth_radius + 1)
        return g.op("LRN", x, depth_radius=depth_radius, bias=bias, alpha=alpha, beta=beta, norm_region=norm_region)
    size = 2 * depth_radius + 1
    mean_square = pool(g, g.power(x, 2.0), x.shape, Pool.AVE, (size, size), (1, 1), (depth_radius, depth_radius))
    return g.op("Eltwise", x, g.power(mean_square, -beta, scale=alpha * size, shift=1.0), N=2, mode=Combine.PROD)


@maps("Normalize")
def normalize(g: AirBuilder, x1: Edge, x2: Edge, **attrs: Any) -> Edge:
    return g.with_rank(g.op("Normalize", g.with_rank(x1, 4), x2, **attrs), x1.rank)
