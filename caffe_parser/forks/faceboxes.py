"""FaceBoxes, an SSD that makes its small priors denser. No field shows it."""

import itertools

from caffe_parser.forks.ssd import PRIOR_FIELDS, Prior, box_sizes, is_predicted, placed_priors
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, unsupported

fork = Fork("faceboxes", "FaceBoxes", "sfzhang15/FaceBoxes", "FaceBoxes")

_SHIFTS = {32: (-16, -8, 0, 8), 64: (-16, 0)}  # by size
_COUNT = 21  # in a cell, wherever there are three sizes


def _is_dense(layer: Message) -> bool:
    return sorted(map(int, layer.prior_box_param.min_size)) == [32, 64, 128]


def dense_priors(param: Message) -> list[Prior]:
    """SSD's, but each first square is a pixel smaller, and is repeated if it has one of two sizes."""
    sizes, offset, priors = box_sizes(param), (param.offset,) * 2, []
    for index, size in enumerate(sizes):
        if index % (len(sizes) // len(param.min_size)):
            priors.append(Prior(size, offset))
        else:
            shifts = itertools.product(_SHIFTS.get(int(size[0]), [0]), repeat=2)
            priors += [Prior((size[0] - 1,) * 2, offset, (x, y)) for y, x in shifts]
    room = len(sizes) + (_COUNT - len(sizes) + len(param.max_size) if len(param.min_size) == 3 else 0)
    if len(priors) != room:
        message = f"FaceBoxes makes {len(priors)} priors for each cell here, but leaves room for {room}"
        raise unsupported(
            message, "prior_box_param.min_size", "use the sizes 32, 64 and 128 together, or neither 32 nor 64"
        )
    return priors


@fork.parses(
    "PriorBox",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": PRIOR_FIELDS},
    is_unmarked=_is_dense,
    is_rival=lambda layer, op: _is_dense(layer) and is_predicted(layer, op, _COUNT),
    dialects={"faceboxes": "FaceBoxes' priors, with 16 of size 32 and 4 of size 64 in each cell"},
    hint="a convolution on this map predicts 21 boxes for each cell, as FaceBoxes does",
)
def prior_box(layer: Message, op: OpBuilder) -> Tops:
    return placed_priors(layer.prior_box_param, op, dense_priors(layer.prior_box_param))
