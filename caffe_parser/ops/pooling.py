"""Pooling over (N, C, H, W), and its inverse."""

from caffe_parser.graph import Ints, Shape, defines
from caffe_parser.graph.shape import Dim, linear, mismatch, same_shape, with_rank

MAX, AVERAGE = 0, 1  # `mode`
CEIL, FLOOR = 0, 1  # `ceil_mode`, which in GE reads backwards


def _pooled(x: Shape, window: Ints, stride: Ints, pad: Ints, ceil_mode: int) -> Shape:
    sizes = list[Dim]()
    for size, k, s, p in zip(with_rank(x, 4)[2:], window, stride, pad[::2], strict=True):
        count = linear(size, plus=2 * p - k + s + (s - 1 if ceil_mode == CEIL else 0), over=s)
        # Padding on either axis drops a last window that begins in the padding, on both.
        if any(pad) and isinstance(size, int) and isinstance(count, int) and (count - 1) * s >= size + p:
            count -= 1
        sizes.append(count)
    return (*x[:2], *sizes)


@defines("Pooling")
def pooling(
    x: Shape,
    *,
    mode: int = MAX,
    global_pooling: bool = False,
    window: Ints = (1, 1),
    stride: Ints = (1, 1),
    pad: Ints = (0, 0, 0, 0),
    ceil_mode: int = CEIL,
) -> Shape:
    """`pad` is (top, bottom, left, right), each pair equal. An average counts it, but not ceil's overhang."""
    return (*with_rank(x, 4)[:2], 1, 1) if global_pooling else _pooled(x, window, stride, pad, ceil_mode)


@defines("MaxPoolWithMask", outputs=("y", "mask"))
def max_pool_with_mask(x: Shape, *, window: Ints, stride: Ints, pad: Ints, ceil_mode: int = CEIL) -> list[Shape]:
    """`mask` holds `h * W + w` of each window's first maximum."""
    return [_pooled(x, window, stride, pad, ceil_mode)] * 2


@defines("Unpooling")
def unpooling(x: Shape, mask: Shape, *, size: Ints = (), scale: Ints = (2, 2), trim: Ints = (0, 0)) -> Shape:
    """Zeros, with each value of `x` at its `mask` index in its plane. Without `size`: `in * scale - trim`."""
    x = same_shape(mask, with_rank(x, 4), "the mask")
    return (*x[:2], *(size or [linear(x[2 + axis], scale[axis], -trim[axis]) for axis in (0, 1)]))


@defines("SpatialPyramid")
def spatial_pyramid(x: Shape, *, pyramid_height: int, mode: int = MAX) -> Shape:
    """Caffe's SPP: level l pools into 2^l by 2^l bins, and the levels are flattened and joined."""
    for size in with_rank(x, 4)[2:]:
        for bins in (2**level for level in range(pyramid_height)):
            if isinstance(size, int) and (-size % bins + 1) // 2 >= -(-size // bins):
                raise mismatch(f"a size of {size} is too small to pool into {bins} bins")
    return (x[0], linear(x[1], (4**pyramid_height - 1) // 3))
