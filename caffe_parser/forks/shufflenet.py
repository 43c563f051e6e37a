"""ShuffleNet."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, positive

fork = Fork("shufflenet", "ShuffleNet", "farmingyard/ShuffleNet", "ShuffleNet")


@fork.parses("ShuffleChannel", in_place=False, fields={"shuffle_channel_param": {"group": 1}})
def shuffle_channel(layer: Message, op: OpBuilder) -> Tops:
    group = positive(layer.shuffle_channel_param, "group")
    return op.add("ShuffleChannel", op.as_4d(op.bottom), group=group)
