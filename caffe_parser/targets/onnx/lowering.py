"""Running the mappers over a compute graph, at one opset and precision."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, quoted
from caffe_parser.graph import ComputeGraph, Edge, Node, definition_of
from caffe_parser.options import OPSETS
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.emitter import NeedsFullPrecision, OnnxNode, OpsetTooLow
from caffe_parser.targets.onnx.registry import Mapper, mappers_of
from caffe_parser.targets.onnx.value import FLOAT, HALF, INT, OnnxValue


@dataclass
class Lowered:
    nodes: list[OnnxNode]
    inputs: dict[str, OnnxValue]
    outputs: dict[str, OnnxValue]
    problems: list[Diagnostic] = field(default_factory=list)
    too_new: list[Node] = field(default_factory=list)  # ops that this opset cannot express
    kept_full: list[Node] = field(default_factory=list)  # ops whose constants or values do not fit in float16


def lower(graph: ComputeGraph, opset: int, fp16: bool, at_risk: Container[Node] = ()) -> Lowered:
    """With `fp16`, the nodes `at_risk` stay float32."""
    lowered = _Lowering(graph, opset, fp16, at_risk).run()
    if lowered.too_new:
        lowest, first = lowest_opset(graph, opset + 1), lowered.too_new[0].place
        layers = quoted(dict.fromkeys(node.place.layer for node in lowered.too_new), 30)
        message = f"opset {opset} cannot express {layers}"
        help = f"use --opset {lowest}, the lowest that serves every layer"
        lowered.problems.append(Diagnostic("opset-too-low", message, first, help))
    if lowered.problems:
        raise ConversionError(*lowered.problems)
    return lowered


def lowest_opset(graph: ComputeGraph, start: int = OPSETS[0]) -> int:
    """The first opset that serves every op. If some op fails at them all, the first that is not too low."""
    high_enough = []
    for opset in range(start, OPSETS[-1] + 1):
        lowered = _Lowering(graph, opset, fp16=False).run()
        if not lowered.too_new:
            if not lowered.problems:  # a plugin's mapper may be written for the later form of an ONNX op
                return opset
            high_enough.append(opset)
    return min(high_enough, default=OPSETS[-1])


class _Lowering:
    def __init__(self, graph: ComputeGraph, opset: int, fp16: bool, at_risk: Container[Node] = ()) -> None:
        self.graph, self.fp16, self.at_risk, self.g = graph, fp16, at_risk, OnnxBuilder(opset)
        self.values = {x: OnnxValue(self.g, FLOAT, name, x.shape) for name, x in graph.inputs.items()}
        self.result = Lowered(self.g.emitted, {name: self.values[x] for name, x in graph.inputs.items()}, {})

    def run(self) -> Lowered:
        for node in self.graph.nodes:
            if node.type == "Const":
                self.values[node.output] = self.g.const(node.attrs["value"], name=node.output.name)
            elif node.type != "Data":
                try:
                    self._bind(node, self._map(node))
                    continue
                except OpsetTooLow:
                    self.result.too_new.append(node)
                except LayerError as error:
                    self.result.problems.append(error.at(node.place))
                self._bind(node, [OnnxValue(self.g, FLOAT, "") for _ in node.outputs])
        named = set(self.result.inputs.values())
        for name, value in self.graph.outputs.items():
            self.result.outputs[name] = self._output(name, value, named)
            named.add(self.result.outputs[name])
        return self.result

    def _map(self, node: Node) -> list[OnnxValue]:
        if not (mappers := mappers_of(node.type)):
            raise LayerError(
                f"the op `{node.type}` has no ONNX mapper", code="unsupported", help="register one with @maps"
            )
        if not (serving := [since for since in mappers if since <= self.g.opset]):
            raise OpsetTooLow
        mapper = mappers[max(serving)]
        self.g.begin(node.name, [value.shape for value in node.outputs.values()])
        if self._is_half(node, mapper):
            try:
                if node in self.at_risk:
                    raise NeedsFullPrecision
                return self._call(node, mapper, half=True)
            except NeedsFullPrecision:
                self.result.kept_full.append(node)
        return self._call(node, mapper, half=False)

    def _is_half(self, node: Node, mapper: Mapper) -> bool:
        if not self.fp16 or mapper.precision not in ("follow", "any"):
            return self.fp16 and mapper.precision == "half"
        skipped = (*definition_of(node.type).shape_only, *mapper.indices)
        data = [self.values[x] for port, x in node.inputs.items() if x and port not in skipped]
        return {x.dtype for x in data if x.constant is None} == {HALF}

    def _call(self, node: Node, mapper: Mapper, half: bool) -> list[OnnxValue]:
        inputs = {port: self.values[x] if x else None for port, x in node.inputs.items()}
        inputs |= self._as_floats(node, mapper, inputs)
        for port, x in inputs.items() if self.fp16 else ():
            if x and x.dtype.kind == "f" and port not in definition_of(node.type).shape_only:
                inputs[port] = self.g.cast(x, HALF if half and port not in mapper.indices else FLOAT)
        result = mapper.map(self.g, *inputs.values(), **node.attrs)
        return [result] if isinstance(result, OnnxValue) else list(result)

    def _as_floats(self, node: Node, mapper: Mapper, inputs: dict[str, OnnxValue | None]) -> dict[str, OnnxValue]:
        """Caffe keeps indices in blobs of floats. Here they stay integers until an op computes with them."""
        skipped = (*definition_of(node.type).shape_only, *mapper.indices)
        blobs = [port for port, x in node.inputs.items() if x and x.desc.dtype == "float32" and port not in skipped]
        indices = {port: x for port in blobs if (x := inputs[port]) and x.dtype == INT}
        if mapper.precision == "any" and len(indices) == len(blobs):
            return {}
        return {port: self.g.real(x) for port, x in indices.items()}

    def _bind(self, node: Node, results: list[OnnxValue]) -> None:
        for value, result in zip(node.outputs.values(), results, strict=True):
            if result.known_shape is None:  # else it is an earlier value, handed through
                result.name, result.known_shape = value.name, value.shape
            self.values[value] = result

    def _output(self, name: str, value: Edge, named: set[OnnxValue]) -> OnnxValue:
        """A float32 value that can bear the output's name, which those already `named` cannot."""
        self.g.begin(f"{name}/output")
        result = self.g.cast(self.values[value], FLOAT)
        if result is self.result.inputs.get(name):
            return result
        return self.g.node("Identity", result) if result.constant or result in named else result
