"""The cuDNN layers of video-caffe, which C3D is written in."""

from caffe_parser.forks.bvlc.convolution import convolution_weights
from caffe_parser.frontend import SHAPE, Fork, LayerError, Message, OpBuilder, Tops, positive, unsupported
from caffe_parser.frontend.fields import path_of
from caffe_parser.graph import Ints, Value
from caffe_parser.graph.shape import at_least, fixed

fork = Fork("video-caffe", "video-caffe", "chuckcho/video-caffe", "C3D")

_CONVOLUTION, _POOLING = "convolution_param", "pooling_param"
_FIELDS = dict.fromkeys(("kernel_shape", "stride_shape", "pad_shape"), SHAPE)


def _window(param: Message, x: Value) -> list[Ints]:
    """The kernel, the stride and the padding, each with a value for every spatial axis."""
    count, window = len(at_least(x.shape, 4)) - 2, []
    for name, least in zip(_FIELDS, (1, 1, 0), strict=True):
        given = name == "kernel_shape" or name in set(param)
        values = tuple(getattr(param, name).dim) if given else (least,) * count
        if len(values) != count or not all(least <= value < 2**31 for value in values):
            help = f"write {name} {{ dim: ... }}, with a `dim` for each spatial axis"
            raise LayerError(
                f"`{name}` needs {count} values of at least {least}", field=path_of(param, name), help=help
            )
        window.append(values)
    return window


@fork.parses("NdConvolution", in_place=False, fields={_CONVOLUTION: _FIELDS})
def nd_convolution(layer: Message, op: OpBuilder) -> Tops:
    """A Convolution whose window is written in fields of its own."""
    param = layer.convolution_param
    kernel, stride, pad = _window(param, op.bottom)
    outputs, groups = (positive(param, name) for name in ("num_output", "group"))
    y = op.add(
        "Conv2D" if len(kernel) == 2 else "ConvND",
        op.bottom,
        *convolution_weights(param, op, op.channels(), outputs, groups, kernel),
        groups=groups,
        strides=(1, 1, *stride),
        pads=[size for size in pad for _ in range(2)],
        dilations=[1] * op.bottom.rank,
    )
    if 1 in y.shape[2:]:
        message = "an output axis would have size 1, which video-caffe drops from the shape that it gives to cuDNN"
        raise unsupported(message, help="use a Convolution, with a kernel_size for each axis")
    return y


@fork.parses("NdPooling", in_place=False, fields={_POOLING: _FIELDS})
def nd_pooling(layer: Message, op: OpBuilder) -> Tops:
    """Sizes round up as in Pooling, but each axis looks only at its own padding."""
    param = layer.pooling_param
    if param.pool == "STOCHASTIC":
        raise LayerError("cuDNN has no stochastic pooling", field=f"{_POOLING}.pool", help="use MAX or AVE")
    window, stride, begins = _window(param, op.bottom)
    ends = []
    for dim, k, s, p in zip(op.bottom.shape[2:], window, stride, begins, strict=True):
        size = fixed(dim, "the sizes that it pools")
        last = -((k - size - 2 * p) // s) * s  # where the last window begins, in the padded input
        last -= s if p and last >= size + p else 0
        ends.append(max(last + k - size - p, p))
    # What cuDNN makes of these windows is not in the fork's code.
    if any(end >= k for end, k in zip(ends, window, strict=True)) or (param.pool == "AVE" and tuple(ends) != begins):
        message = "a window lies outside the input or, for an average, reaches past the padding"
        raise unsupported(message, _POOLING, "use an input that the windows tile")
    return op.add("PoolingND", op.bottom, mode=param.pool, window=window, stride=stride, begins=begins, ends=ends)
