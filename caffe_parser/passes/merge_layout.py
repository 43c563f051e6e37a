"""Shorten chains of Permute and Reshape.

    Permute -> Permute                  becomes   Permute
    Permute that moves only unit axes   becomes   Reshape
    Reshape -> Reshape                  becomes   Reshape   (any view counts as one)

A Reshape is only made where its shape has at most one unknown size, which it can then infer.
"""

import numpy as np

from caffe_parser.graph import ComputeGraph, Edge, Node, Tensor, Trait


def merge_layout(graph: ComputeGraph) -> None:
    def rule(node: Node) -> list[Edge] | None:
        if node.type == "Permute":
            _absorb_permute(node)
        elif not node.has(Trait.KEEPS_ORDER):
            return None
        x = source = node.operands[0]
        dims = [dim if isinstance(dim, int) else -1 for dim in node.output.shape]
        if dims.count(-1) > 1 or (node.type == "Permute" and not _moves_only_unit_axes(node)):
            return None
        if x.producer.has(Trait.KEEPS_ORDER):
            source = x.producer.operands[0]
        elif node.type != "Permute":
            return None
        inputs = {"x": source, "shape": graph.add_const(f"{node.name}/shape", Tensor.of(dims, np.int64), node.place)}
        y = graph.add(graph.registry["Reshape"], node.name, inputs, {"shape": dims}, node.place).output
        y.name, y.producer.name = node.output.name, node.name
        return [y] * len(node.outputs)

    graph.rewrite(rule)


def _absorb_permute(node: Node) -> None:
    earlier = node.operands[0].producer
    if earlier.type == "Permute":
        node.attrs["order"] = tuple(earlier.attrs["order"][axis] for axis in node.attrs["order"])
        node.inputs["x"] = earlier.inputs["x"]


def _moves_only_unit_axes(node: Node) -> bool:
    others = [axis for axis in node.attrs["order"] if node.operands[0].shape[axis] != 1]
    return others == sorted(others)
