"""PSPNet's fork, which has DeepLab v2's layers too."""

from typing import Any

from caffe_parser.frontend import FILLER, Blob, Fork, LayerError, Message, OpBuilder, Tops, positive

fork = Fork("pspnet", "PSPNet", "hszhao/PSPNet", "PSPNet, DeepLab v2, ICNet")

BN_FIELDS = {"bn_param": {"slope_filler": FILLER, "bias_filler": FILLER, "eps": 1e-5, "momentum": 0.9, "frozen": False}}
_SIZES = {"height": 0, "width": 0, "zoom_factor": 1, "shrink_factor": 1, "pad_beg": 0, "pad_end": 0}
INTERP_FIELDS = {"interp_param": {**_SIZES, "use_blob_size": False}}


def bn_weights(param: Message, op: OpBuilder, last: str) -> list[Any]:
    size = (op.channels(),)
    gain, offset = Blob("gain", size, param.slope_filler, is_scale=True), Blob("offset", size, param.bias_filler)
    return op.weights(gain, offset, Blob("mean", size), Blob(last, size, 1.0))


@fork.parses(
    "BN",
    fields=BN_FIELDS,
    blobs=[4],
    dialects={"pspnet": "gain, offset, mean and variance, as in PSPNet, P3D and TSN since April 2016"},
    hint="see bn_layer.cpp in the fork that the model names: if it takes a root of the fourth blob, that is a variance",
)
def bn(layer: Message, op: OpBuilder) -> Tops:
    gain, offset, mean, variance = bn_weights(layer.bn_param, op, "variance")
    return op.add("BNInference", op.bottom, mean, variance, [1.0], gain, offset, epsilon=layer.bn_param.eps)


@fork.parses(
    "Interp",
    bottoms=(1, 2),
    in_place=False,
    origin="DeepLab, PSPNet",
    fields=INTERP_FIELDS,
    dialects={"deeplab": "`zoom_factor` multiplies the gaps between the pixels"},
)
def interp(layer: Message, op: OpBuilder) -> Tops:
    """The size depends on which fields are present. Later forks take it from a second bottom."""
    param = layer.interp_param
    if param.pad_beg > 0 or param.pad_end > 0:
        raise LayerError("pad_beg and pad_end can only crop, so they must not be positive", field="interp_param")
    crop = (-param.pad_beg, -param.pad_end)
    written = set(param)
    factors = {name: positive(param, f"{name}_factor") for name in ("shrink", "zoom") if f"{name}_factor" in written}
    has_size = {"height", "width"} <= written
    if param.use_blob_size and len(op.bottoms) == 1:
        raise LayerError("`use_blob_size` needs a second bottom", field="bottom", help="add the blob that has the size")
    if len(op.bottoms) == 2:
        if (factors or has_size) and not param.use_blob_size:
            message = "forks differ on whether a second bottom or interp_param sets the size"
            help = "keep the one that your fork reads"
            raise LayerError(message, field="interp_param", code="ambiguous-dialect", help=help)
        return op.add("Interp", *op.bottoms, crop=crop)
    if has_size and len(factors) != 1:
        return op.add("Interp", op.bottom, size=(param.height, param.width), crop=crop)
    if not factors:
        help = "give zoom_factor, shrink_factor, or height and width"
        raise LayerError("no size is given", field="interp_param", help=help)
    return op.add("Interp", op.bottom, crop=crop, **factors)
