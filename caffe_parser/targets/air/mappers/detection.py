"""Prior boxes, and GE's own detection ops. Caffe's detectors are written in `targets/forms`."""

import math
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.graph import FLOAT, Edge, Node, TensorDesc
from caffe_parser.graph.shape import product
from caffe_parser.ops.ascend_detection import MOST_CANDIDATES, MOST_DETECTIONS, REGION_BLOCK
from caffe_parser.targets.air.mapping import INT32, MAPPERS, AirBuilder, known, maps, refusal

_FEWEST_CELLS = 16  # in a map of YOLO's


@maps("PriorBoxes")
def prior_boxes(g: AirBuilder, x: Edge, img: Edge, *, img_h: int, img_w: int, **_: Any) -> Edge:
    sizes = known(x.shape[2:], "the map's size"), known((img_h or img.shape[2], img_w or img.shape[3]), "the image")
    if (count := math.prod(known(g.shape, "the map's size"))) > limits.FOLDED_ELEMENTS:
        raise refusal(f"its boxes are past the limit of {limits.FOLDED_ELEMENTS:,} values for a computed constant")
    g.budget.spend("values in constants", count, g.source.place)
    (boxes,) = g.source.compute([np.broadcast_to(np.float32(0), (1, 1, *size)) for size in sizes])
    return g.const(boxes)


def _outputs(g: AirBuilder, count: int) -> list[TensorDesc]:
    """The source's outputs, of which the one at `count` is int32."""
    return [TensorDesc(shape, INT32 if index == count else FLOAT) for index, shape in enumerate(g.shapes)]


def _suits_ge(node: Node) -> bool:
    """Whether GE's kernel takes the op's settings. If not, the op is built from plain ones."""
    attrs = node.attrs
    if node.type == "SSDDetectionOutput":
        return bool(attrs["top_k"] <= MOST_CANDIDATES)
    cuts = attrs.get("pre_nms_topn", 0), attrs.get("post_nms_topn", 0)
    if node.type == "YoloBoxes":
        cells = (product(x.shape[2:]) for x in node.operands[-(len(node.operands) // 4) :])
        return max(*cuts, attrs["classes"]) <= MOST_DETECTIONS and not any(n in range(_FEWEST_CELLS) for n in cells)
    regions = cuts[1] or node.operands[0].shape[2]
    are_in_range = 0 < attrs["iou_threshold"] < 1 and 0 <= attrs.get("score_threshold", 0) <= 1
    return are_in_range and regions in range(0, MOST_CANDIDATES + 1, REGION_BLOCK) and cuts[0] <= MOST_CANDIDATES


@MAPPERS.maps("SSDDetectionOutput", when=_suits_ge)
def ssd_detection_output(g: AirBuilder, bbox_delta: Edge, score: Edge, anchors: Edge, **attrs: Any) -> list[Edge]:
    inputs = [g.flatten(bbox_delta, 1), g.flatten(score, 1), g.flatten(anchors, 2)]
    return g.op_with_outputs("SSDDetectionOutput", inputs, _outputs(g, 0), share_location=True, eta=1.0, **attrs)


@MAPPERS.maps("Proposal", when=_suits_ge)
def proposal(
    g: AirBuilder, cls_prob: Edge, bbox_delta: Edge, im_info: Edge, *, anchors: Any, **attrs: Any
) -> list[Edge]:
    inputs = [cls_prob, bbox_delta, g.flatten(im_info, 1)]
    return g.op_with_outputs("Proposal", inputs, _outputs(g, 1), output_actual_rois_num=True, **attrs)


@MAPPERS.maps("FSRDetectionOutput", when=_suits_ge)
def fsr_detection_output(
    g: AirBuilder, rois: Edge, bbox_delta: Edge, score: Edge, im_info: Edge, count: Edge | None, **attrs: Any
) -> list[Edge]:
    """Its kernel reads the offsets and the scores as the channels of maps of one cell."""
    cells = (g.with_rank(g.flatten(x, 1), 4) for x in (bbox_delta, score))
    inputs = [rois, *cells, g.flatten(im_info, 1), count and g.cast(count, INT32)]
    return g.op_with_outputs("FSRDetectionOutput", inputs, _outputs(g, 0), **attrs)


@maps("Yolo")
def yolo(g: AirBuilder, x: Edge, **attrs: Any) -> list[Edge]:
    return g.op_with_outputs("Yolo", [x], list(map(TensorDesc, g.shapes)), coords=4, **attrs)


@MAPPERS.maps("YoloBoxes", when=_suits_ge)
def yolo_boxes(
    g: AirBuilder,
    img_info: Edge,
    *x: Edge,
    yolo_version: str,
    resize_origin_img_to_net: bool,
    out_box_dim: int,
    **attrs: Any,
) -> list[Edge]:
    """GE finds the maps' sizes at the Yolo ops itself."""
    inputs, attrs = [*x[: len(x) // 4 * 3], g.flatten(img_info, 1)], {"coords": 4, "relative": True, **attrs}
    if yolo_version == "V2":
        return g.op_with_outputs("YoloV2DetectionOutput", inputs, _outputs(g, 1), **attrs)
    attrs |= {"N": len(inputs), "resize_origin_img_to_net": resize_origin_img_to_net, "out_box_dim": out_box_dim}
    return g.op_with_outputs("YoloV3DetectionOutputV2", inputs, _outputs(g, 1), **attrs)
