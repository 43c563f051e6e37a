"""The `im_info` of a proposal layer that is written in primitives."""

from caffe_parser.graph import Array, Shape
from caffe_parser.ops.of_forks import FORK_OPS, composes, defines
from caffe_parser.ops.regions import seeded_image_info


@defines("PictureInfo", shape_only=["cls_prob"], samples={"im_info": seeded_image_info})
def picture_info_shape(im_info: Shape, cls_prob: Shape, *, feat_stride: float) -> Shape:
    """`im_info`, unchanged. It tells `verify` to feed the size of the picture, since noise would leave no box."""
    return im_info


@composes("PictureInfo")
def picture_info(im_info: Array, cls_prob: Array, *, feat_stride: float) -> Array:
    return im_info


PICTURE_INFO = FORK_OPS["PictureInfo"]
