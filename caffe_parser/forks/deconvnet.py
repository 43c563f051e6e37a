"""DeconvNet's fork, which has only the V1 format. Its types are `BN` and `UNPOOLING` there."""

import numpy as np

from caffe_parser.forks.caffe_3d import SIDE_FIELDS
from caffe_parser.forks.segnet import BN_FIELDS, bn
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, pair, unsupported
from caffe_parser.ops.of_forks.resampling import nearest, real, steps

fork = Fork("deconvnet", "DeconvNet", "HyeonwooNoh/caffe", "DeconvNet, DecoupledNet")

_PATH = "unpooling_param"
_FIELDS = {
    "unpool": ("MAX", "AVE", "TILE"),
    "kernel_size": 0,
    "stride": 1,
    "pad": 0,
    **SIDE_FIELDS,
    "unpool_size": 0,
    "unpool_h": 0,
    "unpool_w": 0,
}

fork.parses("Bn", tops=(1, 3), fields=BN_FIELDS)(bn)


@fork.parses("Unpooling", bottoms=(1, 2), in_place=False, fields={_PATH: _FIELDS})
def unpooling(layer: Message, op: OpBuilder) -> Tops:
    param, x = layer.unpooling_param, op.bottom
    size, strides = pair(param, "unpool", "unpool_size"), pair(param, "stride", "stride")
    if min(*size, *strides) < 1 or any(pair(param, "pad", "pad")):
        help = "give `unpool_size`, or both `unpool_h` and `unpool_w`"
        raise LayerError("the layer needs a size and a stride above 0, and no padding", field=_PATH, help=help)
    if param.unpool != "MAX":
        message = f"{param.unpool.name} adds to what the last run left, so it has no one result"
        raise unsupported(message, f"{_PATH}.unpool", "use MAX")
    if len(op.bottoms) == 2:
        return op.add("Unpooling", *op.bottoms, size=size)
    # With no mask, each value goes to its window's corner. All that lie past the end go there, and the last stays.
    sources, masks = [], []
    for old, new, stride in zip(op.sizes(4)[2:], size, strides, strict=True):
        places, last = steps(new), real(old - 1)
        is_end = (places == new - 1) & (last * stride >= new - 1)
        sources.append(np.where(is_end, last, np.minimum(places // stride, last)))
        masks.append(is_end | (sources[-1] * stride == places))
    return nearest(x, *sources) * (masks[0][:, None] & masks[1])
