"""Region proposals, and pooling over regions."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import positive, written_fields
from caffe_parser.frontend.registry import Tops, parses
from caffe_parser.graph import Edge

_RATIOS, _SCALES = (0.5, 1.0, 2.0), (8.0, 16.0, 32.0)
_ASCEND_CUTS = {"pre_nms_topn": 3000, "post_nms_topn": 304}
_PARAM_STR = "python_param.param_str"


def _anchors(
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


@parses(
    "Proposal",
    bottoms=3,
    tops=(1, 2),
    in_place=False,
    origin="PVANet, Ascend",
    dialects={"pvanet": "PVANet's C++ layer", "ascend": "the same, with the defaults of Ascend's schema"},
)
def parse_proposal(layer: LayerParameter, op: OpBuilder) -> Tops:
    param = layer.proposal_param
    written = written_fields(param)
    ascend = op.dialect("ascend" if written & {"iou_threshold", "output_actual_rois_num"} else "pvanet") == "ascend"
    if param.output_actual_rois_num:
        field = "proposal_param.output_actual_rois_num"
        help = "remove it and its top: the regions are not padded here"
        raise LayerError("`output_actual_rois_num` is not supported", field=field, code="unsupported", help=help)
    ratios, scales = param.ratio or _RATIOS * ascend, param.scale or _SCALES * ascend
    cuts = {
        name: default if ascend and name not in written else positive(param, f"proposal_param.{name}")
        for name, default in _ASCEND_CUTS.items()
    }
    rois, scores = op.add_many(
        "RegionProposal",
        *op.bottoms,
        anchors=_anchors(param.base_size, ratios, scales, lambda size: math.floor(size + 0.5)),
        feat_stride=param.feat_stride,
        min_size=param.min_size,
        iou_threshold=param.iou_threshold if "iou_threshold" in written else param.nms_thresh,
        keep_small=True,
        **cuts,
    )
    return [rois, op.reshape(scores, [], axis=1)] if len(layer.top) == 2 else rois


def _param_str(text: str) -> tuple[float, list[float], list[str]]:
    """`feat_stride`, `scales` and the other keys."""
    import yaml

    try:
        if len(text) > limits.NAME_BYTES or "*" in text:  # an alias could blow up
            raise ValueError
        written = dict(yaml.safe_load(text))
        numbers = [float(number) for number in (written.pop("feat_stride"), *written.pop("scales", _SCALES))]
        if not all(0 < number < 2**31 for number in numbers):
            raise ValueError
    except (yaml.YAMLError, TypeError, ValueError, KeyError, OverflowError, RecursionError):
        help = """write it as "'feat_stride': 16 \\n'scales': [8, 16, 32]\""""
        raise LayerError("param_str is not YAML with a positive `feat_stride`", field=_PARAM_STR, help=help) from None
    return numbers[0], numbers[1:], list(map(str, written))


@parses("Python:rpn.proposal_layer.ProposalLayer", bottoms=3, tops=(1, 2), in_place=False, origin="py-faster-rcnn")
def parse_python_proposal(layer: LayerParameter, op: OpBuilder) -> Tops:
    """Recognised by name and never imported. The defaults are those of lib/fast_rcnn/config.py."""
    stride, scales, others = _param_str(layer.python_param.param_str.replace("!!python/tuple", ""))
    defaults: dict[str, Any] = {
        "pre_nms_topn": 6000,
        "post_nms_topn": 300,
        "nms_thresh": 0.7,
        "min_size": 16.0,
        "base_size": 16.0,
        "ratios": _RATIOS,
    }
    settings = {key: op.setting(key, default) for key, default in defaults.items()}
    for key in others:
        if key not in settings or not op.setting(key, ""):
            help = (
                f"say what yours does with --set {layer.name}.{key}=VALUE"
                if key in settings
                else "remove it, or use --plugin"
            )
            message = f"py-faster-rcnn ignores `{key}` in param_str, but other forks read it"
            raise LayerError(message, field=_PARAM_STR, code="ambiguous-dialect", help=help)
    shown = (f"{key}={','.join(f'{n:g}' for n in np.ravel(value))}" for key, value in settings.items())
    op.note(f"py-faster-rcnn's proposals, with {' '.join(shown)}; --set {layer.name}.KEY=VALUE changes them")
    return op.add_many(
        "RegionProposal",
        *op.bottoms,
        anchors=_anchors(settings["base_size"], settings["ratios"], scales, round),  # halves go to even
        feat_stride=stride,
        min_size=settings["min_size"],
        pre_nms_topn=settings["pre_nms_topn"],
        post_nms_topn=settings["post_nms_topn"],
        iou_threshold=settings["nms_thresh"],
        keep_small=False,
    )


def _pooled(param: Any, path: str) -> dict[str, int]:
    return {name: positive(param, f"{path}.{name}") for name in ("pooled_h", "pooled_w")}


@parses("ROIPooling", bottoms=2, in_place=False, origin="Fast R-CNN")
def parse_roi_pooling(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.roi_pooling_param
    if param.pad_ratio:
        raise LayerError(
            "`pad_ratio` is supported in ROIAlign only",
            field="roi_pooling_param.pad_ratio",
            code="unsupported",
            help="add the layer with --plugin",
        )
    scale = positive(param, "roi_pooling_param.spatial_scale")
    return op.add(
        "ROIPooling",
        *op.bottoms,
        **_pooled(param, "roi_pooling_param"),
        spatial_scale_h=scale,
        spatial_scale_w=scale,
    )


@parses("PSROIPooling", bottoms=2, in_place=False, origin="R-FCN")
def parse_psroi_pooling(layer: LayerParameter, op: OpBuilder) -> Edge:
    names = ("output_dim", "group_size", "spatial_scale")
    attributes = {name: positive(layer.psroi_pooling_param, f"psroi_pooling_param.{name}") for name in names}
    return op.add("PositionSensitivePooling", *op.bottoms, **attributes)


@parses(
    "ROIAlign",
    bottoms=2,
    in_place=False,
    origin="Cambricon, Cascade R-CNN",
    dialects={
        "caffe2": "the mean of samples in each cell (the forks that take maxima are not supported)",
        "cascade": "Cascade R-CNN's one sample at each corner",
    },
)
def parse_roi_align(layer: LayerParameter, op: OpBuilder) -> Edge:
    path, evident = "roi_align_param", "caffe2" if layer.roi_align_param.HasField("sampling_ratio") else None
    if layer.HasField("roi_pooling_param"):
        path, evident = "roi_pooling_param", "cascade"
    param = getattr(layer, path)
    attributes = _pooled(param, path) | {"spatial_scale": positive(param, f"{path}.spatial_scale")}
    if op.dialect(evident) == "cascade":
        return op.add("ROIAlignGrid", *op.bottoms, **attributes, pad_ratio=layer.roi_pooling_param.pad_ratio)
    return op.add(
        "ROIAlignAverage",
        *op.bottoms,
        **attributes,
        sampling_ratio=max(layer.roi_align_param.sampling_ratio, 0),
    )
