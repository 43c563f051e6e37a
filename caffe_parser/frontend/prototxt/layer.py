"""A layer in today's form, with the entry that it came from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import Diagnostic, LayerError, Place
from caffe_parser.frontend.prototxt.source import Entry, Fault, Span


@dataclass(eq=False)
class Layer:
    param: LayerParameter
    entry: Entry
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # shown with its errors

    @cached_property
    def name(self) -> str:
        """What to call it: Caffe lets a layer go without a name."""
        return self.param.name or next(iter(self.param.top), "") or self.param.type

    @cached_property
    def place(self) -> Place:
        source = self.entry.source
        return Place(source.file, source.line(self.entry.span[0]), self.name, self.param.type)

    def place_of(self, path: str, span: Span | None = None) -> Place:
        place = self.entry.source.place(span or self.entry.span_of(path or "type"))
        return replace(place, layer=self.name, layer_type=self.param.type, field=path)

    def diagnostic(self, problem: Fault | LayerError, *notes: str) -> Diagnostic:
        if isinstance(problem, Fault):
            place = self.place_of(problem.field, problem.span)
            return Diagnostic(problem.code, problem.message, place, problem.help)
        return problem.at(self.place_of(problem.field), [*self.notes, *notes])
