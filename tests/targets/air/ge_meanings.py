"""What GE's ops compute, and what they decline, from their headers, shape rules and kernels.

It shares no code with the package's own kernels, so a meaning that the writer mistakes gives other numbers.
"""

import math
from collections import Counter
from functools import reduce
from itertools import product

import numpy as np

from tests.targets.air.ge_file import DTYPES


def evaluate(model, inputs):
    """The outputs in their order, from the inputs in theirs. Each result must be what its desc says."""
    values = dict(zip(model.inputs, inputs, strict=True))
    readers = Counter([*model.outputs, *(link for op in model.ops for link in op.inputs)])
    for op in model.ops:
        operands = [values[link] for link in op.inputs if link]
        assert not any(op.inputs[len(operands) :]), "an old GE cannot load a linked input after an open one"
        with np.errstate(all="ignore"):
            results = values[f"{op.name}:0"] if op.type == "Data" else MEANINGS[op.type](*operands, **op.attrs)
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


def as_caffes(outputs):
    """Outputs by name, with each pair of detections and counts as Caffe's one blob of rows."""
    outputs = dict(outputs)
    for name in [name for name in outputs if f"{name}/count" in outputs]:
        counts = outputs.pop(f"{name}/count")[:, 0]
        rows = [row[:7] for image, count in zip(outputs[name], counts, strict=True) for row in image[:count]]
        rows.sort(key=lambda row: (row[0], row[1], -row[2]))
        outputs[name] = np.float32(rows or [[image, *[-1] * 6] for image in range(len(counts))])[None, None]
    return outputs


def _from_axis(operand, x, axis):
    return operand.reshape((1,) * axis + operand.shape + (1,) * (x.ndim - axis - operand.ndim))


def _check_window(x, filter, strides, pads, dilations, data_format):
    assert x.ndim == filter.ndim == len(pads) == len(dilations) == 4
    assert (data_format, dilations[:2]) == ("NCHW", [1, 1])
    assert max(strides) <= 63
    assert max(*filter.shape[2:], *pads, *dilations) <= 255


def _taps(kernel, counts, strides, dilations):
    """For each place in the kernel, the places in the map that it meets."""
    for tap in product(*map(range, kernel)):
        axes = zip(tap, counts, strides, dilations, strict=True)
        yield (..., *tap), (..., *(slice(k * d, k * d + (n - 1) * s + 1, s) for k, n, s, d in axes))


