"""Single-shot detectors: prior boxes, and the detections decoded from them."""

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph import Dim, Floats, Shape, defines
from caffe_parser.graph.shape import at_least, linear, mismatch, product, same, with_rank

CORNER, CENTER_SIZE, CORNER_SIZE = 1, 2, 3  # `code_type`


@defines("PriorBoxes", shape_only=("x", "img"))
def prior_boxes(
    x: Shape,
    img: Shape,
    *,
    widths: Floats,
    heights: Floats,
    variance: Floats,
    img_h: int = 0,
    img_w: int = 0,
    step_h: float = 0.0,
    step_w: float = 0.0,
    offset: float = 0.5,
    clip: bool = False,
) -> Shape:
    """Boxes of the given sizes, in pixels, around each cell of `x`: corners in row 0, variances in row 1.

    An image size of 0 is taken from `img`, and a step of 0 is the image's size over the map's.
    """
    with_rank(img, 4, "the second bottom")
    return (1, 2, product([*with_rank(x, 4)[2:], 4 * len(widths)]))


def _per_prior(predictions: Shape, each: int, priors: Dim, what: str) -> None:
    size = product(at_least(predictions, 2, what)[1:])
    if isinstance(size, int) and isinstance(priors, int) and size != priors * each:
        raise LayerError(
            f"priors and predictions do not add up: {priors} priors need {priors * each} values "
            f"in {what}, which has {size}",
            code="priors-mismatch",
            help="check num_classes and each PriorBox. Some forks (FaceBoxes, TextBoxes) changed PriorBox's "
            "code and not its name: give theirs with --plugin, or end the net earlier with --outputs",
        )


@defines("DetectionOutput")
def detection_output(
    loc: Shape,
    conf: Shape,
    priors: Shape,
    arm_conf: Shape | None,
    arm_loc: Shape | None,
    *,
    num_classes: int,
    share_location: bool = True,
    background_label_id: int = 0,
    iou_threshold: float = 0.3,
    top_k: int = -1,
    eta: float = 1.0,
    variance_encoded_in_target: bool = False,
    code_type: int = CORNER,
    keep_top_k: int = -1,
    confidence_threshold: float,
    objectness_score: float = 0.01,
) -> Shape:
    """Rows of (image, label, score, xmin, ymin, xmax, ymax). The `arm` inputs are RefineDet's."""
    rows, values = at_least(priors, 3, "the priors' bottom")[1], product(priors[2:])
    if rows not in ((1, 2) if variance_encoded_in_target else (2,)) or (isinstance(values, int) and values % 4):
        raise mismatch("the third bottom is not PriorBox's: a row of corners, and a row of variances")
    count = linear(values, over=4)
    _per_prior(loc, 4 if share_location else 4 * num_classes, count, "the locations")
    _per_prior(conf, num_classes, count, "the confidences")
    same(conf[0], loc[0], "the confidences' batch")
    for refinement, each in ((arm_conf, 2), (arm_loc, 4)):
        if refinement is not None:
            _per_prior(refinement, each, count, "a refinement bottom")
    return (1, 1, None, 7)
