"""Where one map's cells lie in another's, told by the windows that lead to each from a common source."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Node, Value
from caffe_parser.graph.shape import fixed

# The ops that leave each cell where it is.
_STATIONARY = {
    *("Abs", "BNLL", "Dropout", "Elu", "Exp", "LeakyRelu", "Log", "Power", "PRelu", "Sigmoid", "Tanh", "Threshold"),
    *("Bias", "BNInference", "BatchStandardize", "LRN", "MVN", "Scale", "SoftmaxV2"),
    *("ConcatD", "Copy", "Eltwise", "SplitVD"),
}


def _unaligned(reason: str) -> LayerError:
    help = "use a Crop layer, with the offset in its crop_param"
    return LayerError(f"the bottoms cannot be aligned: {reason}", field="bottom", help=help)


def _lineage(x: Value) -> Iterator[Value]:
    """The value, and what it comes from through each op's first input."""
    yield x
    while x.producer.operands:
        yield (x := x.producer.operands[0])


def _step(node: Node, axis: int, crop_type: str) -> tuple[Fraction, Fraction]:
    """Cell i of the output is centred on `scale * i + shift` of the input, along spatial axis 0 or 1."""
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
    raise _unaligned(f"it is not known where the layer `{node.place.layer}` moves each cell")


def _placed(path: Sequence[Node], axis: int, crop_type: str) -> tuple[Fraction, Fraction]:
    """The steps of a whole path, which is listed from its end, as one."""
    scale, shift = Fraction(1), Fraction(0)
    for node in path:
        times, plus = _step(node, axis, crop_type)
        scale, shift = times * scale, times * shift + plus
    return scale, shift


def aligning_offsets(x: Value, like: Value, crop_type: str) -> list[int]:
    """The row and column of `x` on which the first cell of `like` lies. Layers of `crop_type` align likewise."""
    ancestors = set(_lineage(x))
    source = next((value for value in _lineage(like) if value in ancestors), None)
    if source is None:
        raise _unaligned("they have no common source")
    paths = [[v.producer for v in takewhile(lambda v: v is not source, _lineage(end))] for end in (x, like)]
    offsets = []
    for axis in (0, 1):
        (scale, shift), (wanted_scale, wanted_shift) = (_placed(path, axis, crop_type) for path in paths)
        offset = (wanted_shift - shift) / scale
        if scale != wanted_scale:
            raise _unaligned("their cells differ in size")
        if offset < 0 or offset.denominator != 1 or offset >= 2**31:
            raise _unaligned("the second does not begin on a cell of the first")
        offsets.append(int(offset))
    return offsets
