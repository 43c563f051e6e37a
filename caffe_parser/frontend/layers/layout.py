"""Layers that move values without computing new ones."""

from itertools import pairwise
from typing import Any

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.alignment import aligning_offsets
from caffe_parser.frontend.layers.fields import positive, refuse_unread
from caffe_parser.frontend.registry import MANY, Tops, parses
from caffe_parser.frontend.steps import cannot_run_in_place
from caffe_parser.graph import Edge
from caffe_parser.graph.shape import axis_of, with_rank
from caffe_parser.ops.layout import reshaped_span


@parses("Reshape", in_place=False)
def parse_reshape(layer: LayerParameter, op: OpBuilder) -> Edge:
    """Replace `num_axes` axes, from `axis` on, with `shape`: 0 copies a size, -1 infers one."""
    param = layer.reshape_param
    if not param.HasField("shape"):
        help = "add reshape_param { shape { dim: ... } }"
        raise LayerError("no shape is given", field="reshape_param", code="invalid-reshape", help=help)
    # An empty shape is valid: it drops the chosen axes, provided they all have size 1.
    dims = list(param.shape.dim)
    if (inferred := dims.count(-1)) > 1 or min(dims, default=0) < -1:
        raise LayerError(
            f"shape has {inferred} dimensions of -1, but only one can be inferred"
            if inferred > 1
            else "shape has a dimension below -1",
            field="reshape_param.shape",
            code="invalid-reshape",
            help="give the other sizes, or use 0 to copy a size from the input",
        )
    if not inferred:
        span = reshaped_span(op.bottom.rank, param.axis, param.num_axes)
        copied = {span.start + index for index, dim in enumerate(dims) if dim == 0}
        op.needs_static(
            tuple(op.bottom.shape[axis] for axis in span if axis not in copied), "the sizes that it replaces"
        )
    return op.reshape(op.bottom, dims, param.axis, param.num_axes)


@parses("Flatten", in_place=False)
def parse_flatten(layer: LayerParameter, op: OpBuilder) -> Edge:
    first, last = (axis_of(op.bottom.shape, axis) for axis in (layer.flatten_param.axis, layer.flatten_param.end_axis))
    if last < first:
        raise LayerError("end_axis lies before axis", field="flatten_param")
    return op.add("FlattenV2", op.bottom, axis=first, end_axis=last)


@parses("Split", tops=(1, MANY), in_place=False)
def parse_split(layer: LayerParameter, op: OpBuilder) -> Tops:
    return op.add_many("Copy", op.bottom, N=len(layer.top))


def _axis_or_legacy(param: Any, path: str, legacy: str, x: Edge) -> int:
    if param.HasField("axis") and param.HasField(legacy):
        raise LayerError(f"`axis` and `{legacy}` are both given", field=f"{path}.{legacy}", help="keep one")
    return axis_of(x.shape, getattr(param, legacy) if param.HasField(legacy) else param.axis)


@parses("Concat", bottoms=(1, MANY))
def parse_concat(layer: LayerParameter, op: OpBuilder) -> Edge:
    if layer.top[0] == layer.bottom[0] and len(layer.bottom) > 1:
        raise cannot_run_in_place()
    axis = _axis_or_legacy(layer.concat_param, "concat_param", "concat_dim", op.bottom)
    return op.add("ConcatD", *op.bottoms, concat_dim=axis, N=len(op.bottoms))


@parses("Slice", tops=(1, MANY), in_place=False)
def parse_slice(layer: LayerParameter, op: OpBuilder) -> Tops:
    param, count = layer.slice_param, len(layer.top)
    sizes = [end - start for start, end in pairwise([0, *param.slice_point])]
    if sizes and (len(sizes) != count - 1 or min(sizes) < 1):
        raise LayerError(f"{count} tops need {count - 1} rising slice points", field="slice_param.slice_point")
    axis = _axis_or_legacy(param, "slice_param", "slice_dim", op.bottom)
    return op.add_many("SplitVD", op.bottom, size_splits=sizes, split_dim=axis, num_split=count)


@parses("AutoCrop", bottoms=2, in_place=False, origin="RCF")
def parse_auto_crop(layer: LayerParameter, op: OpBuilder) -> Edge:
    """RCF's layer, and FCN's first Crop: the part of the first bottom that lies over the second."""
    refuse_unread(layer.crop_param, "crop_param", ("axis", "offset"), "stock Caffe's Crop")
    x, like = op.bottoms
    with_rank(x.shape, 4)
    return op.add("Crop", x, like, axis=2, offsets=aligning_offsets(x, like, layer.type))


