"""SSD's PriorBox and DetectionOutput, and Intel's clustered priors."""

import math
from collections.abc import Sequence

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import LayerParameter, PriorBoxParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import height_and_width, positive, refuse_unread
from caffe_parser.frontend.registry import parses
from caffe_parser.graph import Edge

_PRIORS, _OUTPUT = "prior_box_param", "detection_output_param"


def _check_count(priors: int) -> None:
    if priors > limits.CELL_BOXES:
        message = f"a cell has more than the limit of {limits.CELL_BOXES} priors"
        raise LayerError(message, field=_PRIORS, code="too-large")


def _box_sizes(param: PriorBoxParameter) -> list[tuple[float, float]]:
    """The (width, height) of each box around a cell, in SSD's order."""
    if not param.min_size or min(param.min_size) < 1 or min(param.aspect_ratio, default=1) <= 0:
        raise LayerError("min_size must be at least 1, and each aspect_ratio above 0", field=_PRIORS)
    _check_count(len(param.min_size) * (2 * len(param.aspect_ratio) + 2))
    pairs = zip(param.min_size, param.max_size, strict=False)
    if len(param.max_size) not in (0, len(param.min_size)) or any(most <= least for least, most in pairs):
        raise LayerError("each min_size needs a larger max_size, or none does", field=f"{_PRIORS}.max_size")
    ratios = [1.0]
    for ratio in param.aspect_ratio:
        if all(abs(ratio - listed) >= 1e-6 for listed in ratios):
            ratios += [ratio, 1 / ratio] if param.flip else [ratio]
    sizes = []
    for index, least in enumerate(map(int, param.min_size)):  # the fields are floats; SSD's arithmetic is not
        squares = [least, *(math.sqrt(least * int(most)) for most in param.max_size[index : index + 1])]
        sizes += [(side, side) for side in squares]
        sizes += [(least * math.sqrt(ratio), least / math.sqrt(ratio)) for ratio in ratios[1:]]
    return sizes


@parses("PriorBox", bottoms=2, in_place=False, origin="SSD")
def parse_prior_box(layer: LayerParameter, op: OpBuilder) -> Edge:
    refuse_unread(layer.prior_box_param, _PRIORS, ("width", "height"), "PriorBoxClustered")
    return prior_boxes(layer.prior_box_param, op, _box_sizes(layer.prior_box_param))


@parses("PriorBoxClustered", bottoms=2, in_place=False, origin="Intel")
def parse_prior_box_clustered(layer: LayerParameter, op: OpBuilder) -> Edge:
    """The layer of Intel's training_toolbox_caffe: a PriorBox whose sizes are listed, and not truncated."""
    param = layer.prior_box_param
    refuse_unread(param, _PRIORS, ("min_size", "max_size", "aspect_ratio"), "PriorBox")
    if len(param.width) != len(param.height) or min([*param.width, *param.height], default=0) <= 0:
        help = "list a positive `width` and `height` for each prior"
        raise LayerError("the priors' sizes are missing, unpaired or not above 0", field=f"{_PRIORS}.width", help=help)
    _check_count(len(param.width))
    return prior_boxes(param, op, list(zip(param.width, param.height, strict=True)))


def prior_boxes(param: PriorBoxParameter, op: OpBuilder, sizes: Sequence[tuple[float, float]]) -> Edge:
    if len(param.variance) not in (0, 1, 4):
        raise LayerError("variance takes one value or four", field=f"{_PRIORS}.variance")
    image = height_and_width(param, _PRIORS, "img", "img_size") or (param.img_size,) * 2
    step = height_and_width(param, _PRIORS, "step", "step") or (param.step,) * 2
    if min(step) < 0 or any(pair.count(0) == 1 for pair in (image, step)):
        raise LayerError("the image's size and the step need positive values for both axes", field=_PRIORS)
    return op.add(
        "PriorBoxes",
        *op.bottoms,
        widths=[width for width, _ in sizes],
        heights=[height for _, height in sizes],
        variance=(list(param.variance or [0.1]) * 4)[:4],
        img_h=image[0],
        img_w=image[1],
        step_h=step[0],
        step_w=step[1],
        offset=param.offset,
        clip=param.clip,
    )


@parses(
    "DetectionOutput",
    bottoms=(3, 5),
    in_place=False,
    origin="SSD, RefineDet",
    dialects={"ssd": "SSD's", "refinedet": "RefineDet's, which first refines and filters the priors"},
)
def parse_detection_output(layer: LayerParameter, op: OpBuilder) -> Edge:
    param, bottoms = layer.detection_output_param, op.bottoms
    nms, classes = param.nms_param, positive(param, f"{_OUTPUT}.num_classes")
    if nms.nms_threshold < 0 or not 0 < nms.eta <= 1:
        raise LayerError("nms_threshold must not be negative, and eta must lie in (0, 1]", field=f"{_OUTPUT}.nms_param")
    if 0 in (nms.top_k, param.keep_top_k):
        raise LayerError("a top_k or keep_top_k of 0 keeps nothing", field=_OUTPUT, help="use -1 for no limit")
    if len(bottoms) > 3:
        # With `visualize`, SSD's fourth bottom is the picture to draw on.
        refines = len(bottoms) == 5 or not param.visualize or param.HasField("objectness_score")
        bottoms = bottoms if op.dialect("refinedet" if refines else "ssd") == "refinedet" else bottoms[:3]
    if len(bottoms) == 5 and not param.share_location:
        raise LayerError("refined priors need share_location", field=f"{_OUTPUT}.share_location", code="unsupported")
    if classes == 1 and param.background_label_id == 0:
        raise LayerError("the only class is the background", field=f"{_OUTPUT}.num_classes")
    return op.add(
        "DetectionOutput",
        *bottoms,
        num_classes=classes,
        share_location=param.share_location,
        background_label_id=param.background_label_id,
        iou_threshold=nms.nms_threshold,
        top_k=max(nms.top_k, -1),
        eta=nms.eta,
        variance_encoded_in_target=param.variance_encoded_in_target,
        code_type=param.code_type,
        keep_top_k=max(param.keep_top_k, -1),
        confidence_threshold=param.confidence_threshold,
        objectness_score=param.objectness_score,
    )
