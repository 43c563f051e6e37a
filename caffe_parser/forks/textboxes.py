"""TextBoxes, which grew out of the SSD of early 2016. No field shows it."""

import numpy as np

from caffe_parser.forks.ssd import (
    PRIOR_FIELDS,
    Prior,
    box_sizes,
    detections,
    is_plain,
    is_predicted,
    output_fields,
    placed_priors,
)
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.ops.of_forks.rows import kept

fork = Fork("textboxes", "TextBoxes", "MhLiao/TextBoxes", "TextBoxes")

_FIELDS = {"min_size", "max_size", "aspect_ratio", "flip", "clip", "variance"}


def doubled(sizes: list[tuple[float, float]], offset: float) -> list[Prior]:
    """Each box, and after it a copy that is centred on the cell's lower edge."""
    return [Prior(size, (offset, down)) for size in sizes for down in (offset, 1)]


def _is_early(layer: Message) -> bool:
    return len(layer.prior_box_param.min_size) == 1 and set(layer.prior_box_param) <= _FIELDS


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": {**PRIOR_FIELDS, "clip": True}},
    is_unmarked=_is_early,
    is_rival=lambda layer, op: _is_early(layer) and is_predicted(layer, op, 2 * len(box_sizes(layer.prior_box_param))),
    dialects={"textboxes": "TextBoxes' priors, each with a copy half a cell lower, and clipped by default"},
    hint="a convolution on this map predicts twice as many boxes as SSD has, as TextBoxes does",
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    if not _is_early(layer):
        help = "remove the others, or choose the fork textboxes_plusplus"
        raise LayerError(
            "TextBoxes has one min_size, and no step, offset or image size", field="prior_box_param", help=help
        )
    return placed_priors(layer.prior_box_param, op, doubled(box_sizes(layer.prior_box_param, float), 0.5))


@fork.parses(
    "DetectionOutput",
    bottoms=(3, 4),
    in_place=False,
    fields=output_fields(),
    fits=is_plain,
    is_rival=False,
    dialects={"textboxes": "SSD's detections, clipped after NMS"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    """A batch with no detection gives one row, all of -1."""
    rows = detections(layer.detection_output_param, op, op.bottoms[:3])
    is_found = rows[..., 1:2] > -1
    rows = np.where(is_found, np.concatenate([rows[..., :3], np.clip(rows[..., 3:], 0, 1)], 3), -1)
    if op.bottom.shape[0] == 1:
        return rows
    return kept(rows[0, 0], is_found.ravel(), otherwise=0)[None, None]
