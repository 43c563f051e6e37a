"""TensorRT's former reader of Caffe files."""

import numpy as np

from caffe_parser.forks.bvlc.pooling import pooling as stock_pooling
from caffe_parser.forks.ssd import detections, output_fields
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("tensorrt", "TensorRT", "NVIDIA/TensorRT")


def _changes_the_rounding(param: Message) -> bool:
    return bool(param.torch_pooling and not param.global_pooling and param.round_mode == "CEIL")


@fork.parses(
    "Pooling",
    tops=(1, 2),
    in_place=False,
    fields={"pooling_param": {"torch_pooling": False}},
    fits=lambda layer, stored: layer.pooling_param.HasField("torch_pooling"),
    is_rival=lambda layer, op: _changes_the_rounding(layer.pooling_param),
    dialects={"torch": "`torch_pooling` rounding sizes down, as in TensorRT"},
    hint="a net that was exported from PyTorch rounds down; one that was trained in NVCaffe or DIGITS does not",
)
def pooling(layer: Message, op: OpBuilder) -> Tops:
    return stock_pooling(layer, op, rounds_down=layer.pooling_param.torch_pooling)


@fork.parses(
    "DetectionOutput",
    bottoms=3,
    tops=2,
    in_place=False,
    fields=output_fields(),
    dialects={"tensorrt": "SSD's rows, neither clipped nor padded as TensorRT's were, and each image's count of them"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    """People add the second top for TensorRT's plugin. The net itself is SSD's."""
    rows = detections(layer.detection_output_param, op, op.bottoms)
    if not op.is_needed(1):
        return rows, None
    images, found = np.arange(op.bottom.shape[0], like=rows)[:, None], rows[0, 0]
    return rows, ((found[:, 0] == images) & (found[:, 1] > -1)).sum(axis=1).reshape(-1, 1, 1, 1)
