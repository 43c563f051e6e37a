"""The graph: nodes in an order in which they can run, with the constants at the front."""

from __future__ import annotations

import copy
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from caffe_parser.diagnostics import Place
from caffe_parser.graph.definition import OpDefinition
from caffe_parser.graph.names import Names
from caffe_parser.graph.node import Edge, Node, TensorDesc
from caffe_parser.graph.registry import Registry
from caffe_parser.graph.shape import Shape, checked
from caffe_parser.graph.tensor import FLOAT, Array, Tensor
from caffe_parser.limits import Budget
from caffe_parser.options import Options

_CONST, _DATA = OpDefinition("Const"), OpDefinition("Data")


class Preprocessing(NamedTuple):
    """What the graph does to an input before the net reads it. `mean` and `scale` are averages over the channels."""

    mean: float = 0.0
    scale: float = 1.0
    swaps_rb: bool = False
    takes_bytes: bool = False  # the model's input is uint8, and the graph's holds the same numbers as floats
    has_channels_last: bool = False


class Quantization(NamedTuple):
    """How a layer was quantized, as far as the net's files say."""

    input_range: tuple[float, float] | None = None
    weight_steps: Array | None = None  # for each output channel or for all, if its weights were rounded already


class ComputeGraph:
    """`inputs` and `outputs` go by Caffe's blob names, whatever the passes do."""

    def __init__(self, name: str, registry: Registry, options: Options | None = None) -> None:
        self.name, self.registry = name, registry
        self.options = options or Options()  # those that it was loaded with
        self.nodes: deque[Node] = deque()
        self.inputs: dict[str, Edge] = {}
        self.outputs: dict[str, Edge] = {}
        self.preprocessing: dict[str, Preprocessing] = {}  # by input
        self.quantized: dict[str, Quantization] = {}  # by layer, if the net was quantized already
        self.notes: list[str] = []  # what the user should know about how the net was read
        self.parameters = 0  # how many values the net learned
        self.sources: list[Path] = []  # the files that it came from, which no output may replace
        self.plugin_files: list[Path] = []  # those of them that are plugins' own modules
        self.node_names, self.edge_names = Names(), Names()
        self.budget = Budget()

    def add(
        self, op: OpDefinition, name: str, inputs: Mapping[str, Edge | None], attrs: Mapping[str, Any], place: Place
    ) -> Node:
        """Append a node, once its attributes and shapes have been checked. `GraphBuilder.add` is the easier way."""
        self.budget.spend("ops", 1, place)
        shapes = {port: edge.shape if edge else None for port, edge in inputs.items()}
        attrs = op.bind_attributes(attrs, len(next(iter(shapes.values()), None) or ()))
        results = op.output_shapes(shapes, attrs)
        node = Node(name, op, attrs, dict(inputs), place)
        dtype = op.gives(**attrs) if callable(op.gives) else op.gives or next((x.dtype for x in node.data), FLOAT)
        return self._insert(node, op.output_ports(len(results)), [TensorDesc(checked(y), dtype) for y in results])

    def add_const(self, name: str, tensor: Tensor, place: Place) -> Edge:
        node = Node(self.node_names.claim(name), _CONST, {"value": tensor}, {}, place)
        edge = node.outputs["y"] = Edge(self.edge_names.claim(node.name), TensorDesc(tensor.shape, tensor.dtype), node)
        self.nodes.appendleft(node)
        return edge

    def add_input(self, name: str, shape: Shape, place: Place) -> Edge:
        node = Node(name, _DATA, {"index": len(self.inputs)}, {}, place)
        edge = self.inputs[name] = self._insert(node, ["y"], [TensorDesc(checked(shape))]).output
        edge.name = name
        return edge

    def add_placeholder(self, kind: str, name: str, inputs: Sequence[Edge], outputs: int, place: Place) -> Node:
        """Append a node for a layer that could not be imported. Such a graph can be shown, but not run."""
        node = Node(name, OpDefinition(kind), {}, {f"x{n}": edge for n, edge in enumerate(inputs)}, place)
        return self._insert(node, [f"y{n}" for n in range(outputs)], [TensorDesc(None)] * outputs)

    def reader_counts(self) -> Counter[Edge]:
        """How many input ports and graph outputs read each edge."""
        counts = Counter(edge for node in self.nodes for edge in node.inputs.values() if edge)
        counts.update(self.outputs.values())
        return counts

    def rewrite(self, rule: Callable[[Node], Sequence[Edge] | None]) -> None:
        """Offer each node, in order, to `rule`, which may add nodes and return what replaces its outputs."""
        pending, self.nodes = self.nodes, deque()
        replacements: dict[Edge, Edge] = {}
        for node in pending:
            for port, edge in node.inputs.items() if replacements else ():
                if edge in replacements:
                    node.inputs[port] = replacements[edge]
            if (edges := rule(node)) is None:
                self.nodes.append(node)
            else:
                replacements.update(zip(node.outputs.values(), edges, strict=True))
        self.outputs = {name: replacements.get(edge, edge) for name, edge in self.outputs.items()}

    def copy(self) -> ComputeGraph:
        """A graph that can be rewritten without harm to this one. Tensors are shared."""
        twin, twins = copy.copy(self), dict[Edge, Edge]()
        twin.nodes = deque()
        for node in self.nodes:
            copied = Node(node.name, node.op, node.attrs.copy(), {}, node.place)
            for port, source in node.inputs.items():
                copied.inputs[port] = source and twins[source]
            for port, edge in node.outputs.items():
                copied.outputs[port] = twins[edge] = Edge(edge.name, edge.desc, copied)
            twin.nodes.append(copied)
        twin.inputs = {name: twins[edge] for name, edge in self.inputs.items()}
        twin.outputs = {name: twins[edge] for name, edge in self.outputs.items()}
        twin.notes, twin.budget = list(self.notes), Budget(self.budget)
        twin.node_names, twin.edge_names = self.node_names.copy(), self.edge_names.copy()
        return twin

    def _insert(self, node: Node, ports: Sequence[str], outputs: Sequence[TensorDesc]) -> Node:
        """Give a node its outputs and a name of its own, and append it."""
        node.name = self.node_names.claim(node.name)
        for port, desc in zip(ports, outputs, strict=True):
            node.outputs[port] = Edge(self.edge_names.claim(f"{node.name}:{port}"), desc, node)
        self.nodes.append(node)
        return node


def needed(nodes: Iterable[Any], results: Iterable[Any]) -> list[Any]:
    """The nodes that lead to `results`, in their order. They may be a target's, with `operands` and `producer`."""
    live, pending = set(), list(results)
    while pending:
        if (node := pending.pop().producer) is not None and node not in live:
            live.add(node)
            pending += node.operands
    return [node for node in nodes if node in live]
