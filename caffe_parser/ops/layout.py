"""Ops that move values without computing new ones."""

import math
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Dim, Edge, Node, Shape, Trait, mismatch, show, static
from caffe_parser.graph.attributes import Axes, Axis, Count, Counts, Ints, Offsets, require
from caffe_parser.graph.shape import at_least, fixed, left_over, linear, product, replaced, same, same_shape, with_rank
from caffe_parser.ops.built_in import composes, computes, defines
from caffe_parser.ops.selection import applied, looked_up


def _keeps_shape(node: Node) -> bool:
    """Two unknown sizes could have traded places; one cannot have changed."""
    return node.operands[0].shape == node.output.shape and node.output.shape.count(None) <= 1


def keeps_known_shape(node: Node) -> bool:
    return node.operands[0].shape == node.output.shape and None not in node.output.shape


def reshaped_span(rank: int, axis: int, num_axes: int) -> range:
    """The axes that a Reshape replaces. Unlike any other, its axis -1 lies after the last."""
    start = axis if axis >= 0 else rank + axis + 1
    end = rank if num_axes == -1 else start + num_axes
    if not 0 <= start <= end <= rank:
        raise mismatch(f"axis {axis} and num_axes {num_axes} reach outside a shape of {rank} axes")
    return range(start, end)


@defines("Reshape", kinds="bif", traits=Trait.VIEW, shape_only=["shape"], is_identity=_keeps_shape)
def reshape_shape(x: Shape, shape_: Shape, *, shape: Ints, axis: int = 0, num_axes: int = -1) -> Shape:
    """The chosen axes become `shape`, where 0 copies the size at that place and -1 is inferred.

    GE wants the shape as an input too. `x.reshape(...)` sees to that.
    """
    require(shape.count(-1) <= 1 and min(shape, default=0) >= -1, "no size below -1, and at most one of -1")
    span = reshaped_span(len(x), axis, num_axes)
    copies = [span.start + index for index, dim in enumerate(shape) if dim == 0]
    if copies and copies[-1] >= len(x):
        raise mismatch(f"a 0 in the new shape copies axis {copies[-1]}, which the input lacks")
    # An axis that is copied to its own place cancels out, even where its size is unknown.
    old = [x[index] for index in span if index not in copies]
    new = [dim for dim in shape if dim > 0] + [x[index] for index in copies if index not in span]
    sizes = [x[span.start + index] if dim == 0 else dim for index, dim in enumerate(shape)]
    rest = left_over(old, new)
    if rest == 0 or (-1 not in shape and isinstance(rest, int) and rest != 1):
        raise mismatch(f"{show(x[span.start : span.stop])} cannot be reshaped to {show(sizes)}")
    return (*x[: span.start], *(rest if size == -1 else size for size in sizes), *x[span.stop :])


@computes("Reshape")
def reshape(x: Array, shape_: Array, *, shape: Ints, axis: int, num_axes: int) -> Array:
    start = axis if axis >= 0 else x.ndim + axis + 1
    end = x.ndim if num_axes == -1 else start + num_axes
    sizes = [*x.shape[:start], *(size or x.shape[start + index] for index, size in enumerate(shape)), *x.shape[end:]]
    if not x.size and 0 in sizes and -1 in sizes:  # NumPy cannot infer a size beside an empty axis
        sizes[sizes.index(-1)] = math.prod(filter(None, x.shape)) // -math.prod(filter(None, sizes))
    return x.reshape(sizes)


@defines("FlattenV2", kinds="bif", traits=Trait.VIEW, is_identity=_keeps_shape)
def flatten_shape(x: Shape, *, axis: Axis, end_axis: Axis) -> Shape:
    """The axes from `axis` through `end_axis` become one."""
    require(axis <= end_axis, "an end_axis that is not before axis")
    return (*x[:axis], product(x[axis : end_axis + 1]), *x[end_axis + 1 :])


@computes("FlattenV2")
def flatten(x: Array, *, axis: int, end_axis: int) -> Array:
    return x.reshape(*x.shape[:axis], math.prod(x.shape[axis : end_axis + 1]), *x.shape[end_axis + 1 :])


