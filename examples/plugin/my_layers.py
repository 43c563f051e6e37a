"""A fork's ScaledTanH layer: y = gain * tanh(slope * x)."""

import numpy as np

from caffe_parser import parses


@parses("ScaledTanH")
def parse_scaled_tanh(layer, op):
    param = layer.scaled_tanh_param  # from the fork's caffe.proto, given with --proto
    return param.gain * np.tanh(param.slope * op.bottom)
