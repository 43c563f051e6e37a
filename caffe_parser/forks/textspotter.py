"""textspotter's fork. Its attention and sampling layers are not supported."""

import numpy as np

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, not_negative

fork = Fork("textspotter", "textspotter", "tonghe90/textspotter")


@fork.parses("ReverseAxis", in_place=False, fields={"reverse_axis_param": {"axis": 0}})
def reverse_axis(layer: Message, op: OpBuilder) -> Tops:
    return np.flip(op.bottom, not_negative(layer.reverse_axis_param, "axis"))
