"""Two-stage detectors. A region is a row of (batch index, x1, y1, x2, y2), in the image's pixels."""

from caffe_parser.graph import Dim, Floats, Shape, defines
from caffe_parser.graph.shape import at_least, mismatch, product, same, same_shape, with_rank


@defines("RegionProposal", outputs=("rois", "scores"))
def region_proposal(
    cls_prob: Shape,
    bbox_delta: Shape,
    im_info: Shape,
    *,
    anchors: Floats,
    feat_stride: float,
    min_size: float,
    pre_nms_topn: int,
    post_nms_topn: int,
    iou_threshold: float,
    keep_small: bool,
) -> list[Shape]:
    """`anchors` holds four corners each. A cut of 0 or less cuts nothing.

    Without `keep_small` (py-faster-rcnn), `im_info` is (height, width, scale) and small boxes are removed.
    With it (the C++ layer), `im_info` is (height, width, scale_h, scale_w) and small boxes score 0.
    """
    same(with_rank(cls_prob, 4, "the scores' bottom")[0], 1, "the batch")
    same(cls_prob[1], len(anchors) // 2, "the number of score channels, two per anchor,")
    same_shape(bbox_delta, (1, len(anchors), *cls_prob[2:]), "the deltas' bottom")
    if isinstance(size := product(im_info), int) and size < 3 + keep_small:
        raise mismatch(f"im_info has {size} values, but this layer reads {3 + keep_small}")
    return [(None, 5), (None, 1)]


def _regions(x: Shape, rois: Shape) -> Dim:
    with_rank(x, 4)
    same(product(at_least(rois, 2, "the regions' bottom")[1:]), 5, "the size of a region")
    return rois[0]


@defines("ROIPooling")
def roi_pooling(
    x: Shape, rois: Shape, *, pooled_h: int, pooled_w: int, spatial_scale_h: float, spatial_scale_w: float
) -> Shape:
    """The two scales are equal."""
    return (_regions(x, rois), x[1], pooled_h, pooled_w)


@defines("PositionSensitivePooling")
def position_sensitive_pooling(
    x: Shape, rois: Shape, *, output_dim: int, group_size: int, spatial_scale: float
) -> Shape:
    """R-FCN's PSROIPooling."""
    count = _regions(x, rois)
    same(x[1], output_dim * group_size**2, "the number of channels")
    return (count, output_dim, group_size, group_size)


@defines("ROIAlignAverage")
def roi_align_average(
    x: Shape, rois: Shape, *, pooled_h: int, pooled_w: int, spatial_scale: float, sampling_ratio: int = 0
) -> Shape:
    """Caffe2's ROIAlign: each cell is the mean of bilinear samples."""
    return (_regions(x, rois), x[1], pooled_h, pooled_w)


@defines("ROIAlignGrid")
def roi_align_grid(
    x: Shape, rois: Shape, *, pooled_h: int, pooled_w: int, spatial_scale: float, pad_ratio: float = 0.0
) -> Shape:
    """Cascade R-CNN's ROIAlign: one bilinear sample at each corner of the cells."""
    return (_regions(x, rois), x[1], pooled_h + 1, pooled_w + 1)