def conv2d(x, filter, bias=None, *, strides, pads, dilations, groups, data_format, offset_x):
    _check_window(x, filter, strides, pads, dilations, data_format)
    assert (len(strides), strides[:2]) == (4, [1, 1])
    x = np.pad(x, [(0, 0), (0, 0), pads[:2], pads[2:]])
    counts = [(x.shape[a] - dilations[a] * (filter.shape[a] - 1) - 1) // strides[a] + 1 for a in (2, 3)]
    grouped = filter.reshape(groups, -1, *filter.shape[1:])
    y = sum(
        np.ascontiguousarray(grouped[tap]) @ np.ascontiguousarray(x[met]).reshape(len(x), groups, filter.shape[1], -1)
        for tap, met in _taps(filter.shape[2:], counts, strides[2:], dilations[2:])
    ).reshape(len(x), -1, *counts)
    return y if bias is None else y + _from_axis(bias, y, 1)


def deconvolution(x, filter, bias=None, *, strides, pads, dilations, groups, data_format, offset_x):
    _check_window(x, filter, strides, pads, dilations, data_format)
    assert len(strides) == 2
    height, width = ((x.shape[a] - 1) * strides[a - 2] + dilations[a] * (filter.shape[a] - 1) + 1 for a in (2, 3))
    y = np.zeros((len(x), groups * filter.shape[1], height, width), np.float32)
    grouped = filter.reshape(groups, -1, *filter.shape[1:]).swapaxes(1, 2)
    for tap, met in _taps(filter.shape[2:], x.shape[2:], strides, dilations[2:]):
        part = np.ascontiguousarray(grouped[tap]) @ x.reshape(len(x), groups, grouped.shape[2], -1)
        y[met] += part.reshape(len(x), -1, *x.shape[2:])
    y = y[..., pads[0] : height - pads[1], pads[2] : width - pads[3]]
    return y if bias is None else y + _from_axis(bias, y, 1)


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


def _survivors(boxes, threshold):
    areas, kept = np.prod(boxes[:, 2:] - boxes[:, :2], 1), []
    for index, box in enumerate(boxes):
        shared = np.prod((np.minimum(box[2:], boxes[kept, 2:]) - np.maximum(box[:2], boxes[kept, :2])).clip(0), 1)
        if not (shared / (areas[index] + areas[kept] - shared) > threshold).any():
            kept.append(index)
    return kept


def ssd_detection_output(bbox_delta, score, anchors, *, num_classes, top_k, keep_top_k, **attrs):
    fixed = {"share_location": True, "background_label_id": 0, "eta": 1, "code_type": 2}
    assert fixed.items() <= attrs.items()
    assert (bbox_delta.ndim, score.ndim, len(anchors), anchors.shape[2]) == (2, 2, 1, bbox_delta.shape[1])
    assert 0 < top_k <= 6000
    assert 0 < keep_top_k <= 1024
    assert 0 <= attrs["confidence_threshold"] <= 1
    priors = anchors[0, 0].reshape(-1, 4)
    variances = 1 if attrs["variance_encoded_in_target"] else anchors[0, 1].reshape(-1, 4)
    sizes, centres = priors[:, 2:] - priors[:, :2], (priors[:, 2:] + priors[:, :2]) / 2
    counts = np.zeros((len(score), 8), np.int32)
    y = np.zeros((len(score), (keep_top_k + 127) // 128 * 128, 8), np.float32)
    for image in range(len(score)):
        deltas, rows = bbox_delta[image].reshape(-1, 4) * variances, []
        middles, halves = centres + deltas[:, :2] * sizes, np.exp(deltas[:, 2:]) * sizes / 2
        boxes = np.hstack([middles - halves, middles + halves])
        for label in range(1, num_classes):
            scores = score[image, label::num_classes]
            best = np.argsort(-scores, kind="stable")[:top_k]
            best = best[scores[best] > attrs["confidence_threshold"]]
            kept = best[_survivors(boxes[best], attrs["iou_threshold"])]
            rows += [(image, label, scores[prior], *boxes[prior], 0) for prior in kept]
        rows = sorted(rows, key=lambda row: -row[2])[:keep_top_k]
        counts[image, 0], y[image, : len(rows)] = len(rows), np.reshape(rows, (-1, 8))
    return [counts, y]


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
    "Abs": np.abs,
    "ArgMaxV2": lambda x, dimension, dtype: x.argmax(int(dimension)).astype({3: np.int32}[dtype]),
    "Bias": lambda x, bias, axis, num_axes, bias_from_blob: x + _operand(bias, x, axis, num_axes),
    "BNInference": bn_inference,
    "BNLL": lambda x: np.logaddexp(0, x),
    "Cast": cast,
    "ClipByValue": np.clip,
    "ConcatD": concat,
    "Const": lambda value: value,
    "Conv2D": conv2d,
    "Crop": crop,
    "Deconvolution": deconvolution,
    "Eltwise": eltwise,
    "Elu": lambda x, alpha: np.where(x > 0, x, alpha * np.expm1(x)),
    "Exp": lambda x, base, scale, shift: np.exp((x * scale + shift) * _natural_log(base)),
    "FlattenV2": lambda x, axis, end_axis: x.reshape(*x.shape[:axis], -1, *x.shape[end_axis % x.ndim + 1 :]),
    "FullyConnection": fully_connection,
    "GatherV2": lambda x, indices, axis: x.take(indices, int(axis)),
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
    "SSDDetectionOutput": ssd_detection_output,
    "Tanh": np.tanh,
    "Threshold": lambda x, threshold: np.asarray(x > threshold, np.float32),
    "TileWithAxis": lambda x, axis, tiles: np.concatenate([x] * tiles, axis),
    "Upsample": lambda x, scale, stride_h, stride_w: scale * x.repeat(stride_h, 2).repeat(stride_w, 3),
    # The general ops.
    "Add": _alike(np.add),
    "BatchMatMul": lambda x1, x2, adj_x1, adj_x2: x1 @ x2,
    "BroadcastTo": np.broadcast_to,
    "Ceil": _alike(np.ceil, "f"),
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
    "Rint": _alike(np.rint, "f"),
    "SelectV2": lambda condition, *values: _alike(lambda *both: np.where(condition, *both))(*values),
    "Shape": lambda x, dtype: np.array(x.shape, {3: np.int32}[dtype]),
    "Sign": _alike(np.sign),
    "Sin": _alike(np.sin, "f"),
    "Sqrt": _alike(np.sqrt, "f"),
    "StridedSlice": strided_slice,
    "Sub": _alike(np.subtract),
    "Transpose": np.transpose,
}


def run_air(model, summary, inputs):
    """Caffe's outputs by blob name. The summary gives the order of the inputs and outputs."""
    outputs = evaluate(model, [inputs[name] for name in summary.inputs])
    return as_caffes(zip(summary.outputs, outputs, strict=True))
