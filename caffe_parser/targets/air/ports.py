"""The ports of the GE ops that we write, as CANN's operator headers declare them.

`?` marks an optional port, and `*` one that stands for any number, named x0, x1, ...
"""

_UNARY = (
    "Abs BNLL Cast Elu Exp FlattenV2 Identity LeakyRelu Log LRN Mish MVN Permute Pooling Power Reduction Relu6 "
    "ReverseV2D ShuffleChannel Sigmoid SoftmaxV2 Squeeze Tanh Threshold TileWithAxis Upsample"
)

# The inputs, and then the outputs.
PORTS: dict[str, tuple[str, str]] = dict.fromkeys(_UNARY.split(), ("x", "y")) | {
    "ArgMaxV2": ("x dimension", "y"),
    "Bias": ("x bias", "y"),
    "BNInference": ("x mean variance momentum scale? offset?", "y"),
    "ClipByValue": ("x clip_value_min clip_value_max", "y"),
    "ConcatD": ("x*", "y"),
    "Const": ("", "y"),
    "Conv2D": ("x filter bias? offset_w?", "y"),
    "Crop": ("x size", "y"),
    "Data": ("", "y"),
    "Deconvolution": ("x filter bias? offset_w?", "y"),
    "Eltwise": ("x*", "y"),
    "FullyConnection": ("x w b? offset_w?", "y"),
    "GatherV2": ("x indices axis", "y"),
    "LSTM": ("x cont w_x bias w_h x_static? h_0? c_0? w_x_static?", "h h_t c_t"),
    "Normalize": ("x1 x2", "y"),
    "PRelu": ("x weight", "y"),
    "ReduceMax": ("x axes", "y"),
    "Reshape": ("x shape", "y"),
    "ResizeBilinearV2": ("x size", "y"),
    "Scale": ("x scale bias?", "y"),
    "SplitVD": ("x", "y*"),
    "SSDDetectionOutput": ("bbox_delta score anchors", "out_boxnum y"),
    "Sub": ("x1 x2", "y"),
}


def port_names(ports: str, count: int) -> list[str]:
    """Every port in order, where `count` values are at hand for a dynamic one."""
    return [f"{ports[:-1]}{n}" for n in range(count)] if ports.endswith("*") else ports.replace("?", "").split()


def optional_ports(ports: str) -> list[str]:
    return [port[:-1] for port in ports.split() if port.endswith("?")]
