"""caffe-yolov2."""

from typing import Any

from caffe_parser.forks.bvlc.fields import positive
from caffe_parser.frontend import Fork, Message, OpBuilder

fork = Fork("yolov2", "caffe-yolov2", "gklz1982/caffe-yolov2")


@fork.parses("Reorg", in_place=False, fields={"reorg_param": {"stride": 0, "reverse": False}})
def reorg(layer: Message, op: OpBuilder) -> Any:
    param = layer.reorg_param
    return op.add("Reorg", op.bottom, stride=positive(param, "reorg_param.stride"), reverse=param.reverse)
