"""The YOLO ops of Ascend's Graph Engine (GE), with its own numbers and layouts."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from caffe_parser.graph import Floats, Shape, Trait
from caffe_parser.graph.attributes import Count, require
from caffe_parser.graph.shape import at_least, linear, product, same, same_shape, with_rank
from caffe_parser.ops import decoding
from caffe_parser.ops.ascend_detection import in_eight_columns
from caffe_parser.ops.built_in import call, composes, defines
from caffe_parser.ops.selection import applied, counting, first_true, least, looked_up, picked

_MOST_CELLS = 1024  # of those whose objectness passes, only the first so many take part


def _outputs(x: Shape, boxes: int, classes: int) -> list[Shape]:
    """Each row has 16 to 31 values of padding, which makes its length a multiple of 16."""
    batch, cells = with_rank(x, 4)[0], product(x[2:])
    short, long = (linear(linear(size, plus=31, over=16), 16) for size in (cells, linear(cells, boxes)))
    return [(batch, 4 * boxes, short), (batch, long), (batch, classes, long)]


@defines("Yolo", outputs=("coord_data", "obj_prob", "classes_prob"))
def yolo_shape(
    x: Shape,
    *,
    boxes: Count,
    classes: Count,
    yolo_version: Literal["V2", "V3"],
    softmax: bool = False,
    background: bool = False,
) -> list[Shape]:
    """Darknet's last map, activated and taken apart, in padded rows.

    Row `field * boxes + box` of `coord_data` holds a field of (x, y, h, w). The other outputs go box by box. In V2,
    `softmax` is over the classes, `background` leaves the objectness as it is, and both make one softmax of the two.
    """
    same(with_rank(x, 4)[1], boxes * (5 + classes), "the number of channels")
    return _outputs(x, boxes, classes)


@composes("Yolo")
def yolo(x: Any, *, boxes: int, classes: int, yolo_version: str, softmax: bool, background: bool) -> list[Any]:
    batch, cells = x.shape[0], x.shape[2] * x.shape[3]
    fields = x.reshape(batch, boxes, 5 + classes, -1).swapaxes(1, 2)
    coords = np.concatenate([call("Sigmoid", fields[:, :2]), fields[:, 3:4], fields[:, 2:3]], 1)
    objectness, scores = fields[:, 4:5], fields[:, 5:]
    softmax, background = (yolo_version == "V2" and is_given for is_given in (softmax, background))
    if softmax and background:
        objectness, scores = np.split(call("SoftmaxV2", fields[:, 4:], axes=[1]), [1], 1)
    else:
        objectness = objectness if background else call("Sigmoid", objectness)
        scores = call("SoftmaxV2", scores, axes=[1]) if softmax else call("Sigmoid", scores)

    def padded(y: Any, rows: Sequence[int], length: Any) -> Any:
        spare = (length + 31) // 16 * 16 - length
        return np.pad(y.reshape(batch, *rows, -1), [(0, 0)] * (1 + len(rows)) + [(0, spare)])

    long = cells * boxes
    return [padded(coords, [4 * boxes], cells), padded(objectness, [], long), padded(scores, [classes], long)]


@defines(
    "YoloBoxes",
    outputs=("box_out", "box_out_num"),
    traits=Trait.SORTS,
    discrete=["box_out_num"],
    samples={"img_info": lambda *_: [416, 416, 480, 640]},
)
def yolo_boxes_shape(
    img_info: Shape,
    *x: Shape,
    yolo_version: Literal["V2", "V3"],
    biases: Floats,
    boxes: Count,
    classes: Count,
    obj_threshold: float,
    score_threshold: float,
    iou_threshold: float,
    pre_nms_topn: Count,
    post_nms_topn: Count,
    resize_origin_img_to_net: bool = False,
    out_box_dim: Literal[2, 3] = 2,
) -> list[Shape]:
    """GE's YOLO detection outputs. `x` is each Yolo op's first output, then each second, third, and input.

    `img_info` holds the net's height and width, and then the picture's. With K boxes, `box_out` begins with K values
    each of x1, y1, x2, y2, score and label, in the picture's pixels. They go by label, and K is in `box_out_num`.
    """
    count = len(x) // 4
    require(count and len(x) % 4 == 0, "four inputs for each Yolo op")
    require(len(biases) >= 2 * boxes * count, "a width and a height in `biases` for each box of each map")
    for index, source in enumerate(x[3 * count :]):
        for shape, wanted in zip(x[index::count], _outputs(source, boxes, classes), strict=False):
            same_shape(shape, wanted, "a Yolo layer's top, for these `boxes` and `classes`,")
    batch = same(at_least(img_info, 2, "img_info")[0], x[0][0], "img_info's batch")
    same(product(img_info[1:]), 4, "the size of img_info")
    return [(batch, 6 * post_nms_topn) if out_box_dim == 2 else (batch, 6, post_nms_topn), (batch, 8)]


def _candidates(outputs: Sequence[Any], source: Any, anchors: Any, net: Any) -> Any:
    """(N, boxes * cells, 5 + classes): centre and size as shares of the net's input, objectness, class scores."""
    coords, objectness, scores = outputs
    batch, _, height, width = source.shape
    grid, length = decoding.pair(width, height), len(anchors) * height * width
    fields = coords[..., : height * width].reshape(batch, 4, len(anchors), -1).transpose(0, 2, 3, 1)
    centres = (fields[..., :2] + decoding.cells(height, width).reshape(-1, 2)) / grid
    growth = np.exp(looked_up(fields, np.array([3, 2]), 3))
    sizes = growth * (anchors[:, None] / (grid if net is None else net[:, None]))
    boxes = np.concatenate([centres, sizes], 3).reshape(batch, -1, 4)
    return np.concatenate([boxes, objectness[:, :length, None], scores[..., :length].swapaxes(1, 2)], 2)


