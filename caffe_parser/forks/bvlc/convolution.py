"""Convolution, Deconvolution and Im2col."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from caffe_parser import limits
from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import MANY, Blob, LayerError, Message, OpBuilder, Tops, cannot_run_in_place, positive
from caffe_parser.frontend.fields import height_and_width
from caffe_parser.graph import Ints, Shape, Value
from caffe_parser.graph.shape import axis_of, mismatch, pinned, with_rank

_PATH = "convolution_param"


class _Window(NamedTuple):
    """The channel axis, and a value for each spatial axis after it."""

    axis: int
    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    pad: tuple[int, ...]
    dilation: tuple[int, ...]

    @classmethod
    def of(cls, param: Message, x: Value, spread: str = "dilation") -> "_Window":
        axis = axis_of(x.shape, param.axis)
        if not (count := x.rank - axis - 1):
            raise mismatch("the input has no spatial axis after its channels")
        return cls(
            axis,
            _per_axis(param, "kernel", "kernel_size", count, 0),
            _per_axis(param, "stride", "stride", count, 1),
            _per_axis(param, "pad", "pad", count, 0),
            _per_axis(param, spread, spread, count, 1),
        )

    def attributes(self, sizes: Shape = ()) -> dict[str, tuple[int, ...]]:
        """GE's layout. Given the `sizes` that it slides over, one of Caffe's quirks is added.

        C rounds the output's size towards zero, so a kernel that overhangs the padded input by less than a
        stride still gives one value, as though the end had more padding.
        """
        ends = list(self.pad)
        for axis, size in enumerate(sizes):
            if isinstance(size, int):
                overhang = self.dilation[axis] * (self.kernel[axis] - 1) + 1 - size - 2 * self.pad[axis]
                ends[axis] += overhang if 0 < overhang < self.stride[axis] else 0
        pads = tuple(pad for pair in zip(self.pad, ends, strict=True) for pad in pair)
        return {"strides": (1, 1, *self.stride), "pads": pads, "dilations": (1, 1, *self.dilation)}

    def applied(self, op: OpBuilder, x: Value, add: Callable[[Value], Any]) -> Tops:
        """Every axis before the channels is batch, so they are made one for `add`, and restored."""
        if self.axis == 1:
            return add(x)
        batch = [dim if isinstance(dim, int) else -1 for dim in x.shape[: self.axis]]
        if batch.count(-1) > 1:
            raise pinned("all but one of the sizes before its channel axis")
        return op.reshape(add(op.reshape(x, [-1], num_axes=self.axis)), batch, num_axes=1)


def _per_axis(param: Message, stem: str, name: str, count: int, default: int) -> tuple[int, ...]:
    values = height_and_width(param, stem, name) or tuple(getattr(param, name)) or (default,)
    if len(values) not in (1, count):
        raise LayerError(f"`{stem}` has {len(values)} values for {count} spatial axes", field=f"{_PATH}.{name}")
    if stem != "pad" and min(values) < 1:
        help = f"give `{name}`, or both `{stem}_h` and `{stem}_w`"
        raise LayerError(f"the {stem} must be above 0 on every axis", field=f"{_PATH}.{name}", help=help)
    return values * count if len(values) == 1 else values


def convolution_weights(
    param: Message, op: OpBuilder, channels: int, outputs: int, groups: int, kernel: Ints, transposed: bool = False
) -> list[Value]:
    """The filter, and the bias if there is one."""
    if channels % groups or outputs % groups:
        message = f"group {groups} does not divide both the {channels} input and the {outputs} output channels"
        raise LayerError(message, field=f"{_PATH}.group", help="choose a group that divides both")
    shape = (channels, outputs // groups) if transposed else (outputs, channels // groups)
    blobs = [Blob("filter", (*shape, *kernel), param.weight_filler), Blob("bias", (outputs,), param.bias_filler)]
    return op.weights(*blobs[: 1 + param.bias_term])


@fork.parses("Convolution", "Deconvolution", bottoms=(1, MANY), tops=(1, MANY))
def convolution(layer: Message, op: OpBuilder, outputs: int = 0, groups: int = 0, spread: str = "dilation") -> Tops:
    """Several bottoms give as many tops, with the same weights. A fork may overrule a field, or rename `dilation`."""
    param, transposed = layer.convolution_param, layer.type == "Deconvolution"
    if len(layer.top) != len(layer.bottom):
        raise LayerError("the layer needs one top for each bottom", field="top")
    outputs, groups = outputs or positive(param, "num_output"), groups or positive(param, "group")
    window = _Window.of(param, op.bottom, spread)
    weights = convolution_weights(param, op, op.channels(window.axis), outputs, groups, window.kernel, transposed)
    flat = len(window.kernel) == 2

    def add(x: Value) -> Any:
        if transposed:
            attributes = window.attributes() | {"strides": window.stride}
            return op.add("Deconvolution" if flat else "DeconvolutionND", x, *weights, groups=groups, **attributes)
        sizes = with_rank(x.shape, len(window.kernel) + 2)[2:]
        return op.add("Conv2D" if flat else "ConvND", x, *weights, groups=groups, **window.attributes(sizes))

    tops = [window.applied(op, x, add) for x in op.bottoms]
    # In place works only through the buffer that Caffe unfolds the input into, which a 1x1 kernel skips.
    pointwise = {*window.kernel, *window.stride} == {1} and not any(window.pad)
    for top, bottom, y, x in zip(layer.top, layer.bottom, tops, op.bottoms, strict=True):
        if top == bottom and (pointwise or y.shape != x.shape):
            raise cannot_run_in_place()
    return tops


@fork.parses("Im2col", in_place=False)
def im2col(layer: Message, op: OpBuilder) -> Tops:
    window = _Window.of(layer.convolution_param, op.bottom)
    if math.prod(window.kernel) ** 2 * op.channels(window.axis) > limits.FOLDED_ELEMENTS:
        raise LayerError("the window is too large to unfold", code="too-large", field=_PATH)
    return window.applied(
        op, op.bottom, lambda x: op.add("Im2col", x, kernel=window.kernel, **window.attributes(x.shape[2:]))
    )
