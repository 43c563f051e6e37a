"""The ports of the GE ops that we write, as CANN's operator headers declare them.

`?` marks an optional port, and `*` one that stands for any number, named x0, x1, ...
"""

_UNARY = (
    "Abs AvgPool3D BNLL Cast Ceil Cos Elu Exp FlattenV2 Floor Identity LeakyRelu Log LogicalNot LRN MaxPool3D Mish MVN "
    "Neg Permute Pooling Power Reduction Relu6 ReverseV2D Rint Shape ShuffleChannel Sigmoid Sign Sin SoftmaxV2 Sqrt "
    "Squeeze Tanh Threshold TileWithAxis Upsample"
)
_BINARY = "Add BatchMatMul Equal FloorDiv Greater LogicalAnd LogicalOr Maximum Minimum Mul Normalize Pow RealDiv Sub"
_REDUCTIONS = "ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum"

# The inputs, and then the outputs.
PORTS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(_UNARY.split(), ("x", "y")),
    **dict.fromkeys(_BINARY.split(), ("x1 x2", "y")),
    **dict.fromkeys(_REDUCTIONS.split(), ("x axes", "y")),
    "ArgMaxV2": ("x dimension", "y"),
    "AscendDequant": ("x deq_scale", "y"),
    "AscendQuant": ("x", "y"),
    "Bias": ("x bias", "y"),
    "BNInference": ("x mean variance momentum scale? offset?", "y"),
    "BroadcastTo": ("x shape", "y"),
    "ClipByValue": ("x clip_value_min clip_value_max", "y"),
    "ConcatD": ("x*", "y"),
    "Const": ("", "y"),
    "Conv2D": ("x filter bias? offset_w?", "y"),
    "Conv3D": ("x filter bias? offset_w?", "y"),
    "Conv3DTranspose": ("input_size x filter bias? offset_w?", "y"),
    "Crop": ("x size", "y"),
    "Cumsum": ("x axis", "y"),
    "Data": ("", "y"),
    "Deconvolution": ("x filter bias? offset_w?", "y"),
    "Eltwise": ("x*", "y"),
    "FSRDetectionOutput": ("rois bbox_delta score im_info actual_rois_num?", "actual_bbox_num box"),
    "FullyConnection": ("x w b? offset_w?", "y"),
    "GatherElements": ("x index", "y"),
    "GatherV2": ("x indices axis", "y"),
    "LSTM": ("x cont w_x bias w_h x_static? h_0? c_0? w_x_static?", "h h_t c_t"),
    "NonMaxSuppressionV6": ("boxes scores max_output_size? iou_threshold? score_threshold?", "selected_indices"),
    "PadV3": ("x paddings constant_values?", "y"),
    "PRelu": ("x weight", "y"),
    "Proposal": ("cls_prob bbox_delta im_info", "rois actual_rois_num"),
    "Range": ("start limit delta", "y"),
    "Reshape": ("x shape", "y"),
    "ResizeBilinearV2": ("x size", "y"),
    "ReverseSequence": ("x seq_lengths", "y"),
    "ROIAlign": ("features rois rois_n?", "y"),
    "ROIPooling": ("x rois roi_actual_num?", "y"),
    "Scale": ("x scale bias?", "y"),
    "ScatterElements": ("data indices updates", "y"),
    "SelectV2": ("condition then else", "result"),
    "SplitVD": ("x", "y*"),
    "SSDDetectionOutput": ("bbox_delta score anchors", "out_boxnum y"),
    "StridedSlice": ("x begin end strides", "y"),
    "TopKV2": ("x k", "values indices"),
    "Transpose": ("x perm", "y"),
    "Yolo": ("x", "coord_data obj_prob classes_prob"),
    "YoloV2DetectionOutput": ("coord_data obj_prob classes_prob img_info", "box_out box_out_num"),
    "YoloV3DetectionOutputV2": ("x*", "box_out box_out_num"),
}


def port_names(ports: str, count: int) -> list[str]:
    """Every port in order, where `count` values are at hand for a dynamic one."""
    return [f"{ports[:-1]}{n}" for n in range(count)] if ports.endswith("*") else ports.replace("?", "").split()


def optional_ports(ports: str) -> list[str]:
    return [port[:-1] for port in ports.split() if port.endswith("?")]
