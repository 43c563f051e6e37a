"""The single-shot text detector, an SSD with MNC's masks as its attention."""

import math

from caffe_parser.forks.mnc import MASK_FIELDS, resized_mask
from caffe_parser.forks.ssd import PRIOR_FIELDS, box_sizes, prior_boxes, ratios_of
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive
from caffe_parser.ops.of_forks.resampling import scaled

fork = Fork("sstd", "SSTD", "BestSonny/SSTD", "SSTD", shares={"MaskPooling": "mnc"})


@fork.parses(
    "MaskResize",
    in_place=False,
    fields={"mask_resize_param": {**MASK_FIELDS, "factor_height": 0.0, "factor_width": 0.0}},
    is_rival=False,
    proves=True,
)
def mask_resize(layer: Message, op: OpBuilder) -> Tops:
    param = layer.mask_resize_param
    axes = zip(op.sizes(4)[2:], (param.factor_height, param.factor_width), MASK_FIELDS, strict=True)
    return resized_mask(
        op, [scaled(old, factor) if factor > 0 else positive(param, name) for old, factor, name in axes]
    )


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": PRIOR_FIELDS},
    is_rival=lambda layer, op: op.layers_of("MaskPooling"),
    dialects={"sstd": "SSTD's priors, which keep one side at `min_size`"},
    hint="the net has a MaskPooling, as SSTD's has",
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    """A ratio stretches the width alone. `flip` then adds each of those boxes turned, even if it is listed already."""
    param, sizes = layer.prior_box_param, []
    box_sizes(param)  # it checks the fields
    ratios = ratios_of(param, flip=False)
    for index, least in enumerate(param.min_size):
        squares = [least, *(math.sqrt(least * int(most)) for most in param.max_size[index : index + 1])]
        wide = [(least * ratio, least) for ratio in ratios]
        sizes += [*((side, side) for side in squares), *wide, *[size[::-1] for size in wide] * param.flip]
    return prior_boxes(param, op, sizes)
