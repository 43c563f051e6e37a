"""An SSD for traffic lights, which gives each one's state."""

import itertools
import math

from caffe_parser.forks.ssd import PRIOR_FIELDS, Prior, check_count, detections, output_fields, placed_priors, ratios_of
from caffe_parser.forks.textboxes_plusplus import longer_rows
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, positive

fork = Fork("tl-ssd", "tl_ssd", "julimueller/tl_ssd", "TL-SSD")


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": {**PRIOR_FIELDS, "offset_w": [float], "offset_h": [float]}},
    is_rival=False,
    proves=True,
    dialects={"tl-ssd": "no squares, and each box at every pair of `offset_w` and `offset_h`"},
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    """It reads neither `max_size` nor `offset`."""
    param = layer.prior_box_param
    lists = (param.offset_w, param.offset_h, param.min_size, param.aspect_ratio)
    check_count(math.prod(map(len, lists)))
    if not all(lists) or min(param.min_size) < 1 or any(x <= 0 or abs(x - 1) < 1e-6 for x in param.aspect_ratio):
        message = "the layer needs `offset_w`, `offset_h`, `min_size` of at least 1, and `aspect_ratio` other than 1"
        raise LayerError(message, field="prior_box_param")
    boxes = itertools.product(
        param.offset_w, param.offset_h, map(int, param.min_size), map(math.sqrt, ratios_of(param, param.flip))
    )
    return placed_priors(param, op, [Prior((side * root, side / root), (x, y)) for x, y, side, root in boxes])


@fork.parses(
    "DetectionOutput",
    bottoms=(3, 4),
    in_place=False,
    fields=output_fields(do_state_prediction=False, num_states=6),
    is_rival=False,
    proves=True,
    dialects={"tl-ssd": "SSD's rows, with a score for each state before the box"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    """As in the fork's GPU code. Its CPU code writes nothing."""
    param = layer.detection_output_param
    if not param.do_state_prediction:
        return detections(param, op, op.bottoms[:3])
    if len(op.bottoms) < 4:
        raise LayerError("the states' scores are needed as a fourth bottom", field="bottom")
    states = op.bottoms[3].reshape(op.bottom.shape[0], -1, positive(param, "num_states"))
    return longer_rows(param, op, 4, lambda boxes, *_: [states, boxes])
