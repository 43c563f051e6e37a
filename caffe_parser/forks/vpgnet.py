"""VPGNet's fork, for finding lanes. Xilinx's has the same layer."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive
from caffe_parser.ops.of_forks.resampling import PIXEL_SHUFFLE

fork = Fork("vpgnet", "VPGNet", "SeokjuLee/VPGNet", "VPGNet")


@fork.parses("Tiling", in_place=False, fields={"tiling_param": {"tile_dim": 0}})
def tiling(layer: Message, op: OpBuilder) -> Tops:
    return op.add(PIXEL_SHUFFLE, op.bottom, block=positive(layer.tiling_param, "tile_dim"))
