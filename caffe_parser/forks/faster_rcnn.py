"""Fast and Faster R-CNN."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.forks.bvlc.activation import dropout as stock_dropout
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, positive

fork = Fork("faster-rcnn", "Faster R-CNN", "rbgirshick/py-faster-rcnn")

RATIOS, SCALES = (0.5, 1.0, 2.0), (8.0, 16.0, 32.0)
CELL_FIELDS = {"pooled_h": 0, "pooled_w": 0, "spatial_scale": 1.0}
_CUTS = {"pre_nms_topn": 6000, "post_nms_topn": 300, "nms_thresh": 0.7, "min_size": 16.0}
_CONFIG: dict[str, Any] = {**_CUTS, "base_size": 16.0, "ratios": RATIOS}  # as in lib/fast_rcnn/config.py
_PARAM_STR = "python_param.param_str"


def anchors(
    base: float, ratios: Sequence[float], scales: Sequence[float], rounded: Callable[[float], float]
) -> list[float]:
    """Four corners for each ratio and, within it, each scale."""
    if not 0 < len(ratios) * len(scales) <= limits.CELL_BOXES or min(base, *ratios, *scales) <= 0:
        raise LayerError(f"there must be 1 to {limits.CELL_BOXES} anchors, with a positive size, ratio and scale")
    centre, corners = (base - 1) / 2, []
    for ratio in ratios:
        width = rounded(math.sqrt(base * base / ratio))
        for scale in scales:
            x, y = (width * scale - 1) / 2, (rounded(width * ratio) * scale - 1) / 2
            corners += [centre - x, centre - y, centre + x, centre + y]
    return corners


def _param_str(text: str) -> tuple[float, list[float], list[str]]:
    """`feat_stride`, `scales` and the other keys."""
    import yaml

    try:
        if len(text) > limits.NAME_BYTES or "*" in text:  # an alias could blow up
            raise ValueError
        written = dict(yaml.safe_load(text))
        numbers = [float(number) for number in (written.pop("feat_stride"), *written.pop("scales", SCALES))]
        if not all(0 < number < 2**31 for number in numbers):
            raise ValueError
    except (yaml.YAMLError, TypeError, ValueError, KeyError, OverflowError, RecursionError):
        help = """write it as "'feat_stride': 16 \\n'scales': [8, 16, 32]\""""
        raise LayerError("param_str is not YAML with a positive `feat_stride`", field=_PARAM_STR, help=help) from None
    return numbers[0], numbers[1:], list(map(str, written))


@fork.parses("Python:rpn.proposal_layer.ProposalLayer", bottoms=3, tops=(1, 2), in_place=False)
def python_proposal(layer: Message, op: OpBuilder) -> Tops:
    """Recognised by name and never imported."""
    stride, scales, others = _param_str(layer.python_param.param_str.replace("!!python/tuple", ""))
    settings: dict[str, Any] = {key: op.setting(key, default) for key, default in _CONFIG.items()}
    for key in others:
        if key not in settings or not op.setting(key, ""):
            setting = f"say what yours does with --set {layer.name}.{key}=VALUE"
            help = setting if key in settings else "remove it, or use --plugin"
            message = f"py-faster-rcnn ignores `{key}` in param_str, but other forks read it"
            raise LayerError(message, field=_PARAM_STR, code="ambiguous-dialect", help=help)
    shown = (f"{key}={','.join(f'{n:g}' for n in np.ravel(value))}" for key, value in settings.items())
    op.note(f"py-faster-rcnn's proposals, with {' '.join(shown)}; --set {layer.name}.KEY=VALUE changes them")
    return op.add_many(
        "RegionProposal",
        *op.bottoms,
        anchors=anchors(settings["base_size"], settings["ratios"], scales, round),  # halves go to even
        feat_stride=stride,
        min_size=settings["min_size"],
        pre_nms_topn=settings["pre_nms_topn"],
        post_nms_topn=settings["post_nms_topn"],
        iou_threshold=settings["nms_thresh"],
        keep_small=False,
    )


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
