"""The Python layer of Interactive Deep Colorization's net for global hints."""

import numpy as np

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import UNREAD_TEXT
from caffe_parser.graph.shape import same_shape

fork = Fork("colorization", "ideepcolor", "junyanz/interactive-deep-colorization", "Interactive Deep Colorization")


@fork.parses("Python:caffe_traininglayers.SpatialRepLayer", bottoms=2, in_place=False, fields=UNREAD_TEXT)
def spatial_repeat(layer: Message, op: OpBuilder) -> Tops:
    same_shape(op.sizes(4)[2:], (1, 1), "the first bottom's map")
    return np.broadcast_to(op.bottom, (*op.sizes(4)[:2], *op.sizes(4, 1)[2:]))
