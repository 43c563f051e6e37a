"""The graph: nodes in an order in which they can run, with the constants at the front."""

from __future__ import annotations

import copy
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from caffe_parser.diagnostics import Place
from caffe_parser.graph.definition import OpDefinition
from caffe_parser.graph.names import Names
from caffe_parser.graph.node import Edge, Node, TensorDesc
from caffe_parser.graph.registry import Registry
from caffe_parser.graph.shape import Shape, checked
from caffe_parser.graph.tensor import FLOAT, Tensor
from caffe_parser.limits import Budget
from caffe_parser.options import Options

_CONST, _DATA = OpDefinition("Const"), OpDefinition("Data")


class Preprocessing(NamedTuple):
    """What the graph does to an input before the net reads it. `mean` is the average of what it subtracts."""

    mean: float = 0.0
    scale: float = 1.0
    swaps_rb: bool = False


class ComputeGraph:
    """`inputs` and `outputs` go by Caffe's blob names, whatever the passes do."""

    def __init__(self, name: str, registry: Registry, options: Options | None = None) -> None:
        self.name, self.registry = name, registry
        self.options = options or Options()  # those that it was loaded with
        self.nodes: deque[Node] = deque()
        self.inputs: dict[str, Edge] = {}
        self.outputs: dict[str, Edge] = {}
        self.preprocessing: dict[str, Preprocessing] = {}  # by input
        self.notes: list[str] = []  # what the user should know about how the net was read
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
        node = Node(
            "", op, op.bind_attributes(attrs, len(next(iter(shapes.values()), None) or ())), dict(inputs), place
        )
        results = [checked(shape) for shape in op.output_shapes(shapes, node.attrs)]
        dtype = op.gives(**node.attrs) if callable(op.gives) else op.gives
        if dtype is None:
            dtype = next((edge.dtype for edge in node.data), FLOAT)
        self._connect(
            node, name, zip(op.output_ports(len(results)), (TensorDesc(y, dtype) for y in results), strict=True)
        )
        self.nodes.append(node)
        return node

    def add_const(self, name: str, tensor: Tensor, place: Place) -> Edge:
        node = Node("", _CONST, {"value": tensor}, {}, place)
        self._connect(node, name, [("y", TensorDesc(tensor.shape, tensor.dtype))])
        self.nodes.appendleft(node)
        return node.output

    def add_input(self, name: str, shape: Shape, place: Place) -> Edge:
        node = Node("", _DATA, {"index": len(self.inputs)}, {}, place)
        self._connect(node, name, [("y", TensorDesc(checked(shape)))])
        self.nodes.append(node)
        self.inputs[name], node.output.name = node.output, name
        return node.output

    def add_placeholder(self, kind: str, name: str, inputs: Sequence[Edge], outputs: int, place: Place) -> Node:
        """Append a node for a layer that could not be imported. Such a graph can be shown, but not run."""
        node = Node("", OpDefinition(kind), {}, {f"x{n}": edge for n, edge in enumerate(inputs)}, place)
        self._connect(node, name, [(f"y{n}", TensorDesc(None)) for n in range(outputs)])
        self.nodes.append(node)
        return node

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
            for port, edge in node.inputs.items():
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
            inputs = {port: twins[edge] if edge else None for port, edge in node.inputs.items()}
            copied = Node(node.name, node.op, dict(node.attrs), inputs, node.place)
            for port, edge in node.outputs.items():
                copied.outputs[port] = twins[edge] = Edge(edge.name, edge.desc, copied)
            twin.nodes.append(copied)
        twin.inputs = {name: twins[edge] for name, edge in self.inputs.items()}
        twin.outputs = {name: twins[edge] for name, edge in self.outputs.items()}
        twin.notes, twin.budget = list(self.notes), Budget(self.budget)
        twin.node_names, twin.edge_names = self.node_names.copy(), self.edge_names.copy()
        return twin

    def _connect(self, node: Node, name: str, outputs: Iterable[tuple[str, TensorDesc]]) -> None:
        node.name = self.node_names.claim(name)
        for port, desc in outputs:
            wanted = node.name if node.op is _CONST else f"{node.name}:{port}"
            node.outputs[port] = Edge(self.edge_names.claim(wanted), desc, node)


class _Step(Protocol):
    """A node of this graph, or of a target's."""

    @property
    def operands(self) -> Iterable[Any]: ...


Step = TypeVar("Step", bound=_Step)


def needed(nodes: Iterable[Step], results: Iterable[Any]) -> list[Step]:
    """The nodes that lead to `results`, in their order. Each result and operand has a `producer`."""
    live, pending = set(), list(results)
    while pending:
        if (node := pending.pop().producer) is not None and node not in live:
            live.add(node)
            pending += node.operands
    return [node for node in nodes if node in live]
