"""happynear's Caffe for Windows, which NormFace runs on. Cysu's and fwang91's forks have its BN."""

import numpy as np

from caffe_parser.forks.pspnet import BN_FIELDS, bn_weights
from caffe_parser.frontend import IGNORED, Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.graph.shape import product

fork = Fork("happynear", "happynear", "happynear/caffe-windows")


@fork.parses(
    "BN",
    fields=BN_FIELDS,
    blobs=[4],
    dialects={"happynear": "gain, offset, mean and 1 / standard deviation, as in the Residual Attention Network"},
)
def bn(layer: Message, op: OpBuilder) -> Tops:
    gain, offset, mean, inverse = bn_weights(layer.bn_param, op, "inverse_deviation")
    factor = gain * inverse
    return op.add("Scale", op.bottom, factor, offset - factor * mean)


@fork.parses(
    "Normalize",
    tops=(1, 2),
    fields={"normalize_param": {"normalize_type": "L2", "fix_gradient": IGNORED, "bp_norm": IGNORED}},
    blobs=[0],
    is_rival=lambda layer, op: product(op.bottom.shape[2:]) != 1,
    proves=True,
    dialects={"happynear": "an L2 or L1 norm over the channels of each pixel"},
    hint="see the caffe.proto of the fork that the model names: happynear's has a `normalize_type`",
)
def normalize(layer: Message, op: OpBuilder) -> Tops:
    """The second top is the divisor. The L2 epsilon is that of the fork's GPU code; its CPU code has 1e-6."""
    x, kind = op.as_4d(op.bottom), layer.normalize_param.normalize_type
    if kind not in ("L1", "L2"):
        raise LayerError(f"there is no norm `{kind}`", field="normalize_param.normalize_type", help='give "L2" or "L1"')
    norm = abs(x).sum(1, keepdims=True) + 1e-6 if kind == "L1" else np.sqrt((x * x).sum(1, keepdims=True) + 1e-12)
    return x / norm, norm
