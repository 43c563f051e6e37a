"""The ports of the GE ops that we write, as CANN's operator headers declare them.

`?` marks an optional port, and `*` one that stands for any number, named x0, x1, ...
"""

_UNARY = (
    "Abs BNLL Cast Ceil Cos Elu Exp FlattenV2 Floor Identity LeakyRelu Log LogicalNot LRN Mish MVN Neg Permute Pooling "
    "Power Reduction Relu6 ReverseV2D Rint Shape ShuffleChannel Sigmoid Sign Sin SoftmaxV2 Sqrt Squeeze Tanh Threshold "
    "TileWithAxis Upsample"
)
_BINARY = "Add BatchMatMul Equal FloorDiv Greater LogicalAnd LogicalOr Maximum Minimum Mul Normalize Pow RealDiv Sub"
_REDUCTIONS = "ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum"

# The inputs, and then the outputs.
PORTS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(_UNARY.split(), ("x", "y")),
    **dict.fromkeys(_BINARY.split(), ("x1 x2", "y")),
    **dict.fromkeys(_REDUCTIONS.split(), ("x axes", "y")),
    "ArgMaxV2": ("x dimension", "y"),
    "Bias": ("x bias", "y"),
    "BNInference": ("x mean variance momentum scale? offset?", "y"),
    "BroadcastTo": ("x shape", "y"),
    "ClipByValue": ("x clip_value_min clip_value_max", "y"),
    "ConcatD": ("x*", "y"),
    "Const": ("", "y"),
    "Conv2D": ("x filter bias? offset_w?", "y"),
    "Crop": ("x size", "y"),
    "Cumsum": ("x axis", "y"),
    "Data": ("", "y"),
    "Deconvolution": ("x filter bias? offset_w?", "y"),
    "Eltwise": ("x*", "y"),
    "FullyConnection": ("x w b? offset_w?", "y"),
    "GatherElements": ("x index", "y"),
    "GatherV2": ("x indices axis", "y"),
    "LSTM": ("x cont w_x bias w_h x_static? h_0? c_0? w_x_static?", "h h_t c_t"),
    "PadV3": ("x paddings constant_values?", "y"),
    "PRelu": ("x weight", "y"),
    "Range": ("start limit delta", "y"),
    "Reshape": ("x shape", "y"),
    "ResizeBilinearV2": ("x size", "y"),
    "Scale": ("x scale bias?", "y"),
    "SelectV2": ("condition then else", "result"),
    "SplitVD": ("x", "y*"),
    "SSDDetectionOutput": ("bbox_delta score anchors", "out_boxnum y"),
    "StridedSlice": ("x begin end strides", "y"),
    "Transpose": ("x perm", "y"),
}


def port_names(ports: str, count: int) -> list[str]:
    """Every port in order, where `count` values are at hand for a dynamic one."""
    return [f"{ports[:-1]}{n}" for n in range(count)] if ports.endswith("*") else ports.replace("?", "").split()


def optional_ports(ports: str) -> list[str]:
    return [port[:-1] for port in ports.split() if port.endswith("?")]
