"""Running the mappers over a compute graph, at one opset."""

from collections.abc import Callable
from typing import Any

import numpy as np

from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.graph import FLOAT, INT, ComputeGraph, Edge, Node, Trait
from caffe_parser.graph.compute_graph import Preprocessing, needed
from caffe_parser.graph.formula import arguments
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.emitter import OpsetTooLow
from caffe_parser.targets.onnx.value import OnnxValue


def mapper_for(node: Node, mappers: Mappers, opset: int) -> Callable[..., Any] | None:
    """A user's op brings its own mappers."""
    serving = [since for since in node.op.mappers if since <= opset]
    return node.op.mappers[max(serving)] if serving else mappers.find(node, opset)


class Lowering:
    """The ONNX `nodes` that lead from `inputs` to `outputs`, unless there are `problems` or ops that are `too_new`."""

    def __init__(self, graph: ComputeGraph, mappers: Mappers, opset: int, builder: type[OnnxBuilder]) -> None:
        self._mappers, self._g = mappers, builder(opset, graph.budget.copy())
        self.inputs: dict[str, OnnxValue] = {}
        self._values = {x: self._input(name, x, graph.preprocessing.get(name)) for name, x in graph.inputs.items()}
        self.problems: list[Diagnostic] = []
        self.too_new: list[Node] = []
        for node in graph.nodes:
            if node.type == "Const":
                self._values[node.output] = self._g.const(node.attrs["value"], name=node.output.name)
            elif node.type != "Data":
                self._bind(node, self._tried(node) or [OnnxValue(self._g, y.dtype, "") for y in node.outputs.values()])
        named = set(self.inputs.values())
        self.outputs = {name: self._output(name, y, named) for name, y in graph.outputs.items()}
        self.nodes = needed(self._g.emitted, self.outputs.values())

    def _input(self, name: str, edge: Edge, preprocessing: Preprocessing | None) -> OnnxValue:
        """Declare an input, and return it as the net reads it."""
        dtype = np.dtype("uint8") if preprocessing and preprocessing.takes_bytes else FLOAT
        x = self.inputs[name] = OnnxValue(self._g, dtype, name, edge.shape)
        self._g.begin(f"{name}/input", edge.producer.place)
        return self._g.entering(self._g.cast(x, FLOAT))

    def _tried(self, node: Node) -> list[OnnxValue] | None:
        try:
            return self._mapped(node)
        except OpsetTooLow:
            self.too_new.append(node)
        except LayerError as error:
            self.problems.append(error.at(node.place))
        return None

    def _mapped(self, node: Node) -> list[OnnxValue]:
        g = self._g
        if (mapper := mapper_for(node, self._mappers, g.opset)) is None:
            if node.op.mappers or node.type in self._mappers:
                raise OpsetTooLow
            message = f"the op `{node.type}` has no ONNX mapper"
            raise LayerError(message, code="unsupported", help="register one with @maps")
        g.begin(node.name, node.place, [y.shape for y in node.outputs.values()])
        inputs, attrs = arguments(self._inputs(node), node.attrs, g.size, g.arithmetic)
        result = mapper(g, *inputs, **attrs)
        return [result] if isinstance(result, OnnxValue) else list(result)

    def _inputs(self, node: Node) -> dict[str, OnnxValue | None]:
        """Caffe keeps indices in blobs of floats. Here they stay integers until an op computes with them."""
        inputs = {port: self._values[x] if x else None for port, x in node.inputs.items()}
        if not (node.has(Trait.COPIES) and all(self._values[x].dtype == INT for x in node.data)):
            data = {port: x for port, x in node.inputs.items() if x and node.op.is_data(port)}
            inputs |= {port: self._g.cast(self._values[x], x.dtype) for port, x in data.items()}
        return inputs

    def _bind(self, node: Node, results: list[OnnxValue]) -> None:
        for edge, result in zip(node.outputs.values(), results, strict=True):
            # Any other is an earlier value, handed through.
            if result.known_shape is None or (result.producer and result.producer.scope == node.name):
                result.name, result.known_shape = edge.name, edge.shape
            self._values[edge] = result

    def _output(self, name: str, edge: Edge, named: set[OnnxValue]) -> OnnxValue:
        """A value that can bear the output's name, which those already `named` cannot."""
        self._g.begin(f"{name}/output", edge.producer.place)
        result = self._g.cast(self._values[edge], np.dtype("int32") if edge.producer.type == "AsInt32" else FLOAT)
        if result is not self.inputs.get(name) and (result.constant or result in named):
            result = self._g.node("Identity", result)
        named.add(result)
        return result
