"""Convolutions. GE's are 2-D or 3-D, so one of fewer axes gains axes of size 1."""

from typing import Any

from caffe_parser.graph import Edge, Ints
from caffe_parser.targets.air.mapping import MAPPERS, AirBuilder, at_most, known, maps, summed

_STRIDE, _EXTENT = 63, 255


def _check_window(filter: Edge, strides: Ints, pads: Ints, dilations: Ints) -> None:
    at_most(_STRIDE, "the stride", *strides)
    for what, values in (("kernel", known(filter.shape[2:], "the kernel")), ("padding", pads), ("dilation", dilations)):
        at_most(_EXTENT, f"the {what}", *values)


@maps("Conv2D", "ConvND", "Deconvolution", "DeconvolutionND")
def convolution(g: AirBuilder, x: Edge, filter: Edge, bias: Edge | None, **attrs: Any) -> Edge:
    return convolution_as(g.source.type, g, x, filter, bias, **attrs)


def convolution_as(
    kind: str,
    g: AirBuilder,
    x: Edge,
    filter: Edge,
    bias: Edge | None,
    *,
    strides: Ints,
    pads: Ints,
    dilations: Ints,
    groups: int,
) -> Edge:
    """`kind` is the type of our op."""
    count, is_up = x.rank - 2, kind.startswith("Deconvolution")
    strides, dilations = ((*values[len(values) - count :], 1, 1)[:2] for values in (strides, dilations))
    pads, filter = (*pads, 0, 0, 0, 0)[:4], g.with_rank(filter, 4)
    _check_window(filter, strides, pads, dilations)
    y = g.op(
        "Deconvolution" if is_up else "Conv2D",
        g.with_rank(x, 4),
        filter,
        bias,
        out=(*g.shape, 1, 1)[:4],
        out_type=summed(x.dtype),
        strides=strides if is_up else (1, 1, *strides),
        pads=pads,
        dilations=(1, 1, *dilations),
        groups=groups,
        data_format="NCHW",
    )
    return g.with_rank(y, x.rank)


@MAPPERS.maps("ConvND", "DeconvolutionND", when=lambda node: node.output.rank == 5)
def volume_convolution(
    g: AirBuilder, x: Edge, filter: Edge, bias: Edge | None, *, strides: Ints, pads: Ints, dilations: Ints, groups: int
) -> Edge:
    _check_window(filter, strides, pads, dilations)
    window = {"strides": (1, 1, *strides[-3:]), "pads": pads, "dilations": (1, 1, *dilations[-3:])}
    if g.source.type == "ConvND":
        return g.result("Conv3D", x, filter, bias, groups=groups, data_format="NCDHW", **window)
    size = g.ints(known(g.shape, "the output's shape"))
    return g.result("Conv3DTranspose", size, x, filter, bias, groups=groups, data_format="NCDHW", **window)
