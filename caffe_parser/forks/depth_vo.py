"""Depth-VO-Feat, for visual odometry."""

import numpy as np

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops
from caffe_parser.graph.shape import same_shape

fork = Fork("depth-vo-feat", "Depth-VO-Feat", "Huangying-Zhan/Depth-VO-Feat", "Depth-VO-Feat")

# A vector times this is the matrix of its cross product, flattened.
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)


@fork.parses("Python:pygeometry.SE3_Generator_KITTI", in_place=False)
def rigid_motion(layer: Message, op: OpBuilder) -> Tops:
    """A rotation vector and a translation as a 4 by 4 matrix, by Rodrigues' formula. The translation is rotated too."""
    same_shape(op.sizes(4)[1:], (6, 1, 1), "an item")
    turn, move = np.split(op.bottom.reshape(-1, 1, 6), 2, 2)
    cross = (turn @ _CROSS).reshape(-1, 3, 3)
    angle = np.maximum(np.linalg.norm(turn, axis=2, keepdims=True), 1e-6)
    rotation = np.eye(3) + np.sin(angle) / angle * cross + 2 * (np.sin(angle / 2) / angle) ** 2 * (cross @ cross)
    upper = np.concatenate([rotation, rotation @ move.transpose(0, 2, 1)], 2)
    return (np.pad(upper, [(0, 0), (0, 1), (0, 0)]) + np.diag([0, 0, 0, 1]))[:, None]
