"""Deformable convolutions."""

import itertools

import numpy as np

from caffe_parser.forks.bvlc.convolution import Window, convolution_weights
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive, unsupported
from caffe_parser.frontend.prototxt.schema import LAYER
from caffe_parser.graph.shape import mismatch, same_shape
from caffe_parser.ops.of_forks.resampling import real, sampled_inside, steps

fork = Fork("deformable", "Deformable ConvNets", "unsky/Deformable-ConvNets-caffe", "Deformable Faster R-CNN and R-FCN")

_PATH = "deformable_convolution_param"


@fork.parses(
    "DeformableConvolution",
    bottoms=2,
    in_place=False,
    base=LAYER.extended({_PATH: LAYER["convolution_param"]}),
    fields={_PATH: {"deformable_group": 4}},
)
def deformable_convolution(layer: Message, op: OpBuilder) -> Tops:
    """As in the fork's GPU code. Each place in the kernel is sampled and mixed alone, which keeps tensors small."""
    param, (x, offsets) = layer.deformable_convolution_param, op.bottoms
    batch, _, height, width = op.sizes(4)
    window, parts, groups = Window.of(param, x), positive(param, "deformable_group"), positive(param, "group")
    if window.axis != 1 or not window.keeps_size:
        message = "the fork reads the offsets rightly only in a convolution that keeps the map's size"
        raise unsupported(message, _PATH, "use stride 1, and pad by half the dilated kernel")
    if (channels := op.channels()) % parts:
        raise mismatch(f"deformable_group {parts} does not divide the {channels} channels")
    filter, *bias = convolution_weights(param, op, channels, positive(param, "num_output"), groups, window.kernel)
    count = 2 * window.kernel[0] * window.kernel[1]
    same_shape(offsets.edge.shape, (x.edge.shape[0], parts * count, *x.edge.shape[2:]), "the offsets' bottom")

    maps, offsets = x.reshape(-1, channels // parts, height, width), offsets.reshape(-1, count, height, width)
    point, y = Window(1, (1, 1), (1, 1), (0, 0), (1, 1)), 0
    for tap, (i, j) in enumerate(itertools.product(*map(range, window.kernel))):
        rows = offsets[:, 2 * tap : 2 * tap + 1] + (steps(height)[:, None] + (i * window.dilation[0] - window.pad[0]))
        columns = offsets[:, 2 * tap + 1 : 2 * tap + 2] + (steps(width) + (j * window.dilation[1] - window.pad[1]))
        inside = ~(np.minimum(rows, columns) < 0) & (rows < real(height)) & (columns < real(width))
        samples = sampled_inside(maps, rows, columns, inside).reshape(batch, channels, height, width)
        y = y + point.convolved(op, samples, [filter[:, :, i : i + 1, j : j + 1], *bias[: not tap]], groups)
    return y
