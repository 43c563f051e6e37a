"""Resampling."""

from collections.abc import Sequence

from caffe_parser.graph import Ints
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Size, maps


def _resize(g: OnnxBuilder, x: OnnxValue, scales: OnnxValue | None, sizes: OnnxValue | None, **how: str) -> OnnxValue:
    unused = g.const([]) if g.opset < 13 else None  # before 13, `roi` and `scales` cannot be left out
    return g.node("Resize", x, unused, scales or unused, sizes, **how)


@maps("Interp", since=11)
def interp(
    g: OnnxBuilder, x: OnnxValue, like: OnnxValue | None, *, size: Ints, shrink: int, zoom: int, crop: Ints
) -> OnnxValue:
    batch, channels, *sizes = g.sizes(x)
    kept = [full - sum(crop) for full in sizes]
    if any(crop):
        x = g.slices(x, [2, 3], [crop[0]] * 2, [full - crop[1] for full in sizes])
    target = g.sizes(like)[2:] if like else size or [(extent - 1) // shrink * zoom + 1 for extent in kept]
    how = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
    return _resize(g, x, None, g.vector([batch, channels, *target]), **how)


@maps("Upsample")
def upsample(g: OnnxBuilder, x: OnnxValue, *, scale: float, stride_h: int, stride_w: int) -> OnnxValue:
    """ONNX gave nearest-neighbour enlarging a new form in each of opsets 9, 10 and 11."""
    scales = [1.0, 1.0, float(stride_h), float(stride_w)]
    if g.opset < 9:
        y = g.node("Upsample", x, scales=scales, mode="nearest")
    elif g.opset < 11:
        y = g.node("Upsample" if g.opset == 9 else "Resize", x, g.const(scales), mode="nearest")
    else:
        how = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        y = _resize(g, x, g.const(scales), None, **how)
    return y * scale


@maps("ResizeOnGrid", since=11)
def resize_on_grid(g: OnnxBuilder, x: OnnxValue, *, size: Sequence[Size], grid: str) -> OnnxValue:
    return _resize(g, x, None, g.vector([*g.sizes(x)[:2], *size]), mode="linear", coordinate_transformation_mode=grid)


@maps("DepthToSpaceCRD", since=11)
def pixel_shuffle(g: OnnxBuilder, x: OnnxValue, *, block: int) -> OnnxValue:
    return g.node("DepthToSpace", x, blocksize=block, mode="CRD")
