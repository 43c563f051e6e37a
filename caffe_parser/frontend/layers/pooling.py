"""Pooling and SPP."""

from caffe_parser._generated.caffe_pb2 import AVE, MAX, STOCHASTIC, LayerParameter, PoolingParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import ND_FIELDS, height_and_width, positive, refuse_unread
from caffe_parser.frontend.registry import Tops, parses
from caffe_parser.graph import Edge
from caffe_parser.graph.shape import fixed, with_rank
from caffe_parser.ops.pooling import AVERAGE, CEIL, FLOOR

_PATH = "pooling_param"


def _mode(method: int, path: str) -> int:
    if method == STOCHASTIC:
        help = "use AVE or MAX, and retrain"
        raise LayerError(
            "stochastic pooling has no CPU code in Caffe", field=f"{path}.pool", code="unsupported", help=help
        )
    return AVERAGE if method == AVE else MAX


def _pair(param: PoolingParameter, stem: str, name: str) -> tuple[int, int]:
    return height_and_width(param, _PATH, stem, name) or (getattr(param, name),) * 2


def _rounding(param: PoolingParameter, op: OpBuilder) -> int:
    floor = param.round_mode == param.FLOOR
    if param.HasField("round_mode") and param.HasField("ceil_mode") and floor == param.ceil_mode:
        raise LayerError("`round_mode` and `ceil_mode` disagree", field=f"{_PATH}.ceil_mode", help="keep one")
    if floor or not param.ceil_mode:
        return FLOOR
    return FLOOR if param.torch_pooling and op.dialect(None) == "torch" else CEIL


@parses(
    "Pooling",
    tops=(1, 2),
    in_place=False,
    dialects={
        "torch": "`torch_pooling` rounding sizes down, as in TensorRT",
        "nvcaffe": "`torch_pooling` ignored, as in NVIDIA's fork",
    },
)
def parse_pooling(layer: LayerParameter, op: OpBuilder) -> Tops:
    """The second top of a MAX pooling is the place of each maximum."""
    param = layer.pooling_param
    refuse_unread(param, _PATH, ND_FIELDS, "NdPooling")
    mode, with_mask = _mode(param.pool, _PATH), len(layer.top) == 2
    window, stride, pad = (
        _pair(param, "kernel", "kernel_size"),
        _pair(param, "stride", "stride"),
        _pair(param, "pad", "pad"),
    )
    if with_mask and mode != MAX:
        raise LayerError("only MAX pooling has a second top", field="top")
    if mode == AVERAGE and any(pad) and not param.avg_include_pad:
        message = "only some of Intel's engines read `avg_include_pad`, so the result depends on the build"
        raise LayerError(
            message,
            field=f"{_PATH}.avg_include_pad",
            code="unsupported",
            help="remove it to count the padding",
        )
    if param.global_pooling:
        if any(window) or any(pad) or stride != (1, 1):
            raise LayerError("global pooling takes no kernel, pad or stride", field=_PATH, help="remove them")
        if not with_mask:
            return op.add("Pooling", op.bottom, mode=mode, global_pooling=True)
        height, width = (fixed(size, "the map's size") for size in with_rank(op.bottom.shape, 4)[2:])
        window = (height, width)
    if 0 in window or 0 in stride:
        help = "give `kernel_size`, or both `kernel_h` and `kernel_w`, and likewise the stride"
        raise LayerError("the kernel and the stride must be above 0 on both axes", field=_PATH, help=help)
    if pad[0] >= window[0] or pad[1] >= window[1]:
        raise LayerError("the padding must be smaller than the kernel", field=f"{_PATH}.pad")
    geometry = {
        "window": window,
        "stride": stride,
        "pad": (pad[0], pad[0], pad[1], pad[1]),
        "ceil_mode": _rounding(param, op),
    }
    if with_mask:
        return op.add_many("MaxPoolWithMask", op.bottom, **geometry)
    return op.add("Pooling", op.bottom, mode=mode, **geometry)


@parses("SPP", in_place=False)
def parse_spp(layer: LayerParameter, op: OpBuilder) -> Edge:
    height, mode = (
        positive(layer.spp_param, "spp_param.pyramid_height"),
        _mode(layer.spp_param.pool, "spp_param"),
    )
    if height > 16:
        raise LayerError(
            "the pyramid has more bins than a blob can hold",
            field="spp_param.pyramid_height",
            code="too-large",
        )
    if height == 1:  # a single level is not flattened
        return op.add("Pooling", op.bottom, mode=mode, global_pooling=True)
    return op.add("SpatialPyramid", op.bottom, pyramid_height=height, mode=mode)
