"""The usual Caffe layer for spatial transformer networks."""

import numpy as np

from caffe_parser.frontend import IGNORED, Fork, Message, OpBuilder, Tops, one_of, positive
from caffe_parser.graph.shape import at_least, product, same
from caffe_parser.ops.of_forks.resampling import SAMPLE, real, steps

fork = Fork("stn", "SpatialTransformerLayer", "daerduoCarey/SpatialTransformerLayer", "spatial transformer networks")

_THETA = [f"theta_{row}_{column}" for row in (1, 2) for column in (1, 2, 3)]
_SIZES = ("output_H", "output_W")
_FIELDS = {
    "transform_type": "affine",
    "sampler_type": "bilinear",
    "to_compute_dU": IGNORED,
    **dict.fromkeys(_SIZES, 0),
    **dict.fromkeys(_THETA, 0.0),
}


@fork.parses(
    "SpatialTransformer",
    bottoms=2,
    in_place=False,
    fields={"st_param": _FIELDS},
    dialects={"stn": "an affine map whose first line gives the row"},
)
def spatial_transformer(layer: Message, op: OpBuilder) -> Tops:
    """The second bottom holds those of the six numbers that the layer does not fix."""
    param, (x, learned) = layer.st_param, op.bottoms
    one_of(param, "transform_type", "affine")
    one_of(param, "sampler_type", "bilinear")
    free = [name for name in _THETA if not param.HasField(name)]
    same(product(at_least(learned.edge.shape, 2)[1:]), len(free), "the number of values in theta")
    same(learned.edge.shape[0], x.edge.shape[0], "theta's batch")
    learned = learned.reshape(-1, len(free), 1, 1)
    theta = {name: getattr(param, name) for name in _THETA} | {name: learned[:, [n]] for n, name in enumerate(free)}
    old = op.sizes(4)[2:]
    size = [positive(param, name) if param.HasField(name) else each for name, each in zip(_SIZES, old, strict=True)]
    u, v = (steps(count) / real(count) * 2 - 1 for count in size)
    lines = (_THETA[:3], _THETA[3:])
    places = [
        (theta[a] * u[:, None] + theta[b] * v + theta[c] + 1) * (real(extent) / 2)
        for (a, b, c), extent in zip(lines, old, strict=True)
    ]
    return op.add(SAMPLE, x, *(np.broadcast_to(op.cast(each, float), (x.shape[0], 1, *size)) for each in places))
