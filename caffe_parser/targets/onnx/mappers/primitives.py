"""The ops behind NumPy's functions."""

import numpy as np

from caffe_parser.graph import INT
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps, maps_to

for _name in ("Abs", "Add", "Ceil", "Cos", "Floor", "Mul", "Neg", "Pow", "Sign", "Sin", "Sqrt", "Sub", "Tanh"):
    maps_to(_name, _name)
for _name in ("And", "Not", "Or"):
    maps_to(f"Logical{_name}", _name)
maps_to("BatchMatMul", "MatMul")
maps_to("RealDiv", "Div")
maps_to("Rint", "Round")
maps_to("SelectV2", "Where")


def _reduction(op_type: str) -> None:
    maps(op_type)(lambda g, x, axes, keep_dims: g.reduce(op_type, x, axes, keep_dims))


for _name in ("ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum"):
    _reduction(_name)


@maps("Greater")
def greater(g: OnnxBuilder, x1: OnnxValue, x2: OnnxValue) -> OnnxValue:
    g.need(9 if x1.dtype == INT else 7)
    return x1 > x2


@maps("Equal")
def equal(g: OnnxBuilder, x1: OnnxValue, x2: OnnxValue) -> OnnxValue:
    g.need(7 if x1.dtype == INT else 11)
    return g.node("Equal", x1, x2)


def _extreme(g: OnnxBuilder, op_type: str, x1: OnnxValue, x2: OnnxValue) -> OnnxValue:
    if x1.dtype == INT:  # Max and Min take integers only from opset 12
        return g.node("Where", x1 > x2 if op_type == "Max" else x1 < x2, x1, x2)
    g.need(7 if x1.shape == x2.shape else 8)
    return g.node(op_type, x1, x2)


maps("Maximum")(lambda g, x1, x2: _extreme(g, "Max", x1, x2))
maps("Minimum")(lambda g, x1, x2: _extreme(g, "Min", x1, x2))
maps("FloorDiv")(OnnxBuilder.floor_divide)
maps("Cast")(lambda g, x, dtype: g.cast(x, np.dtype(dtype)))
maps("ArgMaxV2")(lambda g, x, axis: g.node("ArgMax", x, axis=axis, keepdims=0))
maps("Cumsum")(lambda g, x, axis: g.node("CumSum", x, g.ints(axis)))
maps("GatherV2")(lambda g, x, indices, axis: g.gather(x, g.cast(indices, INT), axis))
maps("GatherElements")(lambda g, x, indices, axis: g.node("GatherElements", x, g.cast(indices, INT), axis=axis))
maps("ReshapeTo")(lambda g, x, shape: g.reshape(x, shape))
maps("BroadcastTo")(lambda g, x, shape: g.node("Expand", x, g.vector(shape)))
maps("Sizes")(lambda g, sizes: g.vector(sizes))
maps("Range")(lambda g, count: g.arange(*count))
maps("Pad")(lambda g, x, begins, ends, value, mode: g.pad(x, begins, ends, value, mode=mode))
maps("StridedSlice")(OnnxBuilder.slices)
