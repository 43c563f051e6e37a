"""Layers that move values without computing new ones."""

from itertools import pairwise

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import MANY, LayerError, Message, OpBuilder, Tops, cannot_run_in_place, positive
from caffe_parser.frontend.fields import path_of
from caffe_parser.graph import Value
from caffe_parser.graph.shape import axis_of, with_rank
from caffe_parser.ops.layout import reshaped_span


@fork.parses("Reshape", in_place=False, shares_memory=lambda layer: True)
def reshape(layer: Message, op: OpBuilder) -> Tops:
    """Replace `num_axes` axes, from `axis` on, with `shape`: 0 copies a size, -1 infers one."""
    param = layer.reshape_param
    if not param.HasField("shape"):
        help = "add reshape_param { shape { dim: ... } }"
        raise LayerError("no shape is given", field="reshape_param", code="invalid-reshape", help=help)
    # An empty shape is valid: it drops the chosen axes, provided they all have size 1.
    dims = list(param.shape.dim)
    if (inferred := dims.count(-1)) > 1 or min(dims, default=0) < -1:
        fault = f"{inferred} dimensions of -1, but only one can be inferred" if inferred > 1 else "a dimension below -1"
        help = "give the other sizes, or use 0 to copy a size from the input"
        raise LayerError(f"shape has {fault}", field="reshape_param.shape", code="invalid-reshape", help=help)
    if not inferred:
        span = reshaped_span(op.bottom.rank, param.axis, param.num_axes)
        copied = {span.start + index for index, dim in enumerate(dims) if dim == 0}
        op.needs_static(
            tuple(op.bottom.shape[axis] for axis in span if axis not in copied), "the sizes that it replaces"
        )
    return op.reshape(op.bottom, dims, param.axis, param.num_axes)


@fork.parses("Flatten", in_place=False, shares_memory=lambda layer: True)
def flatten(layer: Message, op: OpBuilder) -> Tops:
    first, last = (axis_of(op.bottom.shape, axis) for axis in (layer.flatten_param.axis, layer.flatten_param.end_axis))
    if last < first:
        raise LayerError("end_axis lies before axis", field="flatten_param")
    return op.add("FlattenV2", op.bottom, axis=first, end_axis=last)


@fork.parses("Split", tops=(1, MANY), in_place=False, shares_memory=lambda layer: True)
def split(layer: Message, op: OpBuilder) -> Tops:
    return op.add_many("Copy", op.bottom, N=len(layer.top))


def _has_one_of_each(layer: Message) -> bool:
    return len(layer.bottom) == len(layer.top) == 1


def _axis_or_legacy(param: Message, legacy: str, x: Value) -> int:
    if param.HasField("axis") and param.HasField(legacy):
        raise LayerError(f"`axis` and `{legacy}` are both given", field=path_of(param, legacy), help="keep one")
    return axis_of(x.shape, getattr(param, legacy) if param.HasField(legacy) else param.axis)


@fork.parses("Concat", bottoms=(1, MANY), shares_memory=_has_one_of_each)
def concat(layer: Message, op: OpBuilder) -> Tops:
    if layer.top[0] == layer.bottom[0] and len(layer.bottom) > 1:
        raise cannot_run_in_place()
    axis = _axis_or_legacy(layer.concat_param, "concat_dim", op.bottom)
    return op.add("ConcatD", *op.bottoms, concat_dim=axis, N=len(op.bottoms))


@fork.parses("Slice", tops=(1, MANY), in_place=False, shares_memory=_has_one_of_each)
def slice_axis(layer: Message, op: OpBuilder) -> Tops:
    param, count = layer.slice_param, len(layer.top)
    sizes = [end - start for start, end in pairwise([0, *param.slice_point])]
    if sizes and (len(sizes) != count - 1 or min(sizes) < 1):
        raise LayerError(f"{count} tops need {count - 1} rising slice points", field="slice_param.slice_point")
    axis = _axis_or_legacy(param, "slice_dim", op.bottom)
    return op.add_many("SplitVD", op.bottom, size_splits=sizes, split_dim=axis, num_split=count)


@fork.parses(
    "Crop",
    bottoms=2,
    in_place=False,
    is_contested=True,
    dialects={"bvlc": "from the corner where no offset is given, as in stock Caffe"},
)
def crop(layer: Message, op: OpBuilder) -> Tops:
    axis = axis_of(op.bottom.shape, layer.crop_param.axis)
    count, offsets = op.bottom.rank - axis, list(layer.crop_param.offset) or [0]
    if len(offsets) not in (1, count):
        raise LayerError(f"there are {len(offsets)} offsets for {count} cropped axes", field="crop_param.offset")
    return op.add("Crop", *op.bottoms, axis=axis, offsets=offsets * count if len(offsets) == 1 else offsets)


@fork.parses("Tile", in_place=False)
def tile(layer: Message, op: OpBuilder) -> Tops:
    tiles = positive(layer.tile_param, "tiles")
    return op.add("TileWithAxis", op.bottom, axis=axis_of(op.bottom.shape, layer.tile_param.axis), tiles=tiles)


@fork.parses("BatchReindex", bottoms=2, in_place=False)
def batch_reindex(layer: Message, op: OpBuilder) -> Tops:
    with_rank(op.bottoms[1].shape, 1, "the second bottom")
    return op.add("GatherV2", *op.bottoms)


@fork.parses("Filter", bottoms=(2, MANY), tops=(1, MANY), in_place=False)
def filter_items(layer: Message, op: OpBuilder) -> Tops:
    """The last bottom selects items of all the others."""
    if len(layer.top) != len(layer.bottom) - 1:
        raise LayerError("the layer needs one top for each bottom but the selector", field="top")
    return [op.add("Filter", x, op.bottoms[-1]) for x in op.bottoms[:-1]]
