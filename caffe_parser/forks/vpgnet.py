"""VPGNet's fork, for finding lanes. Xilinx's has the same layer."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive

fork = Fork("vpgnet", "VPGNet", "SeokjuLee/VPGNet", "VPGNet")


@fork.parses("Tiling", in_place=False, fields={"tiling_param": {"tile_dim": 0}})
def tiling(layer: Message, op: OpBuilder) -> Tops:
    return op.add("PixelShuffle", op.bottom, block=positive(layer.tiling_param, "tile_dim"))
