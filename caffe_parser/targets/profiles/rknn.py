"""Rockchip's RKNN Toolkit2, by its list of ops for version 2.3. It was never run."""

from caffe_parser.targets.limit import Limit
from caffe_parser.targets.onnx import OnnxTarget

_LACKS = (
    *("Abs", "Ceil", "CumSum", "Neg", "NonMaxSuppression", "NonZero", "Not", "Or", "Range", "ReduceProd", "Round"),
    *("Scatter", "ScatterElements", "Sign", "TopK"),
)

_ONE_ITEM = Limit(
    ["ROIAlignAverage", "SoftmaxV2", "StridedSlice", "TileWithAxis"],
    lambda node: node.operands[0].shape[0] != 1,
    "runs this layer only on a batch of 1",
    "give a batch of 1 in --input-shape, and a larger one with the toolkit's `rknn_batch_size`",
)

# It has none of the default's workarounds: it wants a Conv's own pads, and lacks the ops of the others.
target = OnnxTarget("RKNN", lacks=_LACKS, limits=[_ONE_ITEM], detections=("decoded",), opsets=range(12, 20))
