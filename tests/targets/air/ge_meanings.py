"""What GE's ops compute, and what they decline, from their headers, shape rules and kernels.

It shares no code with the package's own kernels, so a meaning that the writer mistakes gives other numbers.
"""

import math
from collections import Counter
from functools import reduce
from itertools import product

import numpy as np

from tests.padded import as_caffes
from tests.targets.air import ge_detectors
from tests.targets.air.ge_file import DTYPES


def evaluate(model, inputs):
    """The outputs in their order, from the inputs in theirs. Each result must be what its desc says."""
    values = dict(zip(model.inputs, inputs, strict=True))
    readers = Counter([*model.outputs, *(link for op in model.ops for link in op.inputs)])
    maps = {}  # the size of each Yolo op's input, by its first output
    offsets = {}  # of each int8 value
    for op in model.ops:
        operands = [values[link] for link in op.inputs if link]
        assert not any(op.inputs[len(operands) :]), "an old GE cannot load a linked input after an open one"
        attrs = op.attrs
        if op.type == "Yolo":
            maps[f"{op.name}:0"] = operands[0].shape[2:]
        elif op.type.startswith("Yolo"):
            attrs = attrs | {"maps": [maps[link] for link in op.inputs[: len(operands) // 3]]}
        if op.type == "AscendQuant":
            offsets[f"{op.name}:0"] = int(attrs["offset"])
        elif op.inputs and op.inputs[0] in offsets:  # the compiler hands the zero point on, and pads with it
            assert [x.dtype for x in operands] == [np.int8, np.int8, np.int32][: len(operands)]
            operands = [operands[0].astype(np.int64) - offsets[op.inputs[0]], *operands[1:]]
        with np.errstate(all="ignore"):
            results = values[f"{op.name}:0"] if op.type == "Data" else MEANINGS[op.type](*operands, **attrs)
        results = results if isinstance(results, list) else [results]
        for index, (result, desc) in enumerate(zip(results, op.outputs, strict=True)):
            dims, shape = list(desc.shape.dim), np.shape(result)
            if op.type == "FullyConnection" and dims[0] == -1:  # its rank follows the batch
                shape = shape[: len(dims)]
            assert len(dims) == len(shape), op.name
            assert all(dim in (-1, size) for dim, size in zip(dims, shape, strict=True)), op.name
            assert np.asarray(result).dtype.kind == np.dtype(DTYPES[desc.dtype]).kind, op.name
            values[f"{op.name}:{index}"] = np.asarray(result, DTYPES[desc.dtype])
        for link in filter(None, op.inputs):
            readers[link] -= 1
            if not readers[link]:
                del values[link]
    return [values[link] for link in model.outputs]


def _from_axis(operand, x, axis):
    return operand.reshape((1,) * axis + operand.shape + (1,) * (x.ndim - axis - operand.ndim))


def _check_window(x, filter, strides, pads, dilations, data_format):
    assert x.ndim == filter.ndim == len(dilations) == len(data_format) == len(pads) // 2 + 2
    assert data_format in ("NCHW", "NCDHW") and dilations[:2] == [1, 1]
    assert max(strides) <= 63
    assert max(*filter.shape[2:], *pads, *dilations) <= 255


def _taps(kernel, counts, strides, dilations):
    """For each place in the kernel, the places in the map that it meets."""
    for tap in product(*map(range, kernel)):
        axes = zip(tap, counts, strides, dilations, strict=True)
        yield (..., *tap), (..., *(slice(k * d, k * d + (n - 1) * s + 1, s) for k, n, s, d in axes))


def convolution(x, filter, bias=None, *, strides, pads, dilations, groups, data_format, offset_x):
    _check_window(x, filter, strides, pads, dilations, data_format)
    assert (len(strides), strides[:2]) == (x.ndim, [1, 1])
    x = np.pad(x, np.reshape([0, 0, 0, 0, *pads], (-1, 2)))
    counts = [(x.shape[a] - dilations[a] * (filter.shape[a] - 1) - 1) // strides[a] + 1 for a in range(2, x.ndim)]
    grouped = filter.reshape(groups, -1, *filter.shape[1:])
    y = sum(
        np.ascontiguousarray(grouped[tap]) @ np.ascontiguousarray(x[met]).reshape(len(x), groups, filter.shape[1], -1)
        for tap, met in _taps(filter.shape[2:], counts, strides[2:], dilations[2:])
    ).reshape(len(x), -1, *counts)
    return y if bias is None else y + _from_axis(bias, y, 1)


def deconvolution(x, filter, bias=None, *, strides, pads, dilations, groups, data_format, offset_x):
    _check_window(x, filter, strides, pads, dilations, data_format)
    assert len(strides) == x.ndim - 2
    sizes = [(x.shape[a] - 1) * strides[a - 2] + dilations[a] * (filter.shape[a] - 1) + 1 for a in range(2, x.ndim)]
    y = np.zeros((len(x), groups * filter.shape[1], *sizes), x.dtype)
    grouped = filter.reshape(groups, -1, *filter.shape[1:]).swapaxes(1, 2)
    for tap, met in _taps(filter.shape[2:], x.shape[2:], strides, dilations[2:]):
        part = np.ascontiguousarray(grouped[tap]) @ x.reshape(len(x), groups, grouped.shape[2], -1)
        y[met] += part.reshape(len(x), -1, *x.shape[2:])
    y = y[(..., *map(slice, pads[::2], np.subtract(sizes, pads[1::2])))]
    return y if bias is None else y + _from_axis(bias, y, 1)


def ascend_dequant(x, deq_scale, dtype):
    assert (x.dtype, deq_scale.dtype, dtype) == (np.int32, np.uint64, 0)
    assert deq_scale.shape in ((1,), x.shape[1:2]) and not (deq_scale >> np.uint64(32)).any()
    return x.astype(np.float32) * _from_axis(deq_scale.astype(np.uint32).view(np.float32), x, 1)


def conv3d_transpose(input_size, *operands, strides, **attrs):
    assert strides[:2] == [1, 1]
    y = deconvolution(*operands, strides=strides[2:], **attrs)
    assert y.shape == tuple(input_size)
    return y


def _pool3d(function, outside, x, ksize, strides, pads, data_format):
    assert (data_format, x.ndim, ksize[:2], strides[:2]) == ("NCDHW", 5, [1, 1], [1, 1])
    x = np.pad(x, np.reshape([0, 0, 0, 0, *pads], (-1, 2)), constant_values=outside)
    counts = [(x.shape[a] - ksize[a]) // strides[a] + 1 for a in (2, 3, 4)]
    return function([x[met] for _, met in _taps(ksize[2:], counts, strides[2:], (1, 1, 1))], 0)


def max_pool3d(x, *, padding, **attrs):
    assert padding == "CALCULATED"
    return _pool3d(np.max, -np.inf, x, **attrs)


def avg_pool3d(x, *, count_include_pad, **attrs):
    assert count_include_pad
    return _pool3d(np.mean, 0, x, **attrs)


def fully_connection(x, w, b=0, *, num_output, transpose, axis):
    assert axis in (1, 2)
    assert (x.ndim > axis, w.ndim) == (True, 2)
    y = x.reshape(*x.shape[:axis], -1) @ (w if transpose else w.T) + b
    assert y.shape[-1] == num_output
    return y.reshape(1, -1, 1, 1) if (axis, len(x)) == (1, 1) else y


def pooling(x, *, mode, global_pooling, window, stride, pad, ceil_mode):
    assert x.ndim == 4
    if global_pooling:
        return [np.max, np.mean][mode](x, (2, 3), keepdims=True)
    assert (pad[0], pad[2]) == (pad[1], pad[3])
    assert window[0] * window[1] < 256
    assert max(stride) <= 63
    for axis, k, s, p in zip((2, 3), window, stride, pad[::2], strict=True):
        size, cells = x.shape[axis], []
        count = [math.ceil, math.floor][ceil_mode]((size + 2 * p - k) / s) + 1
        count -= any(pad) and (count - 1) * s >= size + p
        for start in range(-p, count * s - p, s):
            inside = x.take(range(max(start, 0), min(start + k, size)), axis)
            assert inside.size
            cells.append(inside.sum(axis) / (min(start + k, size + p) - start) if mode else inside.max(axis))
        x = np.stack(cells, axis)
    return x


def lrn(x, *, depth_radius, bias, alpha, beta, norm_region):
    assert (norm_region, x.ndim) == ("ACROSS_CHANNELS", 4)
    assert depth_radius <= 48
    squares = x * x
    sums = [squares[:, max(c - depth_radius, 0) : c + depth_radius + 1].sum(1) for c in range(x.shape[1])]
    return x / (bias + alpha * np.stack(sums, 1)) ** beta


def bn_inference(x, mean, variance, momentum, *affine, epsilon, use_global_stats, mode):
    assert (use_global_stats, x.ndim) == (True, 4)
    assert len(affine) in (0, 2)
    mean, variance, *affine = (_from_axis(v, x, 1) for v in (mean / momentum, variance / momentum, *affine))
    y = (x - mean) / np.sqrt(variance + epsilon)
    return y * affine[0] + affine[1] if affine else y


def _operand(operand, x, axis, num_axes):
    assert axis < x.ndim
    assert operand.shape == x.shape[axis : axis + num_axes]
    return _from_axis(operand, x, axis)


def scale(x, scale, bias=None, *, axis, num_axes, scale_from_blob):
    y = x * _operand(scale, x, axis, num_axes)
    return y if bias is None else y + _operand(bias, x, axis, num_axes)


def eltwise(*x, N, mode, coeff):
    assert len(x) == N <= 32
    assert len({operand.shape for operand in x}) == 1
    if mode == 1 and coeff:
        x = [weight * operand for weight, operand in zip(coeff, x, strict=True)]
    return reduce([np.multiply, np.add, np.maximum][mode], x)


def concat(*x, concat_dim, N):
    assert len(x) == N
    return np.concatenate(x, concat_dim)


def split(x, *, size_splits, split_dim, num_split):
    if not size_splits:
        return np.split(x, num_split, split_dim)
    assert len(size_splits) == num_split - 1 or (len(size_splits), sum(size_splits)) == (num_split, x.shape[split_dim])
    return np.split(x, np.cumsum(size_splits[: num_split - 1]), split_dim)


def softmax(x, *, axes):
    powers = np.exp(x - x.max(tuple(axes), keepdims=True))
    return powers / powers.sum(tuple(axes), keepdims=True)


def reshape(x, operand, *, shape, axis, num_axes):
    if operand.dtype == np.int32:  # sizes that a run works out, with no attribute
        return x.reshape(operand)
    assert (operand.dtype, operand.tolist()) == (np.int64, shape)
    start = axis if axis >= 0 else x.ndim + axis + 1
    rest = () if num_axes == -1 else x.shape[start + num_axes :]
    return x.reshape((*x.shape[:start], *(size or x.shape[start + n] for n, size in enumerate(shape)), *rest))


def crop(x, size, *, axis, offsets):
    offsets = offsets * (x.ndim - axis) if len(offsets) == 1 else offsets
    return x[(..., *(slice(first, first + count) for first, count in zip(offsets, size.shape[axis:], strict=True)))]


def reduction(x, *, operation, axis, coeff):
    rows = x.reshape(*(x.shape[:axis] or (1,)), -1)
    return coeff * {1: rows, 2: abs(rows), 3: rows * rows, 4: rows / rows.shape[-1]}[operation].sum(-1)


def mvn(x, *, normalize_variance, across_channels, eps):
    assert x.ndim == 4
    axes = (1, 2, 3) if across_channels else (2, 3)
    x = x - x.mean(axes, keepdims=True)
    return x / (np.sqrt((x * x).mean(axes, keepdims=True)) + eps) if normalize_variance else x


def normalize(x1, x2, *, across_spatial, channel_shared, eps):
    assert (x1.ndim, x2.size) == (4, 1 if channel_shared else x1.shape[1])
    return x1 * x2.reshape(-1, 1, 1) / np.sqrt((x1 * x1).sum((1, 2, 3) if across_spatial else 1, keepdims=True) + eps)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm(x, cont, *rest, num_output, expose_hidden):
    """Only the number of inputs and `expose_hidden` say which is which."""
    assert (x.ndim, cont.shape) == (3, x.shape[:2])
    rest, still = list(rest), 0
    if len(rest) == 5 + 2 * expose_hidden:
        still = rest.pop(0) @ rest.pop(-2).T
    *states, w_x, bias, w_h = rest
    h, c = states if expose_hidden else np.zeros((2, 1, x.shape[1], num_output), np.float32)
    steps = []
    for step, keep in zip(x, cont[..., None], strict=True):
        i, f, o, g = np.split(step @ w_x.T + (keep * h) @ w_h.T + bias + still, 4, -1)
        c = keep * sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        h = sigmoid(o) * np.tanh(c)
        steps.append(h)
    return [np.concatenate(steps), h, c]


def resize_bilinear(x, size, *, align_corners, half_pixel_centers):
    assert (x.ndim, size.dtype, half_pixel_centers) == (4, np.int32, False)
    for axis, count in zip((2, 3), size, strict=True):
        last = x.shape[axis] - 1
        places = np.arange(count) * (last / (count - 1) if align_corners and count > 1 else (last + 1) / count)
        low = places.astype(int)
        share = _from_axis(np.float32(places - low), x, axis)
        x = x.take(low, axis) * (1 - share) + x.take(np.minimum(low + 1, last), axis) * share
    return x


def shuffle_channel(x, *, group):
    return x.reshape(len(x), group, -1, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape)


def cast(x, *, dst_type):
    return x.astype(np.float16).astype({0: np.float32, 3: np.int32, 12: bool}[dst_type])


def strided_slice(x, begin, end, strides):
    assert len(begin) == x.ndim
    return x[tuple(map(slice, begin, end, strides))]


def pad(x, paddings, constant_values=0, *, mode, paddings_contiguous):
    widths = paddings.reshape(-1, 2) if paddings_contiguous else paddings.reshape(2, -1).T
    return np.pad(x, widths, constant_values=constant_values) if mode == "constant" else np.pad(x, widths, mode)


def top_k(x, k, *, sorted, dim, largest):
    assert (k.shape, k.dtype, sorted, dim, largest) == ((), np.int32, True, -1, True) and k <= x.shape[-1]
    indices = np.argsort(-x, kind="stable")[..., :k]
    return [np.take_along_axis(x, indices, -1), indices]


def scatter_elements(data, indices, updates, *, axis):
    assert data.dtype == updates.dtype and indices.shape == updates.shape and indices.min() >= 0
    np.put_along_axis(y := data.copy(), indices, updates, axis)
    return y


def gather(x, indices, axis):
    assert indices.dtype == np.int32 and indices.min() >= 0
    return x.take(indices, int(axis))


def reverse_sequence(x, seq_lengths, *, seq_dim, batch_dim):
    assert (seq_dim, batch_dim) == (0, 1)
    return np.stack([np.concatenate([x[:n, item][::-1], x[n:, item]]) for item, n in enumerate(seq_lengths)], 1)


def _alike(function, kinds="if"):
    """An op of operands that have one dtype, of these kinds."""

    def meaning(*operands):
        assert len({x.dtype for x in operands}) == 1
        assert operands[0].dtype.kind in kinds
        return function(*operands)

    return meaning


def _reducing(function):
    return lambda x, axes, keep_dims: function(x, tuple(axes), keepdims=keep_dims)


def _natural_log(base):
    return 1 if base == -1 else math.log(base)


MEANINGS = {
    **ge_detectors.MEANINGS,
    "Abs": np.abs,
    "ArgMaxV2": lambda x, dimension, dtype: x.argmax(int(dimension)).astype({3: np.int32}[dtype]),
    "AscendDequant": ascend_dequant,
    "AscendQuant": lambda x, scale, offset: np.rint(x * scale + offset).clip(-128, 127).astype(np.int8),
    "Bias": lambda x, bias, axis, num_axes, bias_from_blob: x + _operand(bias, x, axis, num_axes),
    "BNInference": bn_inference,
    "BNLL": lambda x: np.logaddexp(0, x),
    "Cast": cast,
    "ClipByValue": np.clip,
    "ConcatD": concat,
    "Const": lambda value: value,
    "Conv2D": convolution,
    "Crop": crop,
    "Deconvolution": deconvolution,
    "Eltwise": eltwise,
    "Elu": lambda x, alpha: np.where(x > 0, x, alpha * np.expm1(x)),
    "Exp": lambda x, base, scale, shift: np.exp((x * scale + shift) * _natural_log(base)),
    "FlattenV2": lambda x, axis, end_axis: x.reshape(*x.shape[:axis], -1, *x.shape[end_axis % x.ndim + 1 :]),
    "FullyConnection": fully_connection,
    "GatherV2": gather,
    "Identity": lambda x: x,
    "LeakyRelu": lambda x, negative_slope: np.where(x > 0, x, negative_slope * x),
    "Log": lambda x, base, scale, shift: np.log(x * scale + shift) / _natural_log(base),
    "LRN": lrn,
    "LSTM": lstm,
    "Mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "MVN": mvn,
    "Normalize": normalize,
    "Permute": lambda x, order: x.transpose(*order, *(axis for axis in range(x.ndim) if axis not in order)),
    "Pooling": pooling,
    "Power": lambda x, power, scale, shift: (x * scale + shift) ** power,
    "PRelu": lambda x, weight: np.where(x > 0, x, x * (weight if weight.size == 1 else _from_axis(weight, x, 1))),
    "Reduction": reduction,
    "Relu6": lambda x: x.clip(0, 6),
    "Reshape": reshape,
    "ResizeBilinearV2": resize_bilinear,
    "ReverseV2D": lambda x, axis: np.flip(x, axis),
    "Scale": scale,
    "ShuffleChannel": shuffle_channel,
    "Sigmoid": sigmoid,
    "SoftmaxV2": softmax,
    "SplitVD": split,
    "Squeeze": lambda x, axis: x.squeeze(tuple(axis)),
    "Tanh": np.tanh,
    "Threshold": lambda x, threshold: np.asarray(x > threshold, np.float32),
    "TileWithAxis": lambda x, axis, tiles: np.concatenate([x] * tiles, axis),
    "Upsample": lambda x, scale, stride_h, stride_w: scale * x.repeat(stride_h, 2).repeat(stride_w, 3),
    # The general ops.
    "Add": _alike(np.add),
    "AvgPool3D": avg_pool3d,
    "BatchMatMul": lambda x1, x2, adj_x1, adj_x2: x1 @ x2,
    "BroadcastTo": np.broadcast_to,
    "Ceil": _alike(np.ceil, "f"),
    "Conv3D": convolution,
    "Conv3DTranspose": conv3d_transpose,
    "Cos": _alike(np.cos, "f"),
    "Cumsum": lambda x, axis, exclusive, reverse: x.cumsum(int(axis)),
    "Equal": _alike(np.equal),
    "Floor": _alike(np.floor, "f"),
    "FloorDiv": _alike(np.floor_divide),
    "GatherElements": lambda x, index, dim: np.take_along_axis(x, index, dim),
    "Greater": _alike(np.greater),
    "LogicalAnd": _alike(np.logical_and, "b"),
    "LogicalNot": _alike(np.logical_not, "b"),
    "LogicalOr": _alike(np.logical_or, "b"),
    "Maximum": _alike(np.maximum),
    "MaxPool3D": max_pool3d,
    "Minimum": _alike(np.minimum),
    "Mul": _alike(np.multiply),
    "Neg": _alike(np.negative),
    "PadV3": pad,
    "Pow": _alike(np.power, "f"),
    "Range": _alike(np.arange, "i"),
    "RealDiv": _alike(np.divide, "f"),
    "ReduceMax": _reducing(np.max),
    "ReduceMean": _reducing(np.mean),
    "ReduceMin": _reducing(np.min),
    "ReduceProd": _reducing(np.prod),
    "ReduceSum": _reducing(np.sum),
    "ReverseSequence": reverse_sequence,
    "Rint": _alike(np.rint, "f"),
    "ScatterElements": scatter_elements,
    "SelectV2": lambda condition, *values: _alike(lambda *both: np.where(condition, *both))(*values),
    "Shape": lambda x, dtype: np.array(x.shape, {3: np.int32}[dtype]),
    "Sign": _alike(np.sign),
    "Sin": _alike(np.sin, "f"),
    "Sqrt": _alike(np.sqrt, "f"),
    "StridedSlice": strided_slice,
    "Sub": _alike(np.subtract),
    "TopKV2": top_k,
    "Transpose": np.transpose,
}


def run_air(model, summary, inputs):
    """Caffe's outputs by blob name. The summary gives the order of the inputs and outputs."""
    outputs = evaluate(model, [inputs[name] for name in summary.inputs])
    return as_caffes(zip(summary.outputs, outputs, strict=True), inputs)
