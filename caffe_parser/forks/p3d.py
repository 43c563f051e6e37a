"""Pseudo-3D residual networks."""

from caffe_parser.forks.bvlc.pooling import pool_mode
from caffe_parser.forks.caffe_3d import POOL_FIELDS, SIDE_FIELDS, Slide, caffes_slides, pooled, slides_of
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("p3d", "P3D", "ZhaofanQiu/pseudo-3d-residual-networks", "P3D ResNet", shares={"BN": "pspnet"})


@fork.parses(
    "Pooling3D",
    in_place=False,
    fields={"pooling3d_param": {**POOL_FIELDS, **SIDE_FIELDS, "kernel_l": 0, "stride_l": 1, "pad_l": 0}},
    fits=lambda layer, stored: layer.pooling3d_param.HasField("kernel_l"),
    proves=True,
    dialects={"p3d": "stock Caffe's rules on three axes, with `kernel_l` for time"},
)
def pooling(layer: Message, op: OpBuilder) -> Tops:
    param = layer.pooling3d_param
    slides = [Slide(param.kernel_l, param.stride_l, param.pad_l, param.pad_l), *slides_of(param)]
    return pooled(op, op.bottom, pool_mode(param), caffes_slides(slides))
