"""crnn.caffe, for reading text."""

import numpy as np

from caffe_parser import limits
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops, positive

fork = Fork("crnn", "crnn.caffe", "yalecyu/crnn.caffe", "CRNN")


@fork.parses(
    "ContinuationIndicator", bottoms=(0, 1), fields={"continuation_indicator_param": {"time_step": 0, "batch_size": 0}}
)
def continuation_indicator(layer: Message, op: OpBuilder) -> Tops:
    steps, batch = (positive(layer.continuation_indicator_param, name) for name in ("time_step", "batch_size"))
    if steps * batch > limits.FOLDED_ELEMENTS:
        raise LayerError("time_step by batch_size is past the limit for a constant", code="too-large")
    return op.const("cont", np.broadcast_to(np.arange(steps)[:, None] > 0, (steps, batch)))
