"""Convolution, Deconvolution and Im2col."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from caffe_parser import limits
from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import MANY, Blob, LayerError, Message, OpBuilder, Tops, cannot_run_in_place, positive
from caffe_parser.frontend.fields import path_of, per_axis
from caffe_parser.graph import Ints, Shape, Value
from caffe_parser.graph.shape import axis_of, mismatch, pinned, with_rank

_PATH = "convolution_param"


class Window(NamedTuple):
    """The channel axis, and a value for each spatial axis after it."""

    axis: int
    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    pad: tuple[int, ...]
    dilation: tuple[int, ...]
    end_pad: tuple[int, ...] = ()  # in the forks where it may differ from `pad`

    @classmethod
    def of(cls, param: Message, x: Value, spread: str = "dilation") -> "Window":
        axis = axis_of(x.shape, param.axis)
        if not (count := x.rank - axis - 1):
            raise mismatch("the input has no spatial axis after its channels")
        return cls.over(param, count, spread)._replace(axis=axis)

    @classmethod
    def over(cls, param: Message, count: int, spread: str = "dilation", reads_sides: bool = True) -> "Window":
        """For `count` axes after the channels."""
        lists = ("kernel", "kernel_size", 0), ("stride", "stride", 1), ("pad", "pad", 0), (spread, spread, 1)
        return cls(1, *(per_axis(param, stem, name, count, default, reads_sides) for stem, name, default in lists))

    @property
    def extents(self) -> list[int]:
        """Of the dilated kernel."""
        return [gap * (size - 1) + 1 for gap, size in zip(self.dilation, self.kernel, strict=True)]

    @property
    def keeps_size(self) -> bool:
        return set(self.stride) == {1} and self.extents == [2 * pad + 1 for pad in self.pad]

    def attributes(self, sizes: Shape = ()) -> dict[str, tuple[int, ...]]:
        """GE's layout. Given the `sizes` that it slides over, one of Caffe's quirks is added.

        C rounds the output's size towards zero, so a kernel that overhangs the padded input by less than a
        stride still gives one value, as though the end had more padding.
        """
        ends, extents = list(self.end_pad or self.pad), self.extents
        for axis, size in enumerate(sizes):
            if isinstance(size, int):
                overhang = extents[axis] - size - self.pad[axis] - ends[axis]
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

    def convolved(self, op: OpBuilder, x: Value, weights: Sequence[Any], groups: int = 1) -> Any:
        """The convolution of `x`, whose channels are axis 1."""
        sizes = with_rank(x.shape, len(self.kernel) + 2)[2:]
        return op.add("Conv2D" if len(sizes) == 2 else "ConvND", x, *weights, groups=groups, **self.attributes(sizes))

    def deconvolved(self, op: OpBuilder, x: Value, weights: Sequence[Any], groups: int = 1) -> Any:
        """The transposed convolution of `x`, whose channels are axis 1."""
        kind = "Deconvolution" if len(self.kernel) == 2 else "DeconvolutionND"
        return op.add(kind, x, *weights, groups=groups, **self.attributes() | {"strides": self.stride})


def convolution_weights(
    param: Message, op: OpBuilder, channels: int, outputs: int, groups: int, kernel: Ints, transposed: bool = False
) -> list[Value]:
    """The filter, and the bias if there is one."""
    if channels % groups or outputs % groups:
        message = f"group {groups} does not divide both the {channels} input and the {outputs} output channels"
        raise LayerError(message, field=path_of(param, "group"), help="choose a group that divides both")
    shape = (channels, outputs // groups) if transposed else (outputs, channels // groups)
    blobs = [Blob("filter", (*shape, *kernel), param.weight_filler), Blob("bias", (outputs,), param.bias_filler)]
    return op.weights(*blobs[: 1 + param.bias_term])


@fork.parses("Convolution", "Deconvolution", bottoms=(1, MANY), tops=(1, MANY))
def convolution(layer: Message, op: OpBuilder, outputs: int = 0, groups: int = 0, window: Window | None = None) -> Tops:
    """Several bottoms give as many tops, with the same weights. A fork may overrule some fields."""
    param, transposed = layer.convolution_param, layer.type == "Deconvolution"
    if len(layer.top) != len(layer.bottom):
        raise LayerError("the layer needs one top for each bottom", field="top")
    outputs, groups = outputs or positive(param, "num_output"), groups or positive(param, "group")
    window = window or Window.of(param, op.bottom)
    weights = convolution_weights(param, op, op.channels(window.axis), outputs, groups, window.kernel, transposed)
    slide = window.deconvolved if transposed else window.convolved
    tops = [window.applied(op, x, lambda maps: slide(op, maps, weights, groups)) for x in op.bottoms]
    # In place works only through the buffer that Caffe unfolds the input into, which a 1x1 kernel skips.
    pointwise = {*window.kernel, *window.stride} == {1} and not any(window.pad)
    for top, bottom, y, x in zip(layer.top, layer.bottom, tops, op.bottoms, strict=True):
        if top == bottom and (pointwise or y.shape != x.shape):
            raise cannot_run_in_place()
    return tops


@fork.parses("Im2col", in_place=False)
def im2col(layer: Message, op: OpBuilder) -> Tops:
    window = Window.of(layer.convolution_param, op.bottom)
    if math.prod(window.kernel) ** 2 * op.channels(window.axis) > limits.FOLDED_ELEMENTS:
        raise LayerError("the window is too large to unfold", code="too-large", field=_PATH)
    return window.applied(
        op, op.bottom, lambda x: op.add("Im2col", x, kernel=window.kernel, **window.attributes(x.shape[2:]))
    )
