"""OpenCV 4's reader of Caffe files, which added fields to SSD's layers."""

from caffe_parser.forks.ssd import PRIOR_FIELDS, box_sizes, detections, output_fields, prior_boxes
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops

fork = Fork("opencv", "OpenCV", "opencv/opencv", "OpenCV's face detector")


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": {**PRIOR_FIELDS, "clip": True}},
    is_rival=False,
    dialects={"opencv": "OpenCV's priors, which are clipped by default and whose sizes are not truncated"},
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    """OpenCV takes the picture's size from the second bottom, whatever `img_size` says."""
    return prior_boxes(layer.prior_box_param, op, box_sizes(layer.prior_box_param, float), reads_image=False)


@fork.parses(
    "DetectionOutput",
    bottoms=(3, 4),
    in_place=False,
    fields=output_fields(clip=False, normalized_bbox=True),
    is_rival=False,
    proves=True,
    dialects={"opencv": "OpenCV's detections, which may be in pixels, and clipped before NMS"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    """A fourth bottom is the picture, to which boxes in pixels are clipped. OpenCV does not read `eta`."""
    param, bounds = layer.detection_output_param, [1, 1]
    if param.clip and not param.normalized_bbox:
        if len(op.bottoms) < 4 or op.bottoms[3].ndim != 4:
            raise LayerError(
                "boxes in pixels are clipped to a picture", field="bottom", help="add it as a fourth bottom"
            )
        bounds = [size - 1 for size in op.bottoms[3].shape[:1:-1]]
    return detections(
        param, op, op.bottoms[:3], eta=1, in_pixels=not param.normalized_bbox, clip_to=bounds * param.clip
    )
