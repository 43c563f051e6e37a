"""The compute graph: GE's nodes, ports and descs, with weights that stay on disk."""

from caffe_parser.graph.compute_graph import ComputeGraph
from caffe_parser.graph.definition import Floats, Ints, defines, definition_of
from caffe_parser.graph.names import Names
from caffe_parser.graph.node import Edge, Node, OpDesc, ShapeUnknown, TensorDesc
from caffe_parser.graph.shape import Dim, Shape
from caffe_parser.graph.tensor import Array, Tensor

__all__ = [
    "Array",
    "ComputeGraph",
    "Dim",
    "Edge",
    "Floats",
    "Ints",
    "Names",
    "Node",
    "OpDesc",
    "Shape",
    "ShapeUnknown",
    "Tensor",
    "TensorDesc",
    "defines",
    "definition_of",
]
