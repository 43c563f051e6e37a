"""The compute graph: GE's nodes and ports, weights that stay on disk, and values that speak NumPy."""

from caffe_parser.graph.builder import GraphBuilder
from caffe_parser.graph.compute_graph import ComputeGraph
from caffe_parser.graph.definition import OpDefinition, Trait
from caffe_parser.graph.names import Names
from caffe_parser.graph.node import Edge, Node, ShapeUnknown, TensorDesc
from caffe_parser.graph.registry import Registry
from caffe_parser.graph.shape import Dim, Floats, Ints, Shape, mismatch, show, static
from caffe_parser.graph.tensor import BOOL, FLOAT, HALF, INT, Array, Tensor
from caffe_parser.graph.value import Value
