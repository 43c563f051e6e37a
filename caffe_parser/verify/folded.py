"""The constants that our passes compute with the reference's own kernels, where the two would agree on any fault.

So those layers are written with their ONNX mappers too, and run in ONNX Runtime.
"""

import tempfile
from functools import partial
from pathlib import Path

from caffe_parser.graph import ComputeGraph, Edge, Tensor
from caffe_parser.graph.shape import static
from caffe_parser.options import Options
from caffe_parser.passes.expand_composites import expand_composites
from caffe_parser.passes.fold_constants import foldable_nodes
from caffe_parser.targets.profiles.onnxruntime import target
from caffe_parser.verify.candidate import Candidate
from caffe_parser.verify.comparison import Mismatch, compare
from caffe_parser.verify.onnx_model import OnnxModel


def folded_mismatch(graph: ComputeGraph, opset: int, tolerance: float) -> Mismatch | None:
    """The first layer that could be folded, and whose kernel and mapper, at `opset` if it serves, disagree."""
    part = _foldable_part(graph)
    if not part.outputs:
        return None
    expand_composites(mapped := part.copy(), lambda node: target.has_form(node, Options(opset=opset)))
    model = target.lower(mapped, Options(opset=target.lowest_opset(mapped, Options(opset=opset)))).in_memory()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "folded.onnx")
        path.write_bytes(model.SerializeToString())
        show, names = partial(OnnxModel(path).show, {}), {name: name for name in part.outputs}
        return compare(part, {}, Candidate("the mappers", names, show, names, tolerance, has_our_names=True)).mismatch


def _foldable_part(graph: ComputeGraph) -> ComputeGraph:
    """A graph of those layers alone, with all their results as outputs."""
    part, twins = ComputeGraph(graph.name, graph.registry), dict[Edge, Edge]()
    for node in foldable_nodes(graph):
        for x in node.operands:
            if x not in twins:  # a constant, or a blob of which only the shape is read
                twins[x] = part.add_const(x.name, x.constant or Tensor.full(static(x.shape) or (), 0), node.place)
        inputs = {port: x and twins[x] for port, x in node.inputs.items()}
        added = part.add(node.op, node.name, inputs, node.attrs, node.place)
        for value, twin in zip(node.outputs.values(), added.outputs.values(), strict=True):
            twins[value] = part.outputs[value.name] = twin
    return part
