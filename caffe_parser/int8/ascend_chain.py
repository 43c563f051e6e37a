"""FakeQuantize -> Convolution with dequantized weights   becomes   AscendQuant -> Int8Layer.

A target writes the latter as the op itself on integers, followed by AscendDequant.
"""

from functools import cache

import numpy as np

from caffe_parser.graph import ComputeGraph, Edge, Node, Tensor
from caffe_parser.passes.remove_unused import remove_unused

_KINDS = {"ConvND": "Conv2D", "DeconvolutionND": "Deconvolution"}  # only those of four axes get here
_OFFSET = -128  # from uint8 to int8


def ascend_chain(graph: ComputeGraph) -> None:
    """Only the inputs of layers may be rounded, and a product's weights must have one step."""

    @cache
    def as_int8(rounding: Node) -> Edge:
        attrs = {"scale": 1 / rounding.attrs["step"], "offset": float(rounding.attrs["zero"] + _OFFSET)}
        return graph.add(
            graph.registry["AscendQuant"], f"{rounding.name}uant", rounding.inputs, attrs, rounding.place
        ).output

    def rule(node: Node) -> list[Edge] | None:
        if len(node.operands) < 2 or node.operands[1].producer.type != "Dequantize":
            return None
        rounding, weights, *bias = (x.producer for x in node.operands)
        whole, steps = weights.operands
        assert steps.constant
        products = steps.constant.numpy() * np.float32(rounding.attrs["step"])
        products = products[:1] if node.type == "FullyConnection" else products
        node.inputs = {
            "x": as_int8(rounding),
            "weights": whole,
            "bias": bias[0].operands[0] if bias else None,
            "steps": graph.add_const(f"{node.name}/deq_scale", Tensor.of(products), node.place),
        }
        node.attrs |= {"kind": _KINDS.get(node.type, node.type), "zero": rounding.attrs["zero"] + _OFFSET}
        node.op = graph.registry["Int8Layer"]
        return None

    graph.rewrite(rule)
    remove_unused(graph)
