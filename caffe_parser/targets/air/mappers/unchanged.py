"""Ops that GE has just as we do: the same ports, attributes, shapes and numbers."""

from typing import Any

from caffe_parser.graph import Edge
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.registry import maps


@maps("Data", "Const")
@maps("Abs", "BNLL", "Elu", "LeakyRelu", "Mish", "PRelu", "Sigmoid", "Tanh", "Threshold")
@maps("Exp", "Log", "Power", "MVN", "SoftmaxV2", "Upsample")
@maps("ConcatD", "Crop", "FlattenV2", "Permute", "ReverseV2D", "ShuffleChannel", "SplitVD", "TileWithAxis")
def unchanged(g: AirBuilder, *inputs: Edge, **attrs: Any) -> list[Edge]:
    return g.op_with_outputs(g.source.type, inputs, list(g.source.desc.outputs.values()), **attrs)
