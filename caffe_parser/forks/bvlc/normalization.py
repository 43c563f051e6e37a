"""Batch, local and other normalizations, and Softmax."""

import numpy as np

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import Blob, LayerError, Message, OpBuilder, Tops, named
from caffe_parser.graph.shape import axis_of


def statistics(op: OpBuilder) -> list[Blob]:
    """BatchNorm's three blobs."""
    size = (op.channels(),)
    return [Blob("mean", size), Blob("variance", size, is_scale=True), Blob("factor", (1,), is_scale=True)]


@fork.parses("BatchNorm", blobs=(0, 3), dialects={"bvlc": "mean, variance and a factor that divides both"})
def batch_norm(layer: Message, op: OpBuilder, *affine: Blob) -> Tops:
    """A fork may add a gain and an offset."""
    param, blobs = layer.batch_norm_param, [*statistics(op), *affine]
    in_training = layer.HasField("phase") and layer.phase == "TRAIN"
    if param.use_global_stats if param.HasField("use_global_stats") else not in_training:
        offset = [np.zeros(blobs[0].shape)] * (len(affine) == 1)  # GE's op takes both or neither
        return op.add("BNInference", op.bottom, *op.weights(*blobs), *offset, epsilon=param.eps)
    op.note("use_global_stats is false, so it normalizes by each batch's own statistics, as Caffe does")
    weights = op.weights(*blobs) if op.stored or affine else []
    y = op.add("BatchStandardize", op.bottom, epsilon=param.eps)
    return op.add("Scale", y, *weights[3:]) if affine else y


@fork.parses("LRN", in_place=False)
def lrn(layer: Message, op: OpBuilder) -> Tops:
    param = layer.lrn_param
    if param.local_size % 2 == 0:
        raise LayerError("local_size must be odd", field="lrn_param.local_size")
    return op.add(
        "LRN",
        op.bottom,
        depth_radius=param.local_size // 2,
        bias=param.k if param.norm_region == "ACROSS_CHANNELS" else 1.0,  # Caffe ignores k within a channel
        alpha=param.alpha / param.local_size,
        beta=param.beta,
        norm_region=param.norm_region.name,
    )


@fork.parses("MVN")
def mvn(layer: Message, op: OpBuilder) -> Tops:
    return op.add("MVN", op.as_4d(op.bottom), **named(layer.mvn_param, "normalize_variance", "across_channels", "eps"))


@fork.parses("Softmax")
def softmax(layer: Message, op: OpBuilder) -> Tops:
    return op.add("SoftmaxV2", op.bottom, axes=[axis_of(op.bottom.shape, layer.softmax_param.axis)])
