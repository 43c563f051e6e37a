"""The resamplings that ONNX has an op for."""

from collections.abc import Sequence

from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Size, maps


@maps("Resize", since=13)
def resize(g: OnnxBuilder, x: OnnxValue, *, size: Sequence[Size], grid: str) -> OnnxValue:
    sizes = g.vector([*g.sizes(x)[:2], *size])
    return g.node("Resize", x, None, None, sizes, mode="linear", coordinate_transformation_mode=grid)


@maps("PixelShuffle", since=11)
def pixel_shuffle(g: OnnxBuilder, x: OnnxValue, *, block: int) -> OnnxValue:
    return g.node("DepthToSpace", x, blocksize=block, mode="CRD")
