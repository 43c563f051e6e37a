"""Ops that move values without computing new ones."""

import math
from collections import Counter
from collections.abc import Sequence

from caffe_parser.graph import Dim, Ints, Shape, defines
from caffe_parser.graph.shape import (
    at_least,
    fixed,
    linear,
    mismatch,
    product,
    replaced,
    same,
    same_shape,
    show,
    static,
    with_rank,
)


def reshaped_span(rank: int, axis: int, num_axes: int) -> range:
    """The axes that a Reshape replaces. Unlike any other, its axis -1 lies after the last."""
    start = axis if axis >= 0 else rank + axis + 1
    end = rank if num_axes == -1 else start + num_axes
    if not 0 <= start <= end <= rank:
        raise mismatch(f"axis {axis} and num_axes {num_axes} reach outside a shape of {rank} axes")
    return range(start, end)


@defines("Reshape")
def reshape(x: Shape, shape_: Shape, *, shape: Ints, axis: int = 0, num_axes: int = -1) -> Shape:
    """The chosen axes become `shape`, where 0 copies the size at that place and -1 is inferred."""
    span = reshaped_span(len(x), axis, num_axes)
    copies = [span.start + index for index, dim in enumerate(shape) if dim == 0]
    if copies and copies[-1] >= len(x):
        raise mismatch(f"a 0 in the new shape copies axis {copies[-1]}, which the input lacks")
    # An axis that is copied to its own place cancels out, even where its size is unknown.
    old = [x[index] for index in span if index not in copies]
    new = [dim for dim in shape if dim > 0] + [x[index] for index in copies if index not in span]
    sizes = [x[span.start + index] if dim == 0 else dim for index, dim in enumerate(shape)]
    rest = _quotient(old, new)
    if rest == 0 or (-1 not in shape and isinstance(rest, int) and rest != 1):
        raise mismatch(f"{show(x[span.start : span.stop])} cannot be reshaped to {show(sizes)}")
    return (*x[: span.start], *(rest if size == -1 else size for size in sizes), *x[span.stop :])


def _quotient(old: Sequence[Dim], new: Sequence[Dim]) -> Dim:
    """The size left over when `old` is divided by `new`: 0 if it cannot be, None if only a run can tell."""
    above, below = (math.prod(dim for dim in dims if isinstance(dim, int)) for dims in (old, new))
    names = Counter(dim for dim in old if not isinstance(dim, int))
    names.subtract(dim for dim in new if not isinstance(dim, int))
    if None in old or None in new or any(count < 0 for count in names.values()):
        return None
    if above % below:
        return None if +names else 0
    return product([above // below, *names.elements()])


@defines("ReshapeLike", shape_only=("like",))
def reshape_like(x: Shape, like: Shape) -> Shape:
    return like


@defines("FlattenV2")
def flatten(x: Shape, *, axis: int, end_axis: int) -> Shape:
    return (*x[:axis], product(x[axis : end_axis + 1]), *x[end_axis + 1 :])


@defines("Permute")
def permute(x: Shape, *, order: Ints) -> Shape:
    """Output axis i is input axis `order[i]`. Every axis is listed."""
    return tuple(x[axis] for axis in order)


@defines("Copy", outputs=("y*",))
def copy(x: Shape, *, N: int = 1) -> list[Shape]:
    return [x] * N


@defines("ConcatD")
def concat(*x: Shape, concat_dim: int, N: int) -> Shape:
    shape = x[0]
    for index, other in enumerate(x[1:], 2):
        wanted = replaced(shape, concat_dim, with_rank(other, len(shape), f"bottom {index}")[concat_dim])
        shape = same_shape(other, wanted, f"bottom {index}")
    sizes = static([part[concat_dim] for part in x])
    return replaced(shape, concat_dim, sum(sizes) if sizes else None) if len(x) > 1 else shape


@defines("SplitVD", outputs=("y*",))
def split(x: Shape, *, size_splits: Ints, split_dim: int, num_split: int) -> list[Shape]:
    """`size_splits` holds every size but the last. If it is empty, the parts are equal."""
    size = x[split_dim]
    if size_splits:
        sizes = [*size_splits, linear(size, plus=-sum(size_splits))]
    elif isinstance(size, int) and size % num_split:
        raise mismatch(f"a size of {size} does not divide into {num_split} equal parts")
    else:
        sizes = [linear(size, over=num_split)] * num_split
    return [replaced(x, split_dim, part) for part in sizes]


@defines("Crop", shape_only=("size",))
def crop(x: Shape, size: Shape, *, axis: int = 2, offsets: Ints) -> Shape:
    """The axes from `axis` on take the sizes of `size`. `offsets` holds one value for each of them."""
    with_rank(size, len(x), "the second bottom")
    for have, want, offset in zip(x[axis:], size[axis:], offsets, strict=True):
        if isinstance(have, int) and isinstance(want, int) and offset + want > have:
            raise mismatch(f"{want} values from offset {offset} do not fit in a size of {have}")
    return (*x[:axis], *size[axis:])


@defines("TileWithAxis")
def tile(x: Shape, *, axis: int = 1, tiles: int) -> Shape:
    return replaced(x, axis, linear(x[axis], tiles))


@defines("ReverseV2D")
def reverse(x: Shape, *, axis: Ints) -> Shape:
    return x


def _divided(size: Dim, divisor: int, what: str) -> Dim:
    if isinstance(size, int) and size % divisor:
        raise mismatch(f"{what}, {size}, is not a multiple of {divisor}")
    return linear(size, over=divisor)


@defines("ShuffleChannel")
def shuffle_channel(x: Shape, *, group: int = 1) -> Shape:
    """The channels, seen as (group, C / group), are transposed."""
    _divided(fixed(with_rank(x, 4)[1], "the number of channels"), group, "the number of channels")
    return x


@defines("Reorg")
def reorg(x: Shape, *, stride: int, reverse: bool = False) -> Shape:
    """Darknet's shuffle, which is not SpaceToDepth. Reversed, it is DepthToSpace in DCR order."""
    channels = fixed(with_rank(x, 4)[1], "the number of channels")
    fewer = _divided(channels, stride**2, "the number of channels")
    if reverse:
        return (x[0], fewer, *(linear(size, stride) for size in x[2:]))
    return (x[0], channels * stride**2, *(_divided(size, stride, "the map's size") for size in x[2:]))


@defines("BatchReindex")
def batch_reindex(x: Shape, indices: Shape) -> Shape:
    return (*with_rank(indices, 1, "the second bottom"), *at_least(x, 1)[1:])


@defines("Filter")
def filter_items(x: Shape, selector: Shape) -> Shape:
    """The items whose `selector` is not 0."""
    same(at_least(selector, 1, "the selector")[0], at_least(x, 1)[0], "the selector's batch")
    same(product(selector[1:]), 1, "the size of a selector's item")
    return (None, *x[1:])
