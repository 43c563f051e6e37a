"""Pooling, and its inverse. Caffe's rounding up becomes more padding at the end, which every opset has."""

import math
from collections.abc import Sequence

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import INT, Dim, Ints, Tensor
from caffe_parser.graph.shape import fixed, static
from caffe_parser.ops.pooling import Pool, Rounding
from caffe_parser.targets.onnx.mapping import LOWEST, OnnxBuilder, OnnxValue, maps


def _end_pads(g: OnnxBuilder, x: OnnxValue, window: Ints, stride: Ints, pad: Ints, ceil_mode: Rounding) -> list[int]:
    """The padding at the end of each axis with which rounding down gives Caffe's size."""
    ends = []
    for size, out, k, s, p in zip(x.shape[2:], g.output_shapes[0][2:], window, stride, pad[::2], strict=True):
        if ceil_mode == Rounding.FLOOR:
            ends.append(p)
        elif isinstance(size, int) and isinstance(out, int):
            ends.append(max((out - 1) * s + k - size - p, p))
        else:  # with padding, Caffe lets no window begin past the input
            ends.append(min(p + s - 1, k - 1) if any(pad) else s - 1)
    return ends


def _overshoots(ends: Sequence[int], window: Ints) -> bool:
    """Whether a last window can lie wholly outside the input, which takes a stride above the kernel."""
    return any(end >= k for end, k in zip(ends, window, strict=True))


def _empty_window(result: str) -> LayerError:
    message = f"with a stride above the kernel, the last window can lie outside the input, where Caffe gives {result}"
    return LayerError(
        message, code="unsupported", help="use a static size that has no such window, or `round_mode: FLOOR`"
    )


def padded_average(g: OnnxBuilder, x: OnnxValue, channels: Dim, window: Ints, stride: Ints, pads: Ints) -> OnnxValue:
    """An average in which the padding counts."""
    geometry = {"kernel_shape": window, "strides": stride, "pads": pads}
    if g.opset < 19 or len(set(pads)) == 1:
        return g.node("AveragePool", x, count_include_pad=1, **geometry)
    # From that opset on, ONNX Runtime 1.23 and earlier mix up the pads of different axes.
    groups = fixed(channels, "the number of channels")
    share = g.const(Tensor.full((groups, 1, *window), 1 / math.prod(window)).astype(x.dtype))
    return g.node("Conv", x, share, group=groups, **geometry)


@maps("Pooling")
def pooling(
    g: OnnxBuilder,
    x: OnnxValue,
    *,
    mode: Pool,
    global_pooling: bool,
    window: Ints,
    stride: Ints,
    pad: Ints,
    ceil_mode: Rounding,
) -> OnnxValue:
    if global_pooling:
        return g.node("GlobalMaxPool" if mode == Pool.MAX else "GlobalAveragePool", x)
    begins, ends = list(pad[::2]), _end_pads(g, x, window, stride, pad, ceil_mode)
    geometry = {"kernel_shape": window, "strides": stride}
    if mode == Pool.MAX and _overshoots(ends, window):
        return g.node("MaxPool", g.pad(x, [0, 0, *begins], [0, 0, *ends], LOWEST), **geometry)
    if mode == Pool.MAX:
        return g.node("MaxPool", x, pads=begins + ends, **geometry)
    if _overshoots(ends, window):
        # Caffe divides an empty sum by the window's size within the input: 0 or, further out, negative.
        if static(x.shape[2:]) is None or any(end == k for end, k in zip(ends, window, strict=True)):
            raise _empty_window("NaN")
        outside = [int(end > k) for end, k in zip(ends, window, strict=True)]
        inside = [0 if out else end for out, end in zip(outside, ends, strict=True)]
        return g.pad(g.node("AveragePool", x, pads=[0, 0, *inside], **geometry), [0] * 4, [0, 0, *outside])
    if not any(begins):
        return g.node("AveragePool", x, pads=begins + ends, **geometry)
    if ends == begins:
        return padded_average(g, x, x.shape[1], window, stride, (*begins, *ends))
    # The declared padding counts in the average, and the overhang from rounding up does not.
    overhang = [end - begin for begin, end in zip(begins, ends, strict=True)]
    return g.node("AveragePool", g.pad(x, [0, 0, *begins], [0, 0, *begins]), pads=[0, 0, *overhang], **geometry)


@maps("MaxPoolWithMask", since=8)
def max_pool_with_mask(
    g: OnnxBuilder, x: OnnxValue, *, window: Ints, stride: Ints, pad: Ints, ceil_mode: Rounding
) -> list[OnnxValue]:
    """ONNX counts places through the whole tensor, and Caffe through each plane."""
    ends = _end_pads(g, x, window, stride, pad, ceil_mode)
    if _overshoots(ends, window):
        raise _empty_window("no index")
    y, places = g.nodes("MaxPool", [x], [x.dtype, INT], kernel_shape=window, strides=stride, pads=[*pad[::2], *ends])
    plane = g.size(x, 2) * g.size(x, 3)
    return [y, places - places // plane * plane]


@maps("Unpooling", since=11)
def unpooling(g: OnnxBuilder, x: OnnxValue, mask: OnnxValue, *, size: Ints, scale: Ints, trim: Ints) -> OnnxValue:
    """Not MaxUnpool, whose indices run through the whole tensor and assume the pooling's own input size."""
    batch, channels, *sizes = g.sizes(x)
    height, width = size or [sizes[axis] * scale[axis] - trim[axis] for axis in (0, 1)]
    planes = g.node("Expand", g.const(0, x.dtype), g.vector([batch, channels, height * width]))
    places, values = (g.reshape(value, [0, 0, -1]) for value in (g.cast(mask, INT), x))
    return g.reshape(g.node("ScatterElements", planes, places, values, axis=2), [0, 0, height, width])


@maps("PoolingND")
def pooling_nd(
    g: OnnxBuilder, x: OnnxValue, *, mode: Pool, window: Ints, stride: Ints, begins: Ints, ends: Ints
) -> OnnxValue:
    if mode == Pool.MAX:
        return g.node("MaxPool", x, kernel_shape=window, strides=stride, pads=begins + ends)
    return padded_average(g, x, x.shape[1], window, stride, begins + ends)
