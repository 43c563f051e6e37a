"""YOLO's detections, decoded from its last feature maps."""

from caffe_parser.graph import Floats, Shape, defines
from caffe_parser.graph.shape import same, with_rank


@defines("YoloDetectionOutput")
def yolo_detection_output(
    *x: Shape,
    N: int,
    anchors: Floats,
    num_classes: int,
    softmax: bool,
    confidence_threshold: float,
    iou_threshold: float,
) -> Shape:
    """Rows of (0, label, score, xmin, ymin, xmax, ymax) for one image, best first. Labels count from 1.

    `anchors` holds a (width, height) in cells for each box of each map. A box is (x, y, w, h, objectness,
    classes...), and takes its best class, scored by a softmax or else a sigmoid. Boxes of different classes
    suppress each other. With no detection, the one row is (0, -1, ...).
    """
    for shape in x:
        same(with_rank(shape, 4)[0], 1, "the batch")
        same(shape[1], len(anchors) // (2 * N) * (5 + num_classes), "the number of channels")
    return (1, 1, None, 7)