@defines(
    "Permute",
    kinds="bif",
    traits=Trait.MOVES,
    is_identity=lambda node: node.attrs["order"] == (*range(node.output.rank),),
)
def permute_shape(x: Shape, *, order: Axes) -> Shape:
    """Output axis i is input axis `order[i]`. Every axis is listed."""
    require(len(order) == len(x), "every axis in its order")
    return tuple(x[axis] for axis in order)


@defines("Copy", outputs=["y*"], kinds="bif", traits=Trait.VIEW | Trait.ELEMENTWISE, is_identity=lambda node: True)
def copy_shape(x: Shape, *, N: Count = 1) -> list[Shape]:
    """`x`, `N` times."""
    return [x] * N


@composes("Copy")
def copy(x: Array, *, N: int) -> list[Array]:
    return [x] * N


@defines("ConcatD", kinds="bif", traits=Trait.MOVES | Trait.ELEMENTWISE, is_identity=lambda node: len(node.inputs) == 1)
def concat_shape(*x: Shape, concat_dim: Axis, N: Count) -> Shape:
    """`np.concatenate` of `N` inputs."""
    require(len(x) == N, "N inputs")
    shape = x[0]
    for index, other in enumerate(x[1:], 2):
        wanted = replaced(shape, concat_dim, with_rank(other, len(shape), f"bottom {index}")[concat_dim])
        shape = same_shape(other, wanted, f"bottom {index}")
    sizes = static([part[concat_dim] for part in x])
    return replaced(shape, concat_dim, sum(sizes) if sizes else None) if len(x) > 1 else shape


@defines(
    "SplitVD",
    outputs=["y*"],
    kinds="bif",
    traits=Trait.MOVES | Trait.STATIONARY,
    is_identity=lambda node: len(node.outputs) == 1,
)
def split_shape(x: Shape, *, size_splits: Counts, split_dim: Axis, num_split: Count) -> list[Shape]:
    """`size_splits` holds every size but the last. If it is empty, the parts are equal."""
    require(len(size_splits) in (0, num_split - 1), "a size for every part but the last")
    size = x[split_dim]
    if size_splits:
        sizes = [*size_splits, linear(size, plus=-sum(size_splits))]
    elif isinstance(size, int) and size % num_split:
        raise mismatch(f"a size of {size} does not divide into {num_split} equal parts")
    else:
        sizes = [linear(size, over=num_split)] * num_split
    return [replaced(x, split_dim, part) for part in sizes]


@computes("SplitVD")
def split(x: Array, *, size_splits: Ints, split_dim: int, num_split: int) -> list[Array]:
    return np.split(x, np.cumsum(size_splits) if size_splits else num_split, split_dim)


def _crop_cells(node: Node, axis: int) -> tuple[int, int] | None:
    """To the layers that align, a stock Crop's offsets are those of its first two axes, so only 0 is safe."""
    offsets = node.attrs["offsets"]
    return (1, (0, *offsets)[axis - 2]) if node.attrs["is_aligned"] or not any(offsets) else None


@defines(
    "Crop",
    kinds="bif",
    traits=lambda axis, **_: Trait.MOVES | (Trait.KEEPS_GAIN if axis > 1 else Trait.NONE),
    shape_only=["size"],
    cells=_crop_cells,
    is_identity=lambda node: keeps_known_shape(node) and not any(node.attrs["offsets"]),
)
def crop_shape(x: Shape, size: Shape, *, axis: Axis = 2, offsets: Offsets, is_aligned: bool = False) -> Shape:
    """The axes from `axis` on take the sizes of `size`. `offsets` holds one value for each of them.

    `is_aligned` says that they were worked out to lay the one map over the other.
    """
    require(len(offsets) == len(x) - axis, "an offset for each cropped axis")
    with_rank(size, len(x), "the second bottom")
    for have, want, offset in zip(x[axis:], size[axis:], offsets, strict=True):
        if isinstance(have, int) and isinstance(want, int) and offset + want > have:
            raise mismatch(f"{want} values from offset {offset} do not fit in a size of {have}")
    return (*x[:axis], *size[axis:])


