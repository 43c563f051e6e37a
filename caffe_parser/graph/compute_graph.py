"""The graph: nodes in an order in which they can run, with the constants at the front."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import Place
from caffe_parser.graph.definition import definition_of
from caffe_parser.graph.names import Names
from caffe_parser.graph.node import Edge, Node, TensorDesc
from caffe_parser.graph.shape import Shape, checked
from caffe_parser.graph.tensor import Tensor

_NOWHERE = Place()


class ComputeGraph:
    def __init__(self, name: str = "net") -> None:
        self.name = name
        self.nodes: deque[Node] = deque()
        self.inputs: dict[str, Edge] = {}  # these two go by Caffe's blob names, whatever the passes do
        self.outputs: dict[str, Edge] = {}
        self.notes: list[str] = []  # what the user should know about how the net was read
        self.metadata: dict[str, str] = {}
        self.sources: list[Path] = []  # the files that it came from, which no output may replace
        self.node_names, self.value_names = Names(), Names()

    def add(
        self,
        op_type: str,
        name: str,
        inputs: Sequence[Edge | None],
        place: Place = _NOWHERE,
        /,
        **attrs: Any,
    ) -> Node:
        """Append a node, once its ports, attributes and shapes have been checked against its definition."""
        definition = definition_of(op_type)
        ports, attrs = definition.bind_inputs(inputs), definition.bind_attributes(attrs)
        shapes = definition.output_shapes((value.shape if value else None for value in ports.values()), attrs)
        descs = [TensorDesc(checked(shape)) for shape in shapes]
        node = self._node(op_type, name, attrs, ports, place)
        for port, desc in zip(definition.output_ports(len(descs)), descs, strict=True):
            self._output(node, port, desc)
        self.nodes.append(node)
        return node

    def add_const(self, name: str, tensor: Tensor, place: Place = _NOWHERE) -> Edge:
        node = self._node("Const", name, {"value": tensor}, {}, place)
        self.nodes.appendleft(node)
        return self._output(node, "y", TensorDesc(tensor.shape, tensor.dtype.type.__name__))

    def add_input(self, name: str, shape: Shape, place: Place = _NOWHERE) -> Edge:
        desc = TensorDesc(checked(shape))
        node = self._node("Data", name, {"index": len(self.inputs)}, {}, place)
        self.nodes.append(node)
        self.inputs[name] = self._output(node, "y", desc)
        return self.inputs[name]

    def add_stand_in(
        self, op_type: str, name: str, inputs: Sequence[Edge], shapes: Sequence[Shape | None], place: Place
    ) -> Node:
        """Append a node for a layer that could not be imported. Such a graph can be shown, but not run."""
        node = self._node(op_type, name, {}, {f"x{n}": value for n, value in enumerate(inputs)}, place)
        for index, shape in enumerate(shapes):
            self._output(node, f"y{index}", TensorDesc(shape))
        self.nodes.append(node)
        return node

    def reader_counts(self) -> Counter[Edge]:
        """How many input ports and graph outputs read each value."""
        counts = Counter(value for node in self.nodes for value in node.inputs.values() if value)
        counts.update(self.outputs.values())
        return counts

    def rewrite(self, rule: Callable[[Node], Sequence[Edge] | None]) -> None:
        """Offer each node, in order, to `rule`, which may add nodes and return what replaces its outputs."""
        pending, self.nodes = self.nodes, deque()
        replacements: dict[Edge, Edge] = {}
        for node in pending:
            for port, value in node.inputs.items():
                if value in replacements:
                    node.inputs[port] = replacements[value]
            if (values := rule(node)) is None:
                self.nodes.append(node)
            else:
                replacements.update(zip(node.outputs.values(), values, strict=True))
        self.outputs = {name: replacements.get(value, value) for name, value in self.outputs.items()}

    def copy(self) -> ComputeGraph:
        """A graph that can be rewritten without harm to this one. Tensors are shared."""
        twin = ComputeGraph(self.name)
        twins: dict[Edge, Edge] = {}
        for node in self.nodes:
            inputs = {port: twins[value] if value else None for port, value in node.inputs.items()}
            copied = Node(node.name, node.type, dict(node.attrs), inputs, node.place)
            for port, value in node.outputs.items():
                copied.outputs[port] = twins[value] = Edge(value.name, value.desc, copied)
            twin.nodes.append(copied)
        twin.inputs = {name: twins[value] for name, value in self.inputs.items()}
        twin.outputs = {name: twins[value] for name, value in self.outputs.items()}
        twin.notes, twin.metadata, twin.sources = list(self.notes), dict(self.metadata), list(self.sources)
        twin.node_names, twin.value_names = self.node_names.copy(), self.value_names.copy()
        return twin

    def _node(
        self, op_type: str, name: str, attrs: dict[str, Any], inputs: dict[str, Edge | None], place: Place
    ) -> Node:
        return Node(self.node_names.claim(name), op_type, attrs, inputs, place)

    def _output(self, node: Node, port: str, desc: TensorDesc) -> Edge:
        name = node.name if node.type == "Const" else f"{node.name}:{port}"
        node.outputs[port] = Edge(self.value_names.claim(name), desc, node)
        return node.outputs[port]