def _aligning_would_differ(layer: LayerParameter, op: OpBuilder) -> bool:
    x, like = op.bottoms
    try:
        return not layer.HasField("crop_param") and x.rank == 4 and any(aligning_offsets(x, like, layer.type))
    except LayerError:
        return False


@parses(
    "Crop",
    bottoms=2,
    in_place=False,
    dialects={
        "bvlc": "from the corner where no offset is given; if trained on FCN's fork, as HED was, "
        "use --set Crop.dialect=fcn",
        "fcn": "at the offset that aligns the two bottoms, as in FCN's fork",
    },
)
def parse_crop(layer: LayerParameter, op: OpBuilder) -> Edge:
    """Forks older than Caffe's own Crop work the offset out. Nothing in their files says so."""
    if (op.setting("dialect", "") or _aligning_would_differ(layer, op)) and op.dialect("bvlc") == "fcn":
        return parse_auto_crop(layer, op)
    axis = axis_of(op.bottom.shape, layer.crop_param.axis)
    count, offsets = op.bottom.rank - axis, list(layer.crop_param.offset) or [0]
    if len(offsets) not in (1, count):
        raise LayerError(f"there are {len(offsets)} offsets for {count} cropped axes", field="crop_param.offset")
    return op.add("Crop", *op.bottoms, axis=axis, offsets=offsets * count if len(offsets) == 1 else offsets)


@parses("Tile", in_place=False)
def parse_tile(layer: LayerParameter, op: OpBuilder) -> Edge:
    tiles = positive(layer.tile_param, "tile_param.tiles")
    return op.add("TileWithAxis", op.bottom, axis=axis_of(op.bottom.shape, layer.tile_param.axis), tiles=tiles)


@parses("BatchReindex", bottoms=2, in_place=False)
def parse_batch_reindex(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("BatchReindex", *op.bottoms)


@parses("Filter", bottoms=(2, MANY), tops=(1, MANY), in_place=False)
def parse_filter(layer: LayerParameter, op: OpBuilder) -> Tops:
    """The last bottom selects items of all the others."""
    if len(layer.top) != len(layer.bottom) - 1:
        raise LayerError("the layer needs one top for each bottom but the selector", field="top")
    return [op.add("Filter", x, op.bottoms[-1]) for x in op.bottoms[:-1]]


def _permuted(op: OpBuilder, order: list[int], field: str) -> Edge:
    if sorted(order) != list(range(op.bottom.rank)):
        raise LayerError(f"the order does not name each of the {op.bottom.rank} axes once", field=field)
    return op.add("Permute", op.bottom, order=order)


@parses("Permute", in_place=False, origin="SSD")
def parse_permute(layer: LayerParameter, op: OpBuilder) -> Edge:
    """Axes that are not listed follow in their own order."""
    listed = list(layer.permute_param.order)
    return _permuted(op, listed + [axis for axis in range(op.bottom.rank) if axis not in listed], "permute_param.order")


@parses("Transpose", in_place=False, origin="caffe_ocr")
def parse_transpose(layer: LayerParameter, op: OpBuilder) -> Edge:
    return _permuted(op, list(layer.transpose_param.dim), "transpose_param.dim")


@parses("Reverse", in_place=False, origin="caffe_ocr")
def parse_reverse(layer: LayerParameter, op: OpBuilder) -> Edge:
    axes = {axis_of(op.bottom.shape, axis) for axis in layer.reverse_param.axis or [0]}
    return op.add("ReverseV2D", op.bottom, axis=sorted(axes))


@parses("ShuffleChannel", in_place=False, origin="ShuffleNet")
def parse_shuffle_channel(layer: LayerParameter, op: OpBuilder) -> Edge:
    group = positive(layer.shuffle_channel_param, "shuffle_channel_param.group")
    return op.add("ShuffleChannel", op.as_4d(op.bottom), group=group)


@parses("Reorg", in_place=False, origin="caffe-yolov2")
def parse_reorg(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.reorg_param
    return op.add("Reorg", op.bottom, stride=positive(param, "reorg_param.stride"), reverse=param.reverse)
