"""Pose-REN, which refines a hand's pose from a region around each joint."""

import numpy as np

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import PARAM_STR, numbers, param_str
from caffe_parser.ops.of_forks.resampling import steps

fork = Fork("pose-ren", "Pose-REN", "xinghaochen/Pose-REN", "Pose-REN")

_KEYS = ("joint_idx", "spatial_mul", "roi_w", "roi_h", "img_w", "img_h")


@fork.parses("Python:python_layers.py_generate_roi_layer.PyGenerateROILayer", in_place=False)
def joint_region(layer: Message, op: OpBuilder) -> Tops:
    """A region of a fixed size around one joint, moved into the picture. Each joint is (x, y, z), from -1 to 1."""
    written = param_str(layer)
    joint, stride, *sizes = (numbers(written, key, least=0)[0] for key in _KEYS)
    size, picture = np.array(sizes[:2], np.float32) * np.float32(stride), np.array(sizes[2:], np.float32)
    if joint % 1 or joint >= int(op.sizes(2)[1]) // 3 or (size % 2).any():  # Python 2 and 3 halve an odd size apart
        raise LayerError("the layer needs one of the bottom's joints, and a region of an even size", field=PARAM_STR)
    centre = (op.bottom[:, 3 * int(joint) : 3 * int(joint) + 2] + 1) * picture / 2
    first = np.minimum(np.maximum(centre - size / 2, 0), picture - 1 - size)
    images = np.zeros_like(first[:, :1]) + steps(op.bottom.shape[0])[:, None]
    return np.concatenate([images, first, first + size], 1)
