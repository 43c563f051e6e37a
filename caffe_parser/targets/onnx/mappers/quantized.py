"""Int8 in the QDQ form. A runtime computes an op in integers where it finds these nodes around it."""

import numpy as np

from caffe_parser.graph import FLOAT
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps

_BYTE = np.dtype(np.uint8)


@maps("FakeQuantize", since=10)
def fake_quantize(g: OnnxBuilder, x: OnnxValue, *, step: float, zero: int) -> OnnxValue:
    grid = g.const(step), g.const(zero, _BYTE)
    (whole,) = g.nodes("QuantizeLinear", [x, *grid], [_BYTE])
    return g.nodes("DequantizeLinear", [whole, *grid], [FLOAT])[0]


@maps("Dequantize", since=13)
def dequantize(g: OnnxBuilder, x: OnnxValue, steps: OnnxValue, *, axis: int) -> OnnxValue:
    return g.nodes("DequantizeLinear", [x, steps], [FLOAT], axis=axis)[0]


@maps("StayFloat", since=8)
def stay_float(g: OnnxBuilder, x: OnnxValue) -> OnnxValue:
    """ONNX Runtime rounds the weights of any layer between a DequantizeLinear and a QuantizeLinear.

    It would remove an Identity first, but it keeps the sum of one value.
    """
    return g.node("Sum", x)
