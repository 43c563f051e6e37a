"""A fork's ScaledTanH layer: y = gain * tanh(slope * x)."""

from caffe_parser import parses


@parses("ScaledTanH")
def parse_scaled_tanh(layer, op):
    param = layer.scaled_tanh_param  # from the fork's caffe.proto, given with --proto
    squashed = op.add("Tanh", op.add("Power", op.bottom, scale=param.slope))
    return op.add("Power", squashed, scale=param.gain)
