"""Resampling."""

from typing import Any

from caffe_parser.graph import Edge, Ints
from caffe_parser.targets.air.mapping import AirBuilder, known, maps


@maps("Interp")
def interp(g: AirBuilder, x: Edge, like: Edge | None, *, crop: Ints, **_: Any) -> Edge:
    size = g.ints(known(g.shape[2:], "the output's size"))
    if any(crop):
        for axis, extent in enumerate(known(x.shape[2:], "the map's size"), 2):
            parts = (crop[0], extent - sum(crop), crop[1])
            x = g.split(x, axis, tuple(filter(None, parts)))[bool(crop[0])]
    return g.op("ResizeBilinearV2", x, size, out=g.shape, align_corners=True, half_pixel_centers=False)
