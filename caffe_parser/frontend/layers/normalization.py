"""Batch, local and other normalizations, and Softmax."""

import numpy as np

from caffe_parser._generated.caffe_pb2 import MKL2017, MKLDNN, TRAIN, LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import filler_or, written_fields
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import Tops, parses
from caffe_parser.graph import Edge
from caffe_parser.graph.shape import axis_of


def _is_nvcaffe(layer: LayerParameter, op: OpBuilder) -> bool:
    own_fields = (
        "scale_bias",
        "scale_filler",
        "forward_type",
        "backward_type",
        "forward_math",
        "backward_math",
    )
    written = written_fields(op.net) | written_fields(layer) | written_fields(layer.batch_norm_param)
    return any(name.endswith(own_fields) for name in written) or any(blob.raw for blob in op.stored)


@parses(
    "BatchNorm",
    dialects={
        "bvlc": "mean, variance and a factor that divides both",
        "nvcaffe": "NVIDIA's, which may add a gain and an offset, and then ignores the factor",
        "intel": "Intel's, which adds a gain and an offset, and applies the factor",
    },
)
def parse_batch_norm(layer: LayerParameter, op: OpBuilder) -> Edge:
    param, stored = layer.batch_norm_param, op.stored
    affine = param.scale_bias or param.HasField("scale_filler") or param.HasField("bias_filler") or len(stored) == 5
    dialect = op.setting("dialect", "")
    if dialect or _is_nvcaffe(layer, op) or (affine and len(stored) != 5):
        dialect = op.dialect("nvcaffe")
    elif affine:
        is_intel = param.engine in (MKL2017, MKLDNN) or "MKL" in layer.engine + op.net.engine
        agree = param.eps >= np.float32(1e-5) and stored[2].values.numpy().tolist() == [1]
        dialect = op.dialect("intel" if is_intel else "nvcaffe" if agree or stored[4].values.size == 1 else None)

    size = (op.channels(),)
    blobs = [Blob("mean", size), Blob("variance", size), Blob("factor", (1,))]
    if affine and dialect != "bvlc":
        extra = [
            Blob("gain", size, filler_or(param, "scale_filler", 1.0)),
            Blob("offset", size, param.bias_filler),
        ]
        older_order = len(stored) == 5 and stored[4].values.size == 1 < stored[2].values.size
        blobs = extra + blobs if older_order else blobs + extra

    in_training = layer.HasField("phase") and layer.phase == TRAIN
    uses_stored = param.use_global_stats if param.HasField("use_global_stats") else not in_training
    if not uses_stored and dialect != "nvcaffe":
        op.note("use_global_stats is false, so it normalizes by each batch's own statistics, as Caffe does")
        weights = op.weights(*blobs) if stored or affine else []
        y = op.add("BatchStandardize", op.bottom, epsilon=param.eps)
        return op.add("Scale", y, *weights[3:]) if weights[3:] else y
    named = dict(zip((blob.name for blob in blobs), op.weights(*blobs), strict=True))
    if affine and dialect == "nvcaffe":
        named["factor"] = op.const("no_factor", [1])
    inputs = map(named.get, ("mean", "variance", "factor", "gain", "offset"))
    return op.add(
        "BNInference", op.bottom, *inputs, epsilon=max(param.eps, 1e-5) if dialect == "nvcaffe" else param.eps
    )


@parses(
    "BN",
    tops=(1, 3),
    origin="PSPNet, SegNet",
    dialects={"pspnet": "gain, offset, mean and variance", "segnet": "scale and shift, as in ENet too"},
)
def parse_bn(layer: LayerParameter, op: OpBuilder) -> Tops:
    param, size = layer.bn_param, (op.channels(),)
    written = written_fields(param)
    evidence = {
        "pspnet": len(op.stored) == 4 or written & {"slope_filler", "bias_filler", "frozen", "momentum", "eps"},
        "segnet": len(op.stored) == 2 or written & {"bn_mode", "scale_filler", "shift_filler"},
    }
    evident = [name for name, found in evidence.items() if found]
    if op.dialect(evident[0] if len(evident) == 1 else None) == "pspnet":
        gain, offset, mean, variance = op.weights(
            Blob("gain", size, param.slope_filler),
            Blob("offset", size, param.bias_filler),
            Blob("mean", size),
            Blob("variance", size, 1.0),
        )
        return op.add(
            "BNInference", op.bottom, mean, variance, op.const("factor", [1]), gain, offset, epsilon=param.eps
        )
    weights = op.weights(Blob("scale", size, param.scale_filler), Blob("shift", size, param.shift_filler))
    x, statistics = op.as_4d(op.bottom), list[Edge]()
    if param.bn_mode == param.LEARN:
        op.note("bn_mode is LEARN, so it normalizes by each batch's own statistics, as SegNet does")
        x, *statistics = op.add_many("BatchStandardize", x, epsilon=1e-9)
    return [op.add("Scale", x, *weights), *statistics]


@parses("LRN", in_place=False)
def parse_lrn(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.lrn_param
    if param.local_size % 2 == 0:
        raise LayerError("local_size must be odd", field="lrn_param.local_size")
    return op.add(
        "LRN",
        op.bottom,
        depth_radius=param.local_size // 2,
        bias=param.k if param.norm_region == param.ACROSS_CHANNELS else 1.0,  # Caffe ignores k within a channel
        alpha=param.alpha / param.local_size,
        beta=param.beta,
        norm_region=param.NormRegion.Name(param.norm_region),
    )


@parses("MVN")
def parse_mvn(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.mvn_param
    return op.add(
        "MVN",
        op.as_4d(op.bottom),
        normalize_variance=param.normalize_variance,
        across_channels=param.across_channels,
        eps=param.eps,
    )


@parses(
    "Normalize",
    origin="SSD, yjxiong",
    dialects={"ssd": "an L2 norm with a learned scale", "tsn": "yjxiong's plain L2 norm over each item"},
)
def parse_normalize(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.norm_param
    if op.dialect("ssd" if op.stored or layer.HasField("norm_param") else "tsn") == "tsn":
        return op.add("Normalize", op.bottom, op.const("scale", [1]), eps=0.0)
    (scale,) = op.weights(
        Blob("scale", (1 if param.channel_shared else op.channels(),), filler_or(param, "scale_filler", 1.0))
    )
    return op.add(
        "Normalize",
        op.bottom,
        scale,
        across_spatial=param.across_spatial,
        channel_shared=param.channel_shared,
        eps=param.eps,
    )


@parses("Softmax")
def parse_softmax(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.add("SoftmaxV2", op.bottom, axes=[axis_of(op.bottom.shape, layer.softmax_param.axis)])
