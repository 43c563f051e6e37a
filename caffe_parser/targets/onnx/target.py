"""A reader of ONNX: the forms that it needs in place of the plain ones, and the ops that it lacks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from caffe_parser.diagnostics import ConversionError, Diagnostic, failure, quoted
from caffe_parser.graph import ComputeGraph, Node
from caffe_parser.options import OPSETS, Options
from caffe_parser.targets.formats import ONNX
from caffe_parser.targets.forms import Detections, in_forms
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.lowering import Lowering, mapper_for
from caffe_parser.targets.onnx.mappers import MAPPERS
from caffe_parser.targets.onnx.writer import OnnxFile
from caffe_parser.targets.target import Target


@dataclass
class OnnxTarget(Target):
    title: str
    own_mappers: Mappers = field(default_factory=Mappers)
    lacks: Collection[str] = ()  # ops of ONNX
    detections: Detections = "caffe"
    for_chips: bool = False  # whether it takes the forms for Ascend's chips
    builder: type[OnnxBuilder] = OnnxBuilder
    opsets: range = OPSETS
    takes_int8: bool = False

    format = ONNX

    @cached_property
    def mappers(self) -> Mappers:
        return MAPPERS.overridden(self.own_mappers)

    def check_options(self, options: Options, verify: bool = False) -> None:
        super().check_options(options, verify)
        if options.opset not in self.opsets:
            message = f"{self.title} takes opsets {self.opsets[0]} to {self.opsets[-1]}, and not {options.opset}"
            raise failure("bad-option", message, "choose one of those, or leave --opset out")

    def has_form(self, node: Node, options: Options) -> bool:
        return mapper_for(node, self.mappers, options.opset) is not None

    def lower(self, graph: ComputeGraph, options: Options) -> OnnxFile:
        formed = in_forms(graph, self.detections, self.for_chips)
        lowered = Lowering(formed, self.mappers, options.opset, self.builder)
        problems = [*lowered.problems, *self._lacking(lowered)]
        if lowered.too_new:
            layers = quoted(dict.fromkeys(node.place.layer for node in lowered.too_new), 30)
            message, first = f"opset {options.opset} cannot express {layers}", lowered.too_new[0].place
            help = f"use --opset {self.lowest_opset(graph, options.opset + 1)}, the lowest that serves every layer"
            problems.append(Diagnostic("opset-too-low", message, first, help))
        if problems:
            raise ConversionError(*problems)
        return OnnxFile(formed, lowered, options, formed.notes[len(graph.notes) :])

    def lowest_opset(self, graph: ComputeGraph, start: int = OPSETS[0]) -> int:
        """The first opset that serves every op. If some op fails at them all, the first that is not too low."""
        graph, high_enough = in_forms(graph, self.detections, self.for_chips), []
        for opset in range(max(start, self.opsets[0]), self.opsets[-1] + 1):
            lowered = Lowering(graph, self.mappers, opset, self.builder)
            if not lowered.too_new:
                if not lowered.problems:  # a plugin's mapper may be written for the later form of an ONNX op
                    return opset
                high_enough.append(opset)
        return min(high_enough, default=self.opsets[-1])

    def _lacking(self, lowered: Lowering) -> list[Diagnostic]:
        help = "end the net before it with --outputs, or use --target onnxruntime and run the model there"
        return [
            Diagnostic("target-unsupported", f"{self.title} has no {node.op_type}", node.place, help)
            for node in lowered.nodes
            if node.op_type in self.lacks
        ]
