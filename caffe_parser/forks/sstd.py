"""The single-shot text detector, an SSD with MNC's masks as its attention."""

from caffe_parser.forks.mnc import MASK_FIELDS, resized_mask
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive
from caffe_parser.ops.resampling import scaled

fork = Fork("sstd", "SSTD", "BestSonny/SSTD", "SSTD", shares={"MaskPooling": "mnc"})


@fork.parses(
    "MaskResize",
    in_place=False,
    fields={"mask_resize_param": {**MASK_FIELDS, "factor_height": 0.0, "factor_width": 0.0}},
    is_rival=False,
)
def mask_resize(layer: Message, op: OpBuilder) -> Tops:
    param = layer.mask_resize_param
    axes = zip(op.sizes(4)[2:], (param.factor_height, param.factor_width), MASK_FIELDS, strict=True)
    return resized_mask(
        op, [scaled(old, factor) if factor > 0 else positive(param, name) for old, factor, name in axes]
    )
