"""Sequences, for runtimes that have no ReverseSequence."""

from typing import Any

import numpy as np

from caffe_parser.ops.selection import counting, looked_up
from caffe_parser.targets.forms.builder import FormBuilder


def reverse_time(g: FormBuilder, x: Any, lengths: Any, *, copy_remaining: bool) -> Any:
    """Each step looks up the one that takes its place."""
    steps, batch, *_ = x.shape
    time, ends = counting(steps)[:, None], lengths.reshape(1, -1).astype(int)
    sources = np.where(time < ends, ends - 1 - time, time) * batch + counting(batch)
    y = looked_up(x.reshape(-1, *x.shape[2:]), sources)
    return y if copy_remaining else y * (time < ends).reshape(steps, batch, *[1] * (x.ndim - 2))
