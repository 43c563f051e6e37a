"""Ops that move values without computing new ones."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise

from caffe_parser.graph import Ints
from caffe_parser.graph.shape import END, static
from caffe_parser.ops.layout import reshaped_span
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Size, maps


def _view(g: OnnxBuilder, x: OnnxValue, sources: Sequence[int | None]) -> OnnxValue:
    """Reshape to the op's output shape. `sources` has, for each output axis, the input axis that it copies."""
    sizes: list[Size] = []
    may_infer = all(
        isinstance(dim, int) or source is not None for dim, source in zip(g.output_shapes[0], sources, strict=True)
    )
    for axis, (dim, source) in enumerate(zip(g.output_shapes[0], sources, strict=True)):
        if isinstance(dim, int) or source == axis:
            sizes.append(dim if isinstance(dim, int) else 0)
        elif source is None or may_infer:
            sizes.append(-1)
            may_infer = False
        else:
            sizes.append(g.size(x, source))
    return g.reshape(x, sizes)


@maps("Reshape")
def reshape(g: OnnxBuilder, x: OnnxValue, _: OnnxValue, *, shape: Ints, axis: int, num_axes: int) -> OnnxValue:
    span = reshaped_span(x.rank, axis, num_axes)
    copied = [None if dim else span.start + index for index, dim in enumerate(shape)]
    return _view(g, x, [*range(span.start), *copied, *range(span.stop, x.rank)])


@maps("FlattenV2")
def flatten(g: OnnxBuilder, x: OnnxValue, *, axis: int, end_axis: int) -> OnnxValue:
    if (axis, end_axis) == (1, x.rank - 1):
        return g.node("Flatten", x)
    return _view(g, x, [*range(axis), None, *range(end_axis + 1, x.rank)])


@maps("Permute")
def permute(g: OnnxBuilder, x: OnnxValue, *, order: Ints) -> OnnxValue:
    return g.transpose(x, *order) if order else x


@maps("Copy")
def copy(g: OnnxBuilder, x: OnnxValue, *, N: int) -> list[OnnxValue]:
    """Without the passes, every blob keeps a tensor of its own."""
    return [x if x.constant else g.node("Identity", x) for _ in range(N)]


@maps("ConcatD")
def concat(g: OnnxBuilder, *x: OnnxValue, concat_dim: int, N: int) -> OnnxValue:
    return g.node("Concat", *x, axis=concat_dim)


@maps("SplitVD")
def split(g: OnnxBuilder, x: OnnxValue, *, size_splits: Ints, split_dim: int, num_split: int) -> list[OnnxValue]:
    if sizes := static([shape[split_dim] for shape in g.output_shapes]):
        return g.split(x, split_dim, sizes)
    part = g.size(x, split_dim) // num_split
    cuts: list[Size] = [*accumulate(size_splits)] or [part * index for index in range(1, num_split)]
    return [g.slice(x, split_dim, start, end) for start, end in pairwise([0, *cuts, END])]


@maps("TileWithAxis")
def tile(g: OnnxBuilder, x: OnnxValue, *, axis: int, tiles: int) -> OnnxValue:
    return g.node("Tile", x, g.ints([tiles if index == axis else 1 for index in range(x.rank)]))


@maps("ReverseV2D")
def reverse(g: OnnxBuilder, x: OnnxValue, *, axis: Ints) -> OnnxValue:
    return reduce(lambda y, index: g.flip(y, index, g.size(x, index)), axis, x)


@maps("Reorg")
def reorg(g: OnnxBuilder, x: OnnxValue, *, stride: int, reverse: bool) -> OnnxValue:
    """Darknet reads the input as though it had fewer, larger planes, and takes those apart by SpaceToDepth."""
    if reverse:
        return g.node("DepthToSpace", x, blocksize=stride)
    _, channels, height, width = g.sizes(x)
    planes = g.reshape(x, [0, channels // stride**2, height * stride, width * stride])
    return g.reshape(
        g.node("SpaceToDepth", planes, blocksize=stride), [0, channels * stride**2, height // stride, width // stride]
    )
