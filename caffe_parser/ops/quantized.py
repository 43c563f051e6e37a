"""The ops of an int8 model. A `step` is the real value of one unit, and `zero` the integer that stands for 0."""

import numpy as np

from caffe_parser.graph import FLOAT, Array, Shape
from caffe_parser.graph.attributes import Axis, require
from caffe_parser.ops.arithmetic import along
from caffe_parser.ops.built_in import computes, defines, elementwise

SCALED = "/scaled"  # ends the name of a value whose channels were each multiplied by a factor, to even out their ranges
LEVELS = 255  # the largest integer in a rounded value


@elementwise("FakeQuantize")
def fake_quantize(x: Array, *, step: float, zero: int) -> Array:
    """The nearest `(q - zero) * step`, for a whole `q` from 0 to 255."""
    return np.asarray(np.clip(np.rint(x / np.float32(step)), -zero, LEVELS - zero) * np.float32(step))


@defines("Dequantize", kinds="", gives=FLOAT)
def dequantize_shape(x: Shape, steps: Shape, *, axis: Axis) -> Shape:
    """Integers of 8 or 32 bits, each times the step for its place along `axis`."""
    require(steps == (x[axis],), "a step for each place along the axis")
    return x


@computes("Dequantize")
def dequantize(x: Array, steps: Array, *, axis: int) -> Array:
    return np.asarray(x.astype(np.float32) * along(x, steps, axis))


@elementwise("StayFloat")
def stay_float(x: Array) -> Array:
    """`x`. It keeps a runtime from quantizing the float layer that reads it."""
    return x
