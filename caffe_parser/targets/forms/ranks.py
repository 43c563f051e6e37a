"""The scores that both formats give to NMS in place of the real ones."""

import numpy as np

from caffe_parser.graph import Array

FLOAT16_STEPS, FLOAT32_STEPS = 16 * 1024, 128 * 1024  # from 1 to each type's largest number, in float16's steps
THRESHOLD = 0.5  # a box that is not running scores 0


def falling_scores(count: int) -> Array:
    """Scores that keep the boxes' order: unlike the real ones, they have no ties and none is below 1.

    They are float16's own numbers, so a runtime that computes in float16 keeps them apart too.
    """
    octave, step = np.divmod(np.arange(count)[::-1], 1024)
    return np.asarray((1 + step / 1024) * 2.0**octave)
