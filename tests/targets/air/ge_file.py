"""An AIR file read back, and held to the rules of GE's loader and to its ops' signatures.

The signatures restate CANN's operator headers. They share nothing with the writer.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caffe_parser._generated import ge_ir_pb2 as ge

DTYPES = {ge.DT_FLOAT: "<f4", ge.DT_INT32: "<i4", ge.DT_INT64: "<i8", ge.DT_BOOL: "?"}
DTYPES |= {ge.DT_INT8: "i1", ge.DT_UINT64: "<u8"}


class TypeCode(int):
    """An attribute that is a type: 0 is float32, and 3 int32."""


# Inputs; outputs; attributes. `?` is optional and `*` dynamic. An attribute gives its default, or else its type.
_CONVOLUTION = {"dilations": [1, 1, 1, 1], "groups": 1, "offset_x": 0}
_BASE = {"base": -1.0, "scale": 1.0, "shift": 0.0}
_UNARY = "Abs BNLL Ceil Cos Floor Identity LogicalNot Mish Neg Relu6 Rint Sigmoid Sign Sin Sqrt Tanh"
_BINARY = "Add Equal FloorDiv Greater LogicalAnd LogicalOr Maximum Minimum Mul Pow RealDiv Sub"
_REDUCTIONS = "ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum"
# Those that GE has for Caffe alone, and that take at most four axes.
_CAFFES = """Bias BNInference Conv2D Crop Deconvolution Eltwise FlattenV2 FullyConnection LRN LSTM MVN Normalize Permute
    Pooling Power PRelu Reduction Scale ShuffleChannel SSDDetectionOutput Threshold Upsample"""
_VOLUME = {"strides": [int], "pads": [int], "data_format": "NDHWC"}
_VOLUME_CONVOLUTION = {**_VOLUME, **_CONVOLUTION, "dilations": [1, 1, 1, 1, 1]}
_YOLO = {"biases": [float], "coords": 4, "relative": True, "pre_nms_topn": 512, "post_nms_topn": 512}
_YOLO |= {"obj_threshold": 0.5, "score_threshold": 0.5, "iou_threshold": 0.45}
SIGNATURES = {
    **dict.fromkeys(_UNARY.split(), ("x", "y", {})),
    **dict.fromkeys(_BINARY.split(), ("x1 x2", "y", {})),
    **dict.fromkeys(_REDUCTIONS.split(), ("x axes", "y", {"keep_dims": False})),
    "Data": ("x", "y", {"index": 0}),
    "Const": ("", "y", {"value": np.ndarray}),
    "AscendQuant": ("x", "y", {"scale": float, "offset": float}),
    "AscendDequant": ("x deq_scale", "y", {"dtype": 0}),
    "Conv2D": (
        "x filter bias? offset_w?",
        "y",
        {"strides": [int], "pads": [int], "data_format": "NHWC", **_CONVOLUTION},
    ),
    "Deconvolution": (
        "x filter bias? offset_w?",
        "y",
        {"strides": [1, 1], "pads": [0, 0, 0, 0], "data_format": "NCHW", **_CONVOLUTION},
    ),
    "FullyConnection": ("x w b? offset_w?", "y", {"num_output": int, "transpose": False, "axis": 1}),
    "Pooling": (
        "x",
        "y",
        {"mode": 0, "global_pooling": False, "window": [1, 1], "stride": [1, 1], "pad": [0, 0, 0, 0], "ceil_mode": 0},
    ),
    "LRN": ("x", "y", {"depth_radius": 5, "bias": 1.0, "alpha": 1.0, "beta": 0.5, "norm_region": "ACROSS_CHANNELS"}),
    "BNInference": (
        "x mean variance momentum scale? offset?",
        "y",
        {"epsilon": 1e-5, "use_global_stats": True, "mode": 1},
    ),
    "Scale": ("x scale bias?", "y", {"axis": 1, "num_axes": 1, "scale_from_blob": True}),
    "Bias": ("x bias", "y", {"axis": 1, "num_axes": 1, "bias_from_blob": True}),
    "Eltwise": ("x*", "y", {"N": int, "mode": 1, "coeff": []}),
    "ConcatD": ("x*", "y", {"concat_dim": int, "N": 1}),
    "SplitVD": ("x", "y*", {"size_splits": [int], "split_dim": int, "num_split": int}),
    "SoftmaxV2": ("x", "y", {"axes": [-1]}),
    "LeakyRelu": ("x", "y", {"negative_slope": 0.0}),
    "PRelu": ("x weight", "y", {}),
    "Elu": ("x", "y", {"alpha": 1.0}),
    "Power": ("x", "y", {"power": 1.0, "scale": 1.0, "shift": 0.0}),
    "Exp": ("x", "y", _BASE),
    "Log": ("x", "y", _BASE),
    "Threshold": ("x", "y", {"threshold": 0.0}),
    "Reshape": ("x shape", "y", {"axis": 0, "num_axes": -1, "shape": [0]}),
    "FlattenV2": ("x", "y", {"axis": 1, "end_axis": -1}),
    "Crop": ("x size", "y", {"axis": 2, "offsets": [int]}),
    "TileWithAxis": ("x", "y", {"axis": 1, "tiles": int}),
    "Reduction": ("x", "y", {"operation": 1, "axis": 0, "coeff": 1.0}),
    "MVN": ("x", "y", {"normalize_variance": True, "across_channels": False, "eps": 1e-9}),
    "LSTM": (
        "x cont w_x bias w_h x_static? h_0? c_0? w_x_static?",
        "h h_t c_t",
        {"num_output": 0, "expose_hidden": False},
    ),
    "Permute": ("x", "y", {"order": [0]}),
    "Normalize": ("x1 x2", "y", {"across_spatial": True, "channel_shared": True, "eps": 1e-10}),
    "SSDDetectionOutput": (
        "bbox_delta score anchors",
        "out_boxnum y",
        {
            "num_classes": 2,
            "share_location": True,
            "background_label_id": 0,
            "iou_threshold": 0.3,
            "top_k": 200,
            "eta": 1.0,
            "variance_encoded_in_target": False,
            "code_type": 1,
            "keep_top_k": -1,
            "confidence_threshold": 0.0,
        },
    ),
    "Upsample": ("x", "y", {"scale": 1.0, "stride_h": 2, "stride_w": 2}),
    "ShuffleChannel": ("x", "y", {"group": 1}),
    "ReverseV2D": ("x", "y", {"axis": [int]}),
    "ResizeBilinearV2": ("x size", "y", {"align_corners": False, "half_pixel_centers": False}),
    "ArgMaxV2": ("x dimension", "y", {"dtype": TypeCode(9)}),
    "Cast": ("x", "y", {"dst_type": int}),
    "ClipByValue": ("x clip_value_min clip_value_max", "y", {}),
    "GatherV2": ("x indices axis", "y", {}),
    "Squeeze": ("x", "y", {"axis": [int]}),
    "BatchMatMul": ("x1 x2", "y", {"adj_x1": False, "adj_x2": False}),
    "BroadcastTo": ("x shape", "y", {}),
    "Cumsum": ("x axis", "y", {"exclusive": False, "reverse": False}),
    "GatherElements": ("x index", "y", {"dim": 0}),
    "PadV3": ("x paddings constant_values?", "y", {"mode": "constant", "paddings_contiguous": True}),
    "Range": ("start limit delta", "y", {}),
    "SelectV2": ("condition then else", "result", {}),
    "Shape": ("x", "y", {"dtype": 3}),
    "StridedSlice": ("x begin end strides", "y", {}),
    "Transpose": ("x perm", "y", {}),
    "TopKV2": ("x k", "values indices", {"sorted": True, "dim": -1, "largest": True}),
    "ScatterElements": ("data indices updates", "y", {"axis": 0}),
    "ReverseSequence": ("x seq_lengths", "y", {"seq_dim": int, "batch_dim": 0}),
    "Conv3D": ("x filter bias? offset_w?", "y", _VOLUME_CONVOLUTION),
    "Conv3DTranspose": ("input_size x filter bias? offset_w?", "y", _VOLUME_CONVOLUTION),
    "MaxPool3D": ("x", "y", {"ksize": [int], "padding": str, **_VOLUME}),
    "AvgPool3D": ("x", "y", {"ksize": [int], "count_include_pad": True, **_VOLUME}),
    "NonMaxSuppressionV6": (
        "boxes scores max_output_size? iou_threshold? score_threshold?",
        "selected_indices",
        {"center_point_box": 0, "max_boxes_size": 0},
    ),
    "Proposal": (
        "cls_prob bbox_delta im_info",
        "rois actual_rois_num",
        {"feat_stride": 16.0, "base_size": 16.0, "min_size": 16.0, "ratio": [0.5, 1.0, 2.0], "scale": [8.0, 16.0, 32.0]}
        | {"pre_nms_topn": 3000, "post_nms_topn": 304, "iou_threshold": 0.7, "output_actual_rois_num": False},
    ),
    "ROIPooling": (
        "x rois roi_actual_num?",
        "y",
        {"pooled_h": int, "pooled_w": int, "spatial_scale_h": float, "spatial_scale_w": float},
    ),
    "ROIAlign": (
        "features rois rois_n?",
        "y",
        {"spatial_scale": float, "pooled_height": int, "pooled_width": int, "sample_num": 2, "roi_end_mode": 1},
    ),
    "FSRDetectionOutput": (
        "rois bbox_delta score im_info actual_rois_num?",
        "actual_bbox_num box",
        {"batch_rois": 1, "num_classes": int, "score_threshold": float, "iou_threshold": float},
    ),
    "Yolo": (
        "x",
        "coord_data obj_prob classes_prob",
        {"boxes": 3, "coords": 4, "classes": 80, "yolo_version": "V3", "softmax": False, "background": False},
    ),
    "YoloV2DetectionOutput": (
        "coord_data obj_prob classes_prob img_info",
        "box_out box_out_num",
        {"boxes": 5, "classes": 20, **_YOLO},
    ),
    "YoloV3DetectionOutputV2": (
        "x*",
        "box_out box_out_num",
        {"boxes": 3, "classes": 80, "N": 10, "resize_origin_img_to_net": False, "out_box_dim": 3, **_YOLO},
    ),
}


class Op(NamedTuple):
    name: str
    type: str
    inputs: list  # "<op>:<index>", or "" where open
    attrs: dict  # with the defaults
    outputs: list  # descs


class Model(NamedTuple):
    ops: list
    inputs: list
    outputs: list
    attrs: dict


def read(path):
    model = ge.ModelDef.FromString(Path(path).read_bytes())
    (graph,) = model.graph
    descs = {f"{op.name}:{index}": desc for op in graph.op for index, desc in enumerate(op.output_desc)}
    assert len({op.name for op in graph.op}) == len(graph.op), "names must be unique"
    ops = [_checked(op, descs, Path(path).parent) for op in graph.op]
    by_index = sorted((op.attrs["index"], f"{op.name}:0") for op in ops if op.type == "Data")
    assert by_index == list(enumerate(graph.input))
    assert len(set(graph.output)) == len(graph.output)
    assert set(graph.output) <= descs.keys()
    return Model(ops, list(graph.input), list(graph.output), {key: plain(attr) for key, attr in model.attr.items()})


def plain(attr):
    kind = attr.WhichOneof("value")
    if kind == "list":
        field = {1: "s", 2: "i", 3: "f", 4: "b"}[attr.list.val_type]  # GE drops a list that has no type
        return [item.decode() if field == "s" else item for item in getattr(attr.list, field)]
    return {"s": attr.s.decode(), "dt": TypeCode(attr.dt)}.get(kind, getattr(attr, kind))


def _checked(op, descs, folder):
    assert re.fullmatch(r"[A-Za-z0-9./_-]+", op.name)
    takes, gives, declared = SIGNATURES[op.type]
    attrs = {name: plain(attr) for name, attr in op.attr.items()}
    assert len(op.input) == len(op.input_desc)
    for side, ports, count in (("input", takes, len(op.input)), ("output", gives, len(op.output_desc))):
        names = [f"{ports[0]}{n}" for n in range(count)] if "*" in ports else ports.replace("?", "").split()
        assert attrs.pop(f"_{side}_name_key", []) == names, op.name
        assert attrs.pop(f"_{side}_name_value", []) == list(range(len(names))) == list(range(count))
    optional = re.findall(r"(\w+)\?", takes)
    assert attrs.pop("_opt_input", []) == optional

    for port, link, desc in zip(op.attr["_input_name_key"].list.s, op.input, op.input_desc, strict=True):
        if link or op.type == "Data":
            given = descs[link or f"{op.name}:0"]
            assert (desc.dtype, desc.shape) == (given.dtype, given.shape)
            _check_desc(desc, op.type)
        else:
            assert port.decode() in optional
            assert (desc.dtype, desc.layout) == (ge.DT_UNDEFINED, "FORMAT_RESERVED")
    for desc in op.output_desc:
        assert len(desc.shape.dim) <= (4 if op.type in _CAFFES.split() else 8)
        _check_desc(desc, op.type)

    if op.type == "Const":
        tensor = attrs["value"]
        data = tensor.data
        if "location" in attrs:
            assert not data
            data = np.memmap(folder / attrs.pop("location"), mode="r")
            assert len(data) == attrs.pop("length")
        assert tensor.desc == op.output_desc[0]
        attrs["value"] = np.frombuffer(data, DTYPES[tensor.desc.dtype]).reshape(tensor.desc.shape.dim)
    assert attrs.keys() <= declared.keys(), op.name
    for name, default in declared.items():
        assert name in attrs or not (isinstance(default, type) or default in ([int], [float])), (
            f"{op.name} needs {name}"
        )
        assert _has_type(attrs.setdefault(name, default), default), f"{name} of {op.name}"
    return Op(op.name, op.type, list(op.input), attrs, list(op.output_desc))


def _has_type(value, default):
    if isinstance(default, list):
        return isinstance(value, list) and all(_has_type(item, default[0] if default else float) for item in value)
    return type(value) is (default if isinstance(default, type) else type(default))


def _check_desc(desc, op_type):
    layout = "NCHW" if len(desc.shape.dim) <= 4 else "NCDHW" if "3D" in op_type else "ND"
    assert all(size > 0 or size == -1 for size in desc.shape.dim)
    assert (desc.layout, desc.device_type) == (layout, "NPU")
    assert {name: plain(attr) for name, attr in desc.attr.items()} == {
        "origin_format": layout,
        "origin_shape": list(desc.shape.dim),
        "origin_shape_initialized": True,
        "origin_data_type": ge.DataType.Name(desc.dtype),
    }
