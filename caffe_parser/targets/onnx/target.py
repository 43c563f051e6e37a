"""A reader of ONNX: the forms that it needs in place of the plain ones, and the ops that it lacks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, failure, quoted
from caffe_parser.graph import ComputeGraph, Node
from caffe_parser.options import OPSETS, Options
from caffe_parser.targets.formats import ONNX
from caffe_parser.targets.forms import in_forms
from caffe_parser.targets.limit import ELSEWHERE, Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.lowering import Lowering, mapper_for
from caffe_parser.targets.onnx.mappers import MAPPERS
from caffe_parser.targets.onnx.writer import OnnxFile
from caffe_parser.targets.target import Int8Form, Target

_UNPADDED = Limit(
    ["NonZero"],
    lambda node: True,
    "has no padded form of this layer, whose number of rows varies",
    "leave --detections out, or end the net before it with --outputs",
)


@dataclass(eq=False, repr=False)
class OnnxTarget(Target):
    """What one reader of ONNX needs. `title` names it in messages."""

    title: str
    own_mappers: Mappers = field(default_factory=Mappers)
    lacks: Collection[str] = ()  # ops of ONNX
    own_forms: Sequence[Mappers] = ()  # tables of forms, applied one after another
    limits: Sequence[Limit] = ()
    detections: Sequence[str] = Target.detections
    for_chips: bool = False  # whether it takes the forms for Ascend's chips
    builder: type[OnnxBuilder] = OnnxBuilder
    opsets: range = OPSETS
    int8: Int8Form | None = None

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
        formed = self.formed(graph, options)
        limits = [*self.limits, _UNPADDED] if options.detections == "padded" else self.limits
        if problems := [problem for limit in limits for problem in limit.problems(formed, self.title)]:
            raise ConversionError(*problems)
        lowered = Lowering(formed, self.mappers, options.opset, self.builder)
        problems = [*lowered.problems, *self._lacking(lowered)]
        if lowered.too_new:
            layers = quoted(dict.fromkeys(node.place.layer for node in lowered.too_new), 30)
            message, first = f"opset {options.opset} cannot express {layers}", lowered.too_new[0].place
            lowest = self.lowest_opset(graph, replace(options, opset=options.opset + 1))
            help = f"use --opset {lowest}, the lowest that serves every layer"
            problems.append(Diagnostic("opset-too-low", message, first, help))
        if problems:
            raise ConversionError(*problems)
        if self.detections[0] == "decoded" and not options.detections:
            options = replace(options, detections="decoded")  # for the file's record, which `verify` goes by
        return OnnxFile(formed, lowered, options, formed.notes[len(graph.notes) :])

    def lowest_opset(self, graph: ComputeGraph, options: Options) -> int:
        """From the options' own on, the first opset that serves every op.

        If some op fails at them all, the first that is not too low.
        """
        graph, high_enough = self.formed(graph, options), []
        for opset in range(max(options.opset, self.opsets[0]), self.opsets[-1] + 1):
            lowered = Lowering(graph, self.mappers, opset, self.builder)
            if not lowered.too_new:
                if not lowered.problems:  # a plugin's mapper may be written for the later form of an ONNX op
                    return opset
                high_enough.append(opset)
        return min(high_enough, default=self.opsets[-1])

    def formed(self, graph: ComputeGraph, options: Options) -> ComputeGraph:
        """The graph with the detectors' forms, and this target's own."""
        return in_forms(graph, options.detections or self.detections[0], self.for_chips, self.own_forms)

    def _lacking(self, lowered: Lowering) -> Iterator[Diagnostic]:
        lacked: dict[Place, dict[str, None]] = {}
        for node in lowered.nodes:
            if node.op_type in self.lacks:
                lacked.setdefault(node.place, {})[node.op_type] = None
        for place, op_types in lacked.items():
            yield Diagnostic("target-unsupported", f"{self.title} has no {' or '.join(op_types)}", place, ELSEWHERE)
