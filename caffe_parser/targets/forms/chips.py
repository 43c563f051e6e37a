"""What Ascend's chips need said otherwise, in ONNX and in AIR alike.

They compute in float16 by default, so no index here is ever a float. A float that becomes one is small.
"""

from typing import Any

import numpy as np

from caffe_parser.ops import decoding
from caffe_parser.ops.built_in import call
from caffe_parser.ops.selection import applied, counting, first_true, picked
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.mappers import Mappers

CHIPS = Mappers()

_MOST_RANKED, _MOST_KEPT = 2000, 700  # by the NMS kernel, in one group
# That kernel multiplies corners by 0.001 in float16, so it needs pixels. Powers of two change no overlap.
_PIXELS, _AREA_SCALE = 1024, 1 / 16


@CHIPS.maps("Survivors")
def survivors(g: FormBuilder, boxes: Any, running: Any, *, iou_threshold: float, most: int, in_pixels: bool) -> Any:
    """More boxes than the kernel takes go in blocks. The boxes that one block keeps suppress those of later ones."""
    boxes, count = boxes * (1 if in_pixels else _PIXELS), int(boxes.shape[1])
    most = min(most or count, count)
    step, parts = _MOST_RANKED if most <= _MOST_KEPT else _MOST_KEPT, []
    while True:
        (block, boxes), (stays, running) = (_halves(x, step) for x in (boxes, running))
        limit = min(most, block.shape[1])
        parts.append(stays := applied("Survivors", block, stays, iou_threshold=iou_threshold, most=limit))
        if boxes is None:
            break
        places, found = first_true(stays, limit)
        kept = np.where((counting(limit) < found)[..., None], picked(block, places), 0)
        running = running & ~(decoding.overlaps(kept * _AREA_SCALE, boxes * _AREA_SCALE).max(1) > iou_threshold)
    if len(parts) == 1:
        return stays
    stays = np.concatenate(parts, 1)
    return stays & (np.cumsum(stays, 1) < most + 1) if most < count else stays


def _halves(x: Any, first: int) -> tuple[Any, Any]:
    return (x[:, :first], x[:, first:]) if x.shape[1] > first else (x, None)


@CHIPS.maps("ArgMax")
def argmax(g: FormBuilder, x: Any, *, axis: int, top_k: int, out_max_val: bool) -> Any:
    """Caffe gives a tie to the larger index. The chips give it to the smaller, and have no setting for that."""
    last = x.shape[axis] - 1
    if top_k == 1:
        return x.max(axis, keepdims=True) if out_max_val else last - np.flip(x, axis).argmax(axis, keepdims=True)
    backwards = np.flip(x, axis).swapaxes(axis, -1) if axis < x.ndim - 1 else np.flip(x, axis)
    order = applied("TopK", backwards, k=[top_k])
    y = call("GatherElements", backwards, order, axis=-1) if out_max_val else last - order
    return y.swapaxes(axis, -1) if axis < x.ndim - 1 else y
