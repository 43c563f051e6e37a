"""Fast and Faster R-CNN."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.forks.bvlc.activation import dropout as stock_dropout
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, positive
from caffe_parser.frontend.param_str import PARAM_STR, numbers, param_str

fork = Fork("faster-rcnn", "Faster R-CNN", "rbgirshick/py-faster-rcnn", "Fast R-CNN, Faster R-CNN")

RATIOS, SCALES = (0.5, 1.0, 2.0), (8.0, 16.0, 32.0)
CELL_FIELDS = {"pooled_h": 0, "pooled_w": 0, "spatial_scale": 1.0}
CUTS = {"pre_nms_topn": 6000, "post_nms_topn": 300, "nms_thresh": 0.7, "min_size": 16.0}
_CONFIG: dict[str, Any] = {**CUTS, "base_size": 16.0, "ratios": RATIOS}  # as in lib/fast_rcnn/config.py


def anchors(
    base: float,
    ratios: Sequence[float],
    scales: Sequence[float],
    rounded: Callable[[float], float],
    area: Callable[[float], float] = float,
) -> list[float]:
    """Four corners for each ratio and, within it, each scale. Forks differ in how they round a side and an area."""
    if not 0 < len(ratios) * len(scales) <= limits.CELL_BOXES or min(base, *ratios, *scales) <= 0:
        raise LayerError(f"there must be 1 to {limits.CELL_BOXES} anchors, with a positive size, ratio and scale")
    centre, corners = (base - 1) / 2, []
    for ratio in ratios:
        width = rounded(math.sqrt(area(base * base / ratio)))
        for scale in scales:
            x, y = (width * scale - 1) / 2, (rounded(width * ratio) * scale - 1) / 2
            corners += [centre - x, centre - y, centre + x, centre + y]
    return corners


def configured(op: OpBuilder, whose: str, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a project keeps outside the prototxt, as the user leaves or changes them."""
    settings = {key: op.setting(key, default) for key, default in defaults.items()}
    shown = (f"{key}={','.join(f'{n:g}' for n in np.ravel(value))}" for key, value in settings.items())
    op.note(f"{whose}, with {' '.join(shown)}; --set {op.name}.KEY=VALUE changes them")
    return settings


def proposals(op: OpBuilder, stride: float, first: Sequence[float], cuts: Mapping[str, Any]) -> Tops:
    """The regions and their scores, from the `first` cell's anchors. `cuts` has the keys of `CUTS`."""
    return op.add_many(
        "RegionProposal",
        *op.bottoms,
        anchors=first,
        feat_stride=stride,
        min_size=cuts["min_size"],
        pre_nms_topn=cuts["pre_nms_topn"],
        post_nms_topn=cuts["post_nms_topn"],
        iou_threshold=cuts["nms_thresh"],
        keep_small=False,
    )


@fork.parses("Python:rpn.proposal_layer.ProposalLayer", bottoms=3, tops=(1, 2), in_place=False)
def python_proposal(layer: Message, op: OpBuilder, whose: str = "py-faster-rcnn", **config: Any) -> Tops:
    """Recognised by name and never imported. A fork may have other defaults in its `config`."""
    written = param_str(layer)
    (stride,), scales = numbers(written, "feat_stride"), numbers(written, "scales", SCALES)
    for key in (key for key in written if key not in ("feat_stride", "scales")):
        if key not in _CONFIG or not op.setting(key, ""):
            setting = f"say what yours does with --set {layer.name}.{key}=VALUE"
            help = setting if key in _CONFIG else "remove it, or use --plugin"
            message = f"py-faster-rcnn ignores `{key}` in param_str, but other forks read it"
            raise LayerError(message, field=PARAM_STR, code="ambiguous-dialect", help=help)
    settings = configured(op, f"{whose}'s proposals", _CONFIG | config)
    first = anchors(settings["base_size"], settings["ratios"], scales, round)  # halves go to even
    return proposals(op, stride, first, settings)


def cells(param: Message) -> dict[str, int]:
    """The fields that all poolings over regions have."""
    return {name: positive(param, name) for name in CELL_FIELDS}


@fork.parses("ROIPooling", bottoms=2, in_place=False, fields={"roi_pooling_param": CELL_FIELDS})
def roi_pooling(layer: Message, op: OpBuilder) -> Tops:
    height, width, scale = cells(layer.roi_pooling_param).values()
    sizes = {"pooled_h": height, "pooled_w": width, "spatial_scale_h": scale, "spatial_scale_w": scale}
    return op.add("ROIPooling", *op.bottoms, **sizes, as_ge=op.choice("op", "plain", ("plain", "ge")) == "ge")


@fork.parses("Dropout", fields={"dropout_param": {"scale_train": True}})
def dropout(layer: Message, op: OpBuilder) -> Tops:
    """Without `scale_train`, it scales in TEST instead."""
    y, param = stock_dropout(layer, op), layer.dropout_param
    return y if param.scale_train else op.add("Power", y, scale=1 - param.dropout_ratio)
