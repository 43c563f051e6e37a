"""Pooling over regions. Where GE's op would give other numbers than Caffe, a form has taken the node's place."""

from typing import Any

from caffe_parser.graph import Edge
from caffe_parser.targets.air.mapping import AirBuilder, maps


@maps("ROIPooling")
def roi_pooling(g: AirBuilder, x: Edge, rois: Edge, *, as_ge: bool, **attrs: Any) -> Edge:
    return g.result("ROIPooling", x, g.flatten(rois, 1), **attrs)


@maps("ROIAlignAverage")
def roi_align(
    g: AirBuilder, x: Edge, rois: Edge, *, pooled_h: int, pooled_w: int, spatial_scale: float, sampling_ratio: int
) -> Edge:
    cells = {"pooled_height": pooled_h, "pooled_width": pooled_w, "sample_num": sampling_ratio}
    return g.result("ROIAlign", x, g.flatten(rois, 1), spatial_scale=spatial_scale, roi_end_mode=0, **cells)