@composes("Crop")
def crop(x: Array, size: Array, *, axis: int, offsets: Ints, is_aligned: bool) -> Array:
    cuts = (slice(offset, want + offset) for offset, want in zip(offsets, size.shape[axis:], strict=True))
    return x[(*[slice(None)] * axis, *cuts)]


@defines("TileWithAxis", kinds="bif", traits=Trait.MOVES, is_identity=lambda node: node.attrs["tiles"] == 1)
def tile_shape(x: Shape, *, axis: Axis = 1, tiles: Count) -> Shape:
    """The whole axis, `tiles` times."""
    return replaced(x, axis, linear(x[axis], tiles))


@computes("TileWithAxis")
def tile(x: Array, *, axis: int, tiles: int) -> Array:
    return np.tile(x, [tiles if index == axis else 1 for index in range(x.ndim)])


@defines("ReverseV2D", kinds="bif", traits=Trait.MOVES)
def reverse_shape(x: Shape, *, axis: Axes) -> Shape:
    """`np.flip(x, axis)`."""
    return x


computes("Permute")(lambda x, order: x.transpose(order))
computes("ConcatD")(lambda *x, concat_dim, N: np.concatenate(x, concat_dim))
computes("ReverseV2D")(np.flip)


def _divided(size: Dim, divisor: int, what: str) -> Dim:
    if isinstance(size, int) and size % divisor:
        raise mismatch(f"{what}, {size}, is not a multiple of {divisor}")
    return linear(size, over=divisor)


@defines("ShuffleChannel", kinds="bif", traits=Trait.MOVES | Trait.STATIONARY)
def shuffle_channel_shape(x: Shape, *, group: Count = 1) -> Shape:
    """The channels, seen as (group, C / group), are transposed."""
    _divided(fixed(with_rank(x, 4)[1], "the number of channels"), group, "the number of channels")
    return x


@composes("ShuffleChannel")
def shuffle_channel(x: Array, *, group: int) -> Array:
    return x.reshape(x.shape[0], group, x.shape[1] // group, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape)


@defines("Reorg", traits=Trait.FOLLOWS)
def reorg_shape(x: Shape, *, stride: Count, reverse: bool = False) -> Shape:
    """Darknet's shuffle, which is not SpaceToDepth. Reversed, it is DepthToSpace in DCR order."""
    channels = fixed(with_rank(x, 4)[1], "the number of channels")
    fewer = _divided(channels, stride**2, "the number of channels")
    if reverse:
        return (x[0], fewer, *(linear(size, stride) for size in x[2:]))
    return (x[0], channels * stride**2, *(_divided(size, stride, "the map's size") for size in x[2:]))


@composes("Reorg")
def reorg(x: Array, *, stride: int, reverse: bool) -> Array:
    batch, channels, height, width = x.shape
    fewer = channels // stride**2
    if reverse:
        blocks = x.reshape(batch, stride, stride, fewer, height, width).transpose(0, 3, 4, 1, 5, 2)
        return blocks.reshape(batch, fewer, height * stride, width * stride)
    blocks = x.reshape(batch, fewer, height, stride, width, stride).transpose(0, 3, 5, 1, 2, 4)
    return blocks.reshape(batch, channels * stride**2, height // stride, width // stride)


@defines("Filter", traits=Trait.FOLLOWS, indices=["selector"], samples={"selector": lambda *_: [1, 0, 1]})
def filter_items_shape(x: Shape, selector: Shape) -> Shape:
    """The items whose `selector` is not 0."""
    same(at_least(selector, 1, "the selector")[0], at_least(x, 1)[0], "the selector's batch")
    same(product(selector[1:]), 1, "the size of a selector's item")
    return (None, *x[1:])


@composes("Filter")
def filter_items(x: Array, selector: Array) -> Any:
    return looked_up(x, applied("NonZero", selector.reshape(-1).astype(bool)))


def before_copies(x: Edge) -> Edge:
    """The edge that `x` is a copy of, through any number of Splits."""
    while x.producer.type == "Copy":
        x = x.producer.operands[0]
    return x
