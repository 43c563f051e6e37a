"""Normalizations."""

from caffe_parser.graph import Ints, Shape, defines
from caffe_parser.graph.shape import at_least, same, with_rank


@defines("BNInference")
def bn_inference(
    x: Shape,
    mean: Shape,
    variance: Shape,
    momentum: Shape,
    scale: Shape | None,
    offset: Shape | None,
    *,
    epsilon: float = 1e-5,
) -> Shape:
    """`mean` and `variance` are first divided by the one value of `momentum`, or zeroed if that is 0."""
    same(at_least(x, 2)[1], mean[0], "the number of channels")
    return x


@defines("BatchStandardize", outputs=("y", "mean", "variance"))
def batch_standardize(x: Shape, *, epsilon: float) -> list[Shape]:
    """Normalize each channel by the present batch's mean and biased variance."""
    statistic = (1, at_least(x, 2)[1], *(1,) * (len(x) - 2))
    return [x, statistic, statistic]


@defines("LRN")
def lrn(
    x: Shape,
    *,
    depth_radius: int = 5,
    bias: float = 1.0,
    alpha: float = 1.0,
    beta: float = 0.5,
    norm_region: str = "ACROSS_CHANNELS",
) -> Shape:
    """With n = 2 * depth_radius + 1, `alpha` is Caffe's divided by n, in both regions.

    Across channels: `x * (bias + alpha * sum) ^ -beta`. Within one: `x * (1 + alpha / n * sum) ^ -beta`.
    """
    return with_rank(x, 4)


@defines("MVN")
def mvn(x: Shape, *, normalize_variance: bool = True, across_channels: bool = False, eps: float = 1e-9) -> Shape:
    """`eps` is added outside the root."""
    return with_rank(x, 4)


@defines("Normalize")
def normalize(
    x1: Shape, x2: Shape, *, across_spatial: bool = True, channel_shared: bool = True, eps: float = 1e-10
) -> Shape:
    """`x2 * x1 / sqrt(sum of squares + eps)`, where `x2` is (1) or (C)."""
    at_least(x1, 2)
    if not channel_shared:
        same(x1[1], x2[0], "the number of channels")
    return x1


@defines("SoftmaxV2")
def softmax(x: Shape, *, axes: Ints) -> Shape:
    """Over the one axis in `axes`."""
    return x
