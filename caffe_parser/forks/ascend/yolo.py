"""YOLO's last layers, as atc wants them written: a Yolo for each map, and one layer that finds the boxes."""

from typing import Any

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.frontend import IGNORED, MANY, LayerError, Message, OpBuilder, Tops, named, positive, unsupported
from caffe_parser.frontend.fields import path_of
from caffe_parser.graph import Value
from caffe_parser.ops.layout import before_copies

# A field that is left out takes the op's default, which for post_nms_topn and V2's classes is not the schema's.
_OUTPUT_FIELDS = {
    "coords": 4,
    "relative": True,
    "obj_threshold": 0.5,
    "score_threshold": 0.5,
    "iou_threshold": 0.45,
    "pre_nms_topn": 512,
    "post_nms_topn": 512,
    "biases": [float],
}
_MORE_BIASES = {"biases_low": [float], "biases_mid": [float], "biases_high": [float]}
_V2_FIELDS = {**_OUTPUT_FIELDS, "boxes": 5, "classes": 20, "resize_origin_img_to_net": False}
_V3_FIELDS = {**_V2_FIELDS, "boxes": 3, "classes": 80, **_MORE_BIASES}
_OUTPUT: dict[str, Any] = {"tops": 2, "in_place": False, "proves": True}


def _sizes(param: Message) -> dict[str, Any]:
    if param.coords != 4:
        raise LayerError("a box has four coordinates", field=path_of(param, "coords"), help="write `coords: 4`")
    return {name: positive(param, name) for name in ("boxes", "classes")}


@fork.parses(
    "Yolo",
    tops=3,
    in_place=False,
    fields={
        "yolo_param": {
            "boxes": 3,
            "coords": 4,
            "classes": 80,
            "yolo_version": "V3",
            "softmax": False,
            "background": False,
            "softmaxtree": IGNORED,
        }
    },
    proves=True,
)
def yolo(layer: Message, op: OpBuilder) -> Tops:
    param = layer.yolo_param
    if param.yolo_version not in ("V2", "V3"):
        raise LayerError("`yolo_version` is neither V2 nor V3", field="yolo_param.yolo_version")
    return op.add_many("Yolo", op.bottom, **_sizes(param), **named(param, "yolo_version", "softmax", "background"))


def _map_before(op: OpBuilder, coords: Value) -> Value:
    """The input of the Yolo layer that gave these coordinates. Its padded tops do not tell its height and width."""
    edge = before_copies(coords.edge)
    if coords.ndim != 3 or edge.producer.type != "Yolo" or edge is not edge.producer.output:
        help = "list each Yolo layer's first top, then each second, then each third, and then img_info"
        raise LayerError(f"`{coords.edge.name}` is not the first top of a Yolo layer", field="bottom", help=help)
    return Value(op, edge.producer.operands[0])


def _boxes(param: Message, op: OpBuilder, biases: list[float], **more: Any) -> Tops:
    *tops, img_info = op.bottoms
    sizes, maps = _sizes(param), len(tops) // 3
    if len(tops) % 3:
        raise LayerError("the bottoms are not three for each Yolo layer, and then img_info", field="bottom")
    if len(biases) < 2 * sizes["boxes"] * maps:
        message = f"{len(biases)} biases are too few for {maps * sizes['boxes']} boxes"
        raise LayerError(message, field=path_of(param, "biases"), help="list a width and a height for each anchor")
    if not param.relative:
        message = "without `relative`, atc's kernel multiplies the boxes by the picture's size twice"
        raise unsupported(message, path_of(param, "relative"), "remove it: the boxes are in pixels anyway")
    boxes, count = op.add_many(
        "YoloBoxes",
        img_info,
        *tops,
        *(_map_before(op, coords) for coords in tops[:maps]),
        biases=biases,
        **sizes,
        **named(param, "obj_threshold", "score_threshold", "iou_threshold"),
        **{name: positive(param, name) for name in ("pre_nms_topn", "post_nms_topn")},
        **more,
    )
    return boxes, op.add("AsInt32", count)


@fork.parses("YoloV2DetectionOutput", bottoms=4, fields={"yolov2_detection_output_param": _V2_FIELDS}, **_OUTPUT)
def yolo_v2_detection_output(layer: Message, op: OpBuilder) -> Tops:
    param = layer.yolov2_detection_output_param
    if param.resize_origin_img_to_net:
        op.note("atc ignores `resize_origin_img_to_net` here, so the picture is taken to have kept its proportions")
    return _boxes(param, op, param.biases, yolo_version="V2")


def _v3_boxes(param: Message, op: OpBuilder, out_box_dim: int) -> Tops:
    biases = [*param.biases, *param.biases_low, *param.biases_mid, *param.biases_high]
    how = {"resize_origin_img_to_net": param.resize_origin_img_to_net, "out_box_dim": out_box_dim}
    return _boxes(param, op, biases, yolo_version="V3", **how)


@fork.parses(
    "YoloV3DetectionOutput", bottoms=(4, MANY), fields={"yolov3_detection_output_param": _V3_FIELDS}, **_OUTPUT
)
def yolo_v3_detection_output(layer: Message, op: OpBuilder) -> Tops:
    return _v3_boxes(layer.yolov3_detection_output_param, op, 2)


@fork.parses(
    "YoloV3DetectionOutputV2",
    bottoms=(4, MANY),
    fields={"yolov3_detection_output_v2_param": {**_V3_FIELDS, "out_box_dim": 3}},
    **_OUTPUT,
)
def yolo_v3_detection_output_v2(layer: Message, op: OpBuilder) -> Tops:
    param = layer.yolov3_detection_output_v2_param
    return _v3_boxes(param, op, param.out_box_dim)
