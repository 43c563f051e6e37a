"""Multi-task Network Cascades, for instance segmentation."""

from typing import Any

import numpy as np

from caffe_parser.forks.faster_rcnn import CELL_FIELDS, CUTS, RATIOS, SCALES, anchors, cells, configured, proposals
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive
from caffe_parser.frontend.param_str import UNREAD_TEXT, numbers, param_str
from caffe_parser.graph.shape import product, same, same_shape
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.region_samples import ROI_WARPING
from caffe_parser.ops.of_forks.resampling import interpolated, real, steps

fork = Fork("mnc", "MNC", "daijifeng001/caffe-mnc", "MNC")

MASK_FIELDS = {"output_height": 0, "output_width": 0}


@fork.parses("MaskPooling", bottoms=2, in_place=False)
def mask_pooling(layer: Message, op: OpBuilder) -> Tops:
    """It pools nothing: each pixel is multiplied by the mask."""
    x, mask = op.bottoms
    op.sizes(4)
    same_shape(mask.edge.shape, (x.edge.shape[0], 1, *x.edge.shape[2:]), "the mask")
    return x * mask


@fork.parses("MaskResize", in_place=False, fields={"mask_resize_param": MASK_FIELDS})
def mask_resize(layer: Message, op: OpBuilder) -> Tops:
    return resized_mask(op, [positive(layer.mask_resize_param, name) for name in MASK_FIELDS])


def resized_mask(op: OpBuilder, size: list[Any]) -> Tops:
    """Bilinear from the corner, and 0 more than half a pixel past the last one."""
    sides = list(zip(op.sizes(4)[2:], size, strict=True))
    points = [steps(new) * (real(old) / real(new)) for old, new in sides]
    down, across = (~(at > real(old) - 0.5) for at, (old, _) in zip(points, sides, strict=True))
    y, inside = interpolated(op.bottom, points), down[:, None] & across
    return y if isinstance(inside, np.ndarray) and inside.all() else y * inside


@fork.parses("ROIWarping", bottoms=2, in_place=False, fields={"roi_warping_param": CELL_FIELDS})
def roi_warping(layer: Message, op: OpBuilder) -> Tops:
    return op.add(ROI_WARPING, *op.bottoms, **cells(layer.roi_warping_param))


@fork.parses("Python:pylayer.proposal_layer.ProposalLayer", bottoms=3, in_place=False)
def proposal(layer: Message, op: OpBuilder) -> Tops:
    """Its nine anchors are fixed, whatever `scales` says."""
    (stride,) = numbers(param_str(layer), "feat_stride")
    return proposals(op, stride, anchors(16, RATIOS, SCALES, round), configured(op, "MNC's proposals", CUTS))


@fork.parses("Python:pylayer.mask_layer.MaskLayer", in_place=False, fields=UNREAD_TEXT)
def masks(layer: Message, op: OpBuilder) -> Tops:
    side = configured(op, "MNC's masks", {"mask_size": 21})["mask_size"]
    same(product(op.bottom.edge.shape[1:]), max(side, 0) ** 2, "the size of a mask")
    return op.bottom.reshape(op.bottom.shape[0], 1, side, side)


def moved_regions(op: OpBuilder, scale: Any = 1) -> Any:
    """Each region, divided by `scale` and moved by its offsets for each class, as (R, classes, 4)."""
    rois, offsets, _, info = op.bottoms
    same(op.sizes(2)[1], 5, "the size of a region")
    same(op.sizes(2, 1)[1], 4 * int(op.sizes(2, 2)[1]), "the number of offsets for a region")
    boxes = decoding.decoded(rois[:, None, 1:] / scale, offsets.reshape(-1, int(op.sizes(2, 2)[1]), 4), pixel=1)
    return decoding.within_picture(boxes, info.reshape(1, -1) / scale)


@fork.parses("Python:pylayer.stage_bridge_layer.StageBridgeLayer", bottoms=4, in_place=False, fields=UNREAD_TEXT)
def stage_bridge(layer: Message, op: OpBuilder) -> Tops:
    """The regions for the next stage: each one's box for its best class, which may be the background."""
    boxes, scores = moved_regions(op), op.bottoms[2]
    is_best = scores.argmax(1, keepdims=True) == np.arange(scores.shape[1])
    return np.pad((boxes * is_best[..., None]).sum(1), [(0, 0), (1, 0)])
