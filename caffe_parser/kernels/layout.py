"""Ops that move values without computing new ones."""

import math

import numpy as np

from caffe_parser.graph import Array, Ints
from caffe_parser.kernels.indices import as_indices
from caffe_parser.kernels.registry import computes


@computes("Reshape")
def reshape(x: Array, shape_: Array, *, shape: Ints, axis: int, num_axes: int) -> Array:
    start = axis if axis >= 0 else x.ndim + axis + 1
    end = x.ndim if num_axes == -1 else start + num_axes
    sizes = [*x.shape[:start], *(size or x.shape[start + index] for index, size in enumerate(shape)), *x.shape[end:]]
    if not x.size and 0 in sizes and -1 in sizes:  # NumPy cannot infer a size beside an empty axis
        sizes[sizes.index(-1)] = math.prod(filter(None, x.shape)) // -math.prod(filter(None, sizes))
    return x.reshape(sizes)


@computes("ReshapeLike")
def reshape_like(x: Array, like: Array) -> Array:
    return x.reshape(like.shape)


@computes("FlattenV2")
def flatten(x: Array, *, axis: int, end_axis: int) -> Array:
    return x.reshape(*x.shape[:axis], math.prod(x.shape[axis : end_axis + 1]), *x.shape[end_axis + 1 :])


@computes("Permute")
def permute(x: Array, *, order: Ints) -> Array:
    return x.transpose(order)


@computes("Copy")
def copy(x: Array, *, N: int) -> list[Array]:
    return [x] * N


@computes("ConcatD")
def concat(*x: Array, concat_dim: int, N: int) -> Array:
    return np.concatenate(x, concat_dim)


@computes("SplitVD")
def split(x: Array, *, size_splits: Ints, split_dim: int, num_split: int) -> list[Array]:
    return np.split(x, np.cumsum(size_splits) if size_splits else num_split, split_dim)


@computes("Crop")
def crop(x: Array, size: Array, *, axis: int, offsets: Ints) -> Array:
    starts = (0,) * axis + offsets
    return x[tuple(map(slice, starts, np.add(starts, x.shape[:axis] + size.shape[axis:])))]


@computes("TileWithAxis")
def tile(x: Array, *, axis: int, tiles: int) -> Array:
    return np.tile(x, [tiles if index == axis else 1 for index in range(x.ndim)])


@computes("ReverseV2D")
def reverse(x: Array, *, axis: Ints) -> Array:
    return np.flip(x, axis)


@computes("ShuffleChannel")
def shuffle_channel(x: Array, *, group: int) -> Array:
    return x.reshape(len(x), group, x.shape[1] // group, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape)


@computes("Reorg")
def reorg(x: Array, *, stride: int, reverse: bool) -> Array:
    batch, channels, height, width = x.shape
    fewer = channels // stride**2
    if reverse:
        blocks = x.reshape(batch, stride, stride, fewer, height, width).transpose(0, 3, 4, 1, 5, 2)
        return blocks.reshape(batch, fewer, height * stride, width * stride)
    blocks = x.reshape(batch, fewer, height, stride, width, stride).transpose(0, 3, 5, 1, 2, 4)
    return blocks.reshape(batch, channels * stride**2, height // stride, width // stride)


@computes("BatchReindex")
def batch_reindex(x: Array, indices: Array) -> Array:
    return x[as_indices(indices, len(x), "an item's index")]


@computes("Filter")
def filter_items(x: Array, selector: Array) -> Array:
    return x.compress(selector.reshape(-1) != 0, axis=0)
