"""Int8, as AscendQuant, the layer's own op on integers, and AscendDequant.

As in what GE's parsers give, the layer does not have the zero point. The compiler takes it from the AscendQuant.
"""

from typing import Any

from caffe_parser.graph import FLOAT, Edge
from caffe_parser.ops.quantized import packed_steps
from caffe_parser.targets.air.mappers.convolution import convolution_as
from caffe_parser.targets.air.mappers.dense import product_in_ges_shape, with_caffes_shape
from caffe_parser.targets.air.mapping import AirBuilder, TypeCode, maps


@maps("AscendQuant")
def ascend_quant(g: AirBuilder, x: Edge, *, scale: float, offset: float) -> Edge:
    return g.result("AscendQuant", x, scale=scale, offset=offset)


@maps("Int8Layer")
def int8_layer(
    g: AirBuilder, x: Edge, weights: Edge, bias: Edge | None, steps: Edge, *, zero: int, kind: str, **attrs: Any
) -> Edge:
    def dequantized(y: Edge) -> Edge:
        scale = g.const(packed_steps(steps.constant))
        return g.op("AscendDequant", y, scale, out_type=FLOAT, dtype=int(TypeCode.FLOAT32))

    if kind == "FullyConnection":  # the compiler fuses the two, so no Reshape may come between them
        return with_caffes_shape(g, dequantized(product_in_ges_shape(g, x, weights, bias, **attrs)), g.shape)
    return dequantized(convolution_as(kind, g, x, weights, bias, **attrs))
