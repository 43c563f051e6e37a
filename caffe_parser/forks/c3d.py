"""Facebook's C3D. Release 1.1 gave its layers messages of their own, where 1.0 used Convolution's and Pooling's."""

from caffe_parser.forks.bvlc.convolution import Window, convolution_weights
from caffe_parser.forks.bvlc.pooling import pool_mode
from caffe_parser.forks.caffe_3d import POOL_FIELDS, Slide, pooled
from caffe_parser.frontend import FILLER, IGNORED, Fork, LayerError, Message, OpBuilder, Tops, not_negative, positive
from caffe_parser.frontend.fields import path_of

fork = Fork("c3d", "C3D", "facebookarchive/C3D", "C3D, Res3D")

_TIME = {"kernel_depth": 0, "temporal_stride": 1}
_CONVOLUTION = {
    "num_output": 0,
    "bias_term": True,
    "kernel_size": 0,
    "stride": 1,
    "pad": 0,
    "temporal_pad": 0,
    **_TIME,
    "weight_filler": FILLER,
    "bias_filler": FILLER,
    **dict.fromkeys(("group", "filter_group"), IGNORED),  # the layer ignores the one, and the other only saves memory
}
_POOLING = {**POOL_FIELDS, **_TIME}


def _message(layer: Message, stem: str) -> Message:
    written = [name for name in (f"{stem}3d_param", f"{stem}_param") if layer.HasField(name)]
    if len(written) != 1:
        raise LayerError(f"the layer needs either `{stem}3d_param` or `{stem}_param`", field=f"{stem}3d_param")
    return getattr(layer, written[0])  # type: ignore[no-any-return]


def _window(param: Message) -> list[tuple[int, ...]]:
    """The kernel and the stride, along time, height and width."""
    names = (("kernel_depth", "kernel_size"), ("temporal_stride", "stride"))
    return [(positive(param, time), *[positive(param, space)] * 2) for time, space in names]


@fork.parses(
    "Convolution3D", in_place=False, fields={"convolution3d_param": _CONVOLUTION, "convolution_param": _CONVOLUTION}
)
def convolution(layer: Message, op: OpBuilder) -> Tops:
    param = _message(layer, "convolution")
    kernel, stride = _window(param)
    pad = (not_negative(param, "temporal_pad"), *[not_negative(param, "pad")] * 2)
    weights = convolution_weights(param, op, op.channels(), positive(param, "num_output"), 1, kernel)
    return Window(1, kernel, stride, pad, (1, 1, 1)).convolved(op, op.bottom, weights)


@fork.parses(
    "Pooling3D",
    in_place=False,
    fields={"pooling3d_param": _POOLING, "pooling_param": _POOLING},
    dialects={"c3d": "with `kernel_depth` for time, and a last window that is never dropped"},
)
def pooling(layer: Message, op: OpBuilder) -> Tops:
    param = _message(layer, "pooling")
    if not_negative(param, "pad") and param.pool != "AVE":
        raise LayerError("only an average can be padded", field=path_of(param, "pad"))
    pad = (0, param.pad, param.pad)
    slides = map(Slide, *_window(param), pad, pad)
    return pooled(op, op.bottom, pool_mode(param), [slide.rounded_up() for slide in slides])
