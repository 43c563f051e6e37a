"""The norms that forks for metric learning put after an embedding."""

import numpy as np

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("triplet", "caffe-triplet", "Gomdoree/caffe-triplet", "FaceNet's triplet nets")


@fork.parses(
    "Normalization",
    dialects={"l2-item": "an L2 norm over each whole item", "l2-pixel": "an L2 norm over the channels of each pixel"},
)
def normalization(layer: Message, op: OpBuilder) -> Tops:
    """A dozen forks have this type. Some take another norm, or change the shape, so the user has to say."""
    x = op.bottom
    return x / np.sqrt((x * x).sum(1 if op.dialect(None) == "l2-pixel" else tuple(range(1, x.ndim)), keepdims=True))


@fork.parses("Python:triplet.l2norm_layer.L2NormLayer", origin="hizhangp/triplet")
def l2_norm(layer: Message, op: OpBuilder) -> Tops:
    """scikit-learn's `normalize`, which leaves a row of zeros alone."""
    op.sizes(2)
    norms = np.linalg.norm(op.bottom, axis=1, keepdims=True)
    return op.bottom / (norms + (norms == 0))