@composes("YoloBoxes")
def yolo_boxes(
    img_info: Any,
    *x: Any,
    yolo_version: str,
    biases: Floats,
    boxes: int,
    classes: int,
    obj_threshold: float,
    score_threshold: float,
    iou_threshold: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    resize_origin_img_to_net: bool,
    out_box_dim: int,
) -> list[Any]:
    batch, count = x[0].shape[0], len(x) // 4
    net, picture = (looked_up(img_info.reshape(batch, 1, 4), np.array(pair), 2) for pair in ([1, 0], [3, 2]))
    anchors = np.array(biases[: 2 * boxes * count], np.float32).reshape(count, boxes, 2)
    unit = net if yolo_version == "V3" else None  # V2's anchors are in cells
    maps = [_candidates(x[n : 3 * count : count], x[3 * count + n], anchors[n], unit) for n in range(count)]
    table = np.concatenate(maps, 1)
    most = least(_MOST_CELLS, table.shape[1])
    places, passed = first_true(table[..., 4] > np.float32(obj_threshold), most)
    table = picked(table, places)

    centres, sizes = table[..., :2], table[..., 2:4]
    if not resize_origin_img_to_net:  # the picture kept its proportions, and lies in the middle of the input
        shrinking = net / picture
        stretch = shrinking / shrinking.min(2, keepdims=True)
        centres, sizes = centres * stretch + (1 - stretch) * 0.5, sizes * stretch
    scores = np.where((counting(most) < passed)[..., None], table[..., 4:5] * table[..., 5:], decoding.NO_SCORE)
    cuts: dict[str, Any] = {"top_k": pre_nms_topn, "iou_threshold": iou_threshold, "most": post_nms_topn}
    corners = decoding.corners(centres, sizes)[:, None]
    ranked = decoding.suppressed(corners, scores.swapaxes(1, 2), threshold=score_threshold, **cuts)

    places, counts = first_true(ranked.stays.reshape(batch, -1), post_nms_topn)
    rows = picked(decoding.detection_rows(ranked, counting(classes), batch), places)
    near, far = np.maximum(rows[..., 3:5] * picture, 0), np.minimum(rows[..., 5:] * picture, picture - 1)
    packed = _packed(np.concatenate([near, far, rows[..., 2:3], rows[..., 1:2]], 2).swapaxes(1, 2), counts)
    return [packed if out_box_dim == 2 else packed.reshape(batch, 6, -1), in_eight_columns(counts)]


def _packed(fields: Any, counts: Any) -> Any:
    """The first `counts` values of each of the six rows of `fields` (N, 6, k), one row after another."""
    batch, _, length = fields.shape
    counts, order = counts[..., None], counting(length)
    slots = np.where(order < counts, np.arange(6)[:, None] * counts + (order + 1), 0)  # slot 0 takes the others
    return applied("Scatter", fields.reshape(batch, -1), slots.reshape(batch, -1), size=[6 * length + 1])[:, 1:]
