"""The poolings over regions that take one bilinear sample for each cell."""

from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape
from caffe_parser.graph.attributes import Count
from caffe_parser.ops.built_in import OPS
from caffe_parser.ops.of_forks import FORK_OPS, composes, defines
from caffe_parser.ops.of_forks.resampling import real, steps
from caffe_parser.ops.sampling import blended, neighbours, rounded

_LIKE_OTHERS = OPS["ROIAlignAverage"]


@defines("ROIWarping", "ROIAlignment", indices=_LIKE_OTHERS.indices, samples=_LIKE_OTHERS.samples)
def region_samples_shape(x: Shape, rois: Shape, *, pooled_h: Count, pooled_w: Count, spatial_scale: float) -> Any:
    """MNC's ROIWarping samples each cell's corner, and AffordanceNet's ROIAlignment its middle."""
    return _LIKE_OTHERS.rule(x, rois, pooled_h=pooled_h, pooled_w=pooled_w, spatial_scale=spatial_scale)


def _columns(rois: Array) -> list[Any]:
    """Each region's image, y1, y2, x1 and x2, as (R, 1, 1, 1)."""
    image, x1, y1, x2, y2 = np.split(rois.reshape(-1, 5, 1, 1), 5, 1)
    return [image.astype(np.int64), y1, y2, x1, x2]


@composes("ROIWarping")
def roi_warping(x: Array, rois: Array, *, pooled_h: int, pooled_w: int, spatial_scale: float) -> Any:
    def taps(first: Any, last: Any, places: Any, size: Any) -> Any:
        first, last = (rounded(edge * spatial_scale) for edge in (first, last))
        points, end = first + places * (np.maximum(last - first, 0) / places.size), real(size)
        return neighbours(np.where((points < -0.5) | (points > end - 0.5), -1, np.clip(points, 0, end - 1)), size)

    image, y1, y2, x1, x2 = _columns(rois)
    return blended(
        x, image, taps(y1, y2, steps(pooled_h)[:, None], x.shape[2]), taps(x1, x2, steps(pooled_w), x.shape[3])
    )


@composes("ROIAlignment")
def roi_alignment(x: Array, rois: Array, *, pooled_h: int, pooled_w: int, spatial_scale: float) -> Any:
    def taps(first: Any, last: Any, places: Any, size: Any) -> Any:
        first, last = first * spatial_scale, last * spatial_scale
        step = np.maximum(last - first + 1, 1) / places.size
        start, stop = (np.clip(first + edges * step, 0, real(size - 1)) for edges in (places, places + 1))
        return neighbours((start + stop) / 2, size)

    image, y1, y2, x1, x2 = _columns(rois)
    return blended(
        x, image, taps(y1, y2, steps(pooled_h)[:, None], x.shape[2]), taps(x1, x2, steps(pooled_w), x.shape[3])
    )


ROI_WARPING, ROI_ALIGNMENT = FORK_OPS["ROIWarping"], FORK_OPS["ROIAlignment"]
