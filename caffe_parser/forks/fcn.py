"""FCN's first fork, which HED and CRF-RNN run on. Its Crop works out the offset that lays one map over the other."""

from fractions import Fraction
from typing import Any, NamedTuple

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, unsupported
from caffe_parser.graph import Edge, Node, Trait
from caffe_parser.graph.shape import with_rank

fork = Fork("fcn", "FCN", "longjon/caffe", "FCN, HED, RCF")


class _Frame(NamedTuple):
    """Cell i of a map is centred on `scale * i + shift` of its source, along each spatial axis."""

    source: Edge  # the nearest ancestor that comes from nothing, or from an op of unknown effect
    axes: tuple[tuple[Fraction, Fraction], ...] = ((Fraction(1), Fraction(0)),) * 2


class _CannotTell(LayerError):
    """The bottoms may well align, but a layer between them does not say where it moves each cell."""


def _parent(node: Node) -> Edge | None:
    return next((edge for edge in node.data if not edge.constant), None)


def _step(node: Node, axis: int) -> Any:
    """The scale and shift from the op's output to its input, along spatial axis 0 or 1, if known."""
    return (1, 0) if node.has(Trait.STATIONARY) else node.op.cells and node.op.cells(node, axis)


def _frame(x: Edge, op: OpBuilder) -> _Frame:
    frames: dict[Edge, _Frame] = op.memory.setdefault(_frame, {})  # so that a net with many Crops is walked once
    pending = [x]
    while pending[-1] not in frames and (parent := _parent(pending[-1].producer)):
        pending.append(parent)
    for edge in reversed(pending):
        parent = _parent(edge.producer)
        steps: list[Any] = [_step(edge.producer, axis) for axis in (0, 1)] if parent and edge.rank == 4 else [None]
        if edge not in frames and parent and all(steps):
            pairs = zip(frames[parent].axes, (map(Fraction, step) for step in steps), strict=True)
            axes = tuple((scale * times, scale * plus + shift) for (scale, shift), (times, plus) in pairs)
            frames[edge] = _Frame(frames[parent].source, axes)
        frames.setdefault(edge, _Frame(edge))
    return frames[x]


def _aligning_offsets(op: OpBuilder) -> list[int]:
    """The row and column of the first bottom on which the first cell of the second lies."""

    def refusal(reason: str, kind: type[LayerError] = LayerError) -> LayerError:
        help = "use a Crop layer, with the offset in its crop_param"
        return kind(f"the bottoms cannot be aligned: {reason}", field="bottom", help=help)

    with_rank(op.bottom.shape, 4)
    have, want = (_frame(x.edge, op) for x in op.bottoms)
    if have.source is not want.source:
        for node in (have.source.producer, want.source.producer):
            if node.inputs:
                raise refusal(f"it is not known where the layer `{node.place.layer}` moves each cell", _CannotTell)
        raise refusal("they have no common source")
    offsets = []
    for (scale, shift), (wanted_scale, wanted_shift) in zip(have.axes, want.axes, strict=True):
        offset = (wanted_shift - shift) / scale
        if scale != wanted_scale:
            raise refusal("their cells differ in size")
        if offset < 0 or offset.denominator != 1 or offset >= 2**31:
            raise refusal("the second does not begin on a cell of the first")
        offsets.append(int(offset))
    return offsets


def _aligning_may_differ(layer: Message, op: OpBuilder) -> bool:
    """Where this fork would refuse the layer, the net cannot have run on it."""
    try:
        return any(_aligning_offsets(op))
    except _CannotTell:
        sizes, wanted = (x.edge.shape[2:] for x in op.bottoms)
        return sizes != wanted or None in sizes
    except LayerError:
        return False


@fork.parses("AutoCrop", bottoms=2, in_place=False, origin="RCF")
@fork.parses(
    "Crop",
    bottoms=2,
    in_place=False,
    fits=lambda layer, stored: not layer.HasField("crop_param"),
    is_rival=_aligning_may_differ,
    dialects={"fcn": "at the offset that aligns the two bottoms, as in FCN's first fork"},
    hint="a model aligns if it came with its own Caffe, as HED did, whose caffe.proto has no CropParameter",
)
def crop(layer: Message, op: OpBuilder) -> Tops:
    if list(layer.crop_param):
        help = "remove crop_param, or use stock Caffe's Crop"
        raise unsupported("this layer works out its own axis and offset", "crop_param", help)
    return op.add("Crop", *op.bottoms, axis=2, offsets=_aligning_offsets(op), is_aligned=True)
