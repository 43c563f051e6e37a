"""happynear's Caffe for Windows, which NormFace runs on. Cysu's and fwang91's forks have its BN."""

from typing import Any

import numpy as np

from caffe_parser.forks.bvlc.dense import inner_product as stock_inner_product
from caffe_parser.forks.pspnet import BN_FIELDS, bn_weights
from caffe_parser.frontend import (
    FILLER,
    IGNORED,
    Blob,
    Fork,
    LayerError,
    Message,
    OpBuilder,
    Tops,
    named,
    one_of,
    unsupported,
)
from caffe_parser.graph.shape import at_least, fixed, product, same_shape
from caffe_parser.ops.of_forks.resampling import steps
from caffe_parser.ops.of_forks.rows import kept

fork = Fork(
    "happynear", "happynear", "happynear/caffe-windows", "NormFace, AM-Softmax, MTCNN, the Residual Attention Network"
)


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
    fields={
        "normalize_param": {"normalize_type": "L2", "fix_gradient": IGNORED, "bp_norm": IGNORED},
        "softmax_param": {"normalize_type": ""},  # which the layer does not read
    },
    blobs=[0],
    is_rival=lambda layer, op: product(op.bottom.shape[2:]) != 1,
    proves=True,
    dialects={"happynear": "an L2 or L1 norm over the channels of each pixel"},
    hint="see the caffe.proto of the fork that the model names: happynear's has a `normalize_type`",
)
def normalize(layer: Message, op: OpBuilder) -> Tops:
    """The second top is the divisor. The L2 epsilon is that of the fork's GPU code; its CPU code has 1e-6."""
    x, kind = op.as_4d(op.bottom), one_of(layer.normalize_param, "normalize_type", "L2", "L1")
    if layer.softmax_param.normalize_type not in ("", kind):
        help = "name the norm in normalize_param"
        raise LayerError("the layer does not read this norm", field="softmax_param.normalize_type", help=help)
    norm = abs(x).sum(1, keepdims=True) + 1e-6 if kind == "L1" else np.sqrt((x * x).sum(1, keepdims=True) + 1e-12)
    return x / norm, norm


@fork.parses("Flip", in_place=False, fields={"flip_param": {"flip_width": True, "flip_height": False}})
def flip(layer: Message, op: OpBuilder) -> Tops:
    x, param = op.as_4d(op.bottom), layer.flip_param
    axes = (2,) * param.flip_height + (3,) * param.flip_width
    return np.flip(x, axes).reshape(op.bottom.shape) if axes else op.bottom


@fork.parses("InnerProduct", bottoms=(1, 2), in_place=False, fields={"inner_product_param": {"normalize": False}})
def inner_product(layer: Message, op: OpBuilder) -> Tops:
    """A second bottom takes the place of the weight. Only a learned weight is normalized."""
    param = layer.inner_product_param
    if len(op.bottoms) == 1:
        return stock_inner_product(layer, op, _unit_rows if param.normalize else None)
    if param.bias_term:
        raise unsupported("with two bottoms, the fork has no blob for a bias", "bottom", "add `bias_term: false`")
    outputs = fixed(at_least(op.bottoms[1].edge.shape, 2)[0], "the number of outputs")
    weight = op.bottoms[1].reshape((-1, outputs) if param.transpose else (outputs, -1))
    return op.add("FullyConnection", op.bottom, weight, num_output=outputs, **named(param, "transpose", "axis"))


def _unit_rows(weight: Any, outputs: int) -> Any:
    """With `transpose` the fork takes the same runs of values, though they are then no output's weights."""
    rows = weight.reshape(outputs, -1)
    return (rows / np.sqrt((rows * rows).sum(1, keepdims=True) + 1e-12)).reshape(weight.shape)


fork.parses("Parameter", bottoms=0, fields={"parameter_param": {"blob_filler": FILLER}}, is_rival=False)(
    lambda layer, op: op.weights(
        Blob("value", tuple(layer.parameter_param.shape.dim), layer.parameter_param.blob_filler)
    )
)

_BOX_FIELDS = {
    "stride": 2,
    "receptive_field": 12,
    "positive_thresh": 0.5,
    "bbreg_exp": True,
    **dict.fromkeys(("nms", "output_vector"), IGNORED),  # the layer goes by its bottoms and tops instead
}


@fork.parses("PredictBox", bottoms=(1, 3), tops=(1, 2), in_place=False, fields={"predict_box_param": _BOX_FIELDS})
def predict_box(layer: Message, op: OpBuilder) -> Tops:
    """MTCNN's first stage: (x, y, w, h, score) in each cell that passes, and zeros in the others.

    A third bottom holds each cell's best neighbour, or else its place and field in a picture that was stitched.
    """
    param, (batch, _, height, width) = layer.predict_box_param, op.sizes(4)
    for index, counts in zip(range(len(op.bottoms)), ([2], [4], [2, 3]), strict=False):
        shape = op.sizes(4, index)
        same_shape(shape, (batch, shape[1] if shape[1] in counts else counts[0], height, width), f"bottom {index + 1}")
    score, third = op.bottom[:, 1:], op.bottoms[2:]
    passes, stitching = score > param.positive_thresh, list[Any]((0, 0, np.zeros_like(score) + param.receptive_field))
    if third and third[0].shape[1] == 2:
        passes = passes & (score > third[0][:, 1:] - 1e-5)
    elif third:
        stitching = np.split(third[0], 3, 1)
        passes = passes & (stitching[2] != 0)
    left, top, field = stitching
    box = [
        (steps(width) * param.stride - left) / 12 * field,
        (steps(height)[:, None] * param.stride - top) / 12 * field,
    ]
    box += [field, field]
    if len(op.bottoms) > 1:
        d = np.split(op.bottoms[1], 4, 1)
        moves, growths = (
            (d[:2], map(np.exp, d[2:])) if param.bbreg_exp else (d[1::-1], (d[3] - d[1] + 1, d[2] - d[0] + 1))
        )
        box = [*(at + move * field for at, move in zip(box, moves, strict=False)), *(field * each for each in growths)]
    boxes = np.where(passes, np.concatenate([*box, score], 1), 0)
    if len(layer.top) == 1 or not op.is_needed(1):
        return boxes, None
    if int(batch) > 1:
        return boxes, np.zeros((batch, 1, 5))
    # The list goes column by column. With no box, it has the zeros of the first cell.
    passes = passes.transpose(0, 1, 3, 2).ravel()
    return boxes, kept(boxes[0].T.reshape(-1, 5), passes, otherwise=0)[None]
