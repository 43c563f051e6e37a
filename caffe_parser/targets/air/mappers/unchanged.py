"""Ops that GE has just as we do: the same ports, attributes, shapes and numbers."""

from typing import Any

from caffe_parser.graph import Edge, TensorDesc
from caffe_parser.targets.air.mapping import AirBuilder, maps, maps_any_rank


@maps("Threshold", "Power", "MVN", "Upsample", "ShuffleChannel")
@maps_any_rank("Data", "ConcatD", "ReverseV2D", "SplitVD", "TileWithAxis", "Exp", "Log", "Sigmoid", "SoftmaxV2")
@maps_any_rank("Abs", "Ceil", "Cos", "Floor", "Neg", "Rint", "Sign", "Sin", "Sqrt", "Tanh")
@maps_any_rank("Add", "Sub", "Mul", "RealDiv", "FloorDiv", "Pow", "Maximum", "Minimum", "BatchMatMul")
@maps_any_rank("Equal", "Greater", "LogicalAnd", "LogicalNot", "LogicalOr", "SelectV2")
def unchanged(g: AirBuilder, *inputs: Edge, **attrs: Any) -> list[Edge]:
    data = [x for port, x in zip(g.source.inputs, inputs, strict=True) if g.source.op.is_data(port)]
    dtype = data[0].dtype if data and g.source.op.gives is None else g.source.output.dtype
    return g.op_with_outputs(g.source.type, inputs, [TensorDesc(shape, dtype) for shape in g.shapes], **attrs)
