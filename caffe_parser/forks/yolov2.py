"""caffe-yolov2."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive

fork = Fork("yolov2", "caffe-yolov2", "gklz1982/caffe-yolov2")


@fork.parses("Reorg", in_place=False, fields={"reorg_param": {"stride": 0, "reverse": False}})
def reorg(layer: Message, op: OpBuilder) -> Tops:
    param = layer.reorg_param
    return op.add("Reorg", op.bottom, stride=positive(param, "stride"), reverse=param.reverse)
