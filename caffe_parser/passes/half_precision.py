"""Conv -> ReLU -> Softmax   becomes   Cast -> Conv -> ReLU -> Cast -> Softmax, with float16 between the casts.

Each op's traits say where it runs. The graph's inputs and outputs, and all indices, stay float32.
"""

from collections.abc import Container
from functools import cache

import numpy as np

from caffe_parser.diagnostics import quoted
from caffe_parser.graph import FLOAT, HALF, ComputeGraph, Edge, Node, Tensor, Trait
from caffe_parser.graph.tensor import DType

_SMALLEST, _LARGEST = float(np.finfo(HALF).tiny) / 16, float(np.finfo(HALF).max)


def half_precision(graph: ComputeGraph, at_risk: Container[Node] = ()) -> None:
    """The nodes `at_risk` have values that float16 may not hold, and stay float32."""
    kept: list[Node] = []
    fits = cache(_fits)

    @cache
    def cast(x: Edge, dtype: DType) -> Edge:
        source = x.producer
        if x.dtype.kind != "f" or x.dtype == dtype:
            return x
        if not x.constant:
            attrs = {"dtype": dtype.name}
            return graph.add(graph.registry["Cast"], f"{source.name}/Cast", {"x": x}, attrs, source.place).output
        const = graph.add_const(f"{source.name}/{dtype}", x.constant.astype(dtype), source.place)
        const.name = x.name
        return const

    def rule(node: Node) -> None:
        if is_half := _would_be_half(node):
            constants = [*(x.constant for x in node.data if x.constant), *map(Tensor.of, _numbers(node))]
            if not (is_half := node not in at_risk and all(map(fits, constants))):
                kept.append(node)
        for port, x in node.inputs.items():
            if x and node.op.reads(port):
                node.inputs[port] = cast(x, HALF if is_half and node.op.is_data(port) else FLOAT)
        for y in node.outputs.values() if node.data and node.op.gives is None else ():
            y.desc = y.desc._replace(dtype=node.data[0].dtype)

    graph.rewrite(rule)
    graph.outputs = {name: cast(y, FLOAT) for name, y in graph.outputs.items()}
    if layers := quoted(dict.fromkeys(node.place.layer for node in kept)):
        graph.notes.append(f"kept in float32, since their weights or values may not fit in float16: {layers}")


def _would_be_half(node: Node) -> bool:
    return node.has(Trait.HALF) or (
        node.has(Trait.FOLLOWS) and {x.dtype for x in node.data if not x.constant} == {HALF}
    )


def _numbers(node: Node) -> list[float]:
    """The attributes that a target may have to write as constants."""
    values = (item for value in node.attrs.values() for item in (value if isinstance(value, tuple) else [value]))
    return [value for value in values if isinstance(value, float)]


def _fits(tensor: Tensor) -> bool:
    """Whether the largest value is neither infinite in float16 nor, unless it is 0, lost below its range."""
    largest = max(max(block.max(), -block.min()) for block in tensor.blocks())
    return bool(largest == 0 or _SMALLEST <= largest <= _LARGEST)
