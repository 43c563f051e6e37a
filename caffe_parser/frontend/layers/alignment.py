"""Where one map's cells lie in another's, told by the windows that lead to each from a common source."""

from fractions import Fraction
from typing import NamedTuple
from weakref import WeakKeyDictionary

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Edge, Node
from caffe_parser.graph.shape import fixed

# The ops that leave each cell where it is.
_STATIONARY = {
    *("Abs", "BNLL", "Dropout", "Elu", "Exp", "LeakyRelu", "Log", "Power", "PRelu", "Sigmoid", "Tanh", "Threshold"),
    *("Bias", "BNInference", "BatchStandardize", "LRN", "MVN", "Scale", "SoftmaxV2"),
    *("ConcatD", "Copy", "Eltwise", "SplitVD"),
}


class _Frame(NamedTuple):
    """Cell i of a value is centred on `scale * i + shift` of its source, along each spatial axis."""

    source: object  # stands for the nearest ancestor that comes from nothing, or from an op of unknown effect
    barrier: str  # that op's layer
    axes: tuple[tuple[Fraction, Fraction], ...] = ((Fraction(1), Fraction(0)),) * 2


# Remembered by value and type of Crop, so that a net with many of them is still walked once.
_FRAMES: WeakKeyDictionary[Edge, dict[str, _Frame]] = WeakKeyDictionary()


def _unaligned(reason: str) -> LayerError:
    help = "use a Crop layer, with the offset in its crop_param"
    return LayerError(f"the bottoms cannot be aligned: {reason}", field="bottom", help=help)


def _step(node: Node, axis: int, crop_type: str) -> tuple[Fraction, Fraction] | None:
    """The scale and shift from the op's output to its first input, along spatial axis 0 or 1, if known."""
    attrs = node.attrs
    if node.type in _STATIONARY:
        return Fraction(1), Fraction(0)
    # To AutoCrop, a stock Crop's offsets are those of its first two axes, so only 0 is safe.
    if node.type == "Crop" and (node.place.layer_type == crop_type or not any(attrs["offsets"])):
        return Fraction(1), Fraction((0, *attrs["offsets"])[axis - 2])
    if node.type in ("Pooling", "MaxPoolWithMask") and not attrs.get("global_pooling"):
        return Fraction(attrs["stride"][axis]), Fraction(attrs["window"][axis] - 1, 2) - attrs["pad"][2 * axis]
    if node.type in ("Conv2D", "Deconvolution"):
        kernel = fixed(node.operands[1].shape[axis - 2], "the kernel's size")
        stride = Fraction(attrs["strides"][axis - 2])
        shift = Fraction(attrs["dilations"][axis - 2] * (kernel - 1), 2) - attrs["pads"][2 * axis]
        return (stride, shift) if node.type == "Conv2D" else (1 / stride, -shift / stride)
    return None


def _frame(x: Edge, crop_type: str) -> _Frame:
    pending = [x]
    while crop_type not in _FRAMES.get(pending[-1], ()) and pending[-1].producer.operands:
        pending.append(pending[-1].producer.operands[0])
    for value in reversed(pending):
        node, frames = value.producer, _FRAMES.setdefault(value, {})
        if crop_type in frames:
            continue
        steps = [step for axis in (0, 1) if (step := _step(node, axis, crop_type))] if node.operands else []
        if steps:
            before = _FRAMES[node.operands[0]][crop_type]
            pairs = zip(before.axes, steps, strict=True)
            axes = tuple((scale * times, scale * plus + shift) for (scale, shift), (times, plus) in pairs)
            frames[crop_type] = before._replace(axes=axes)
        else:
            frames[crop_type] = _Frame(object(), node.place.layer if node.operands else "")
    return _FRAMES[x][crop_type]


def aligning_offsets(x: Edge, like: Edge, crop_type: str) -> list[int]:
    """The row and column of `x` on which the first cell of `like` lies. Layers of `crop_type` align likewise."""
    have, want = _frame(x, crop_type), _frame(like, crop_type)
    if have.source is not want.source:
        layer = have.barrier or want.barrier
        raise _unaligned(
            f"it is not known where the layer `{layer}` moves each cell" if layer else "they have no common source"
        )
    offsets = []
    for (scale, shift), (wanted_scale, wanted_shift) in zip(have.axes, want.axes, strict=True):
        offset = (wanted_shift - shift) / scale
        if scale != wanted_scale:
            raise _unaligned("their cells differ in size")
        if offset < 0 or offset.denominator != 1 or offset >= 2**31:
            raise _unaligned("the second does not begin on a cell of the first")
        offsets.append(int(offset))
    return offsets
