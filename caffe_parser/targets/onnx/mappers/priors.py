"""Prior boxes. The detections themselves are written in `targets/forms`."""

import numpy as np

from caffe_parser.graph import Floats
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, Operand, maps


def _pair(g: OnnxBuilder, x: Operand, y: Operand) -> OnnxValue:
    return g.concat([g.reshape(g.real(value), [1]) for value in (x, y)], 0)


def _cells(g: OnnxBuilder, feature_map: OnnxValue) -> OnnxValue:
    """The (x, y) of each cell of an (N, C, H, W) map, as (H, W, 1, 2)."""
    ys, xs = (g.real(g.arange(size)) for size in g.sizes(feature_map)[2:])
    return g.reshape(xs, [1, -1, 1, 1]) * g.const([1, 0]) + g.reshape(ys, [-1, 1, 1, 1]) * g.const([0, 1])


@maps("PriorBoxes")
def prior_boxes(
    g: OnnxBuilder,
    x: OnnxValue,
    img: OnnxValue,
    *,
    widths: Floats,
    heights: Floats,
    variance: Floats,
    img_h: int,
    img_w: int,
    step_h: float,
    step_w: float,
    offset: float,
    clip: bool,
) -> OnnxValue:
    """With static sizes, all of this folds into one constant."""
    image = _pair(g, img_w or g.size(img, 3), img_h or g.size(img, 2))
    step = _pair(g, step_w, step_h) if step_h else image / _pair(g, g.size(x, 3), g.size(x, 2))
    centres = (_cells(g, x) + offset) * step
    reach = g.const(np.transpose([widths, heights]) / 2)
    boxes = g.concat([(centres - reach) / image, (centres + reach) / image], 3)
    rows = [g.clip(boxes, 0, 1) if clip else boxes, boxes * 0 + g.const(variance)]
    return g.concat([g.reshape(row, [1, 1, -1]) for row in rows], 1)
