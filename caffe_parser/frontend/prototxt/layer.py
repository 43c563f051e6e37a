"""A layer in today's form, with the place of each of its fields."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from caffe_parser.diagnostics import Diagnostic, LayerError, Place
from caffe_parser.frontend.prototxt.checks import faults
from caffe_parser.frontend.prototxt.message import Message
from caffe_parser.frontend.prototxt.schema import LAYER, Schema
from caffe_parser.frontend.prototxt.source import Block, Fault, Item, Source, Span, span_of


class BlobSpec(NamedTuple):
    """What a layer's `param` says of one blob."""

    name: str = ""  # under which it is shared
    is_permissive: bool = False
    is_frozen: bool = False


@dataclass(eq=False, repr=False)
class Layer:
    """One layer: its text as a `block`, and the fields that the frontend reads itself."""

    source: Source
    span: Span
    block: Block
    written_name: str = ""
    type: str = ""
    bottom: list[str] = field(default_factory=list)
    top: list[str] = field(default_factory=list)
    specs: list[BlobSpec] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # those that no schema can mend
    unplaced: list[Fault] = field(default_factory=list)  # a caffemodel's fields that have only a number
    notes: list[str] = field(default_factory=list)  # shown with its errors
    _misfits: dict[int, list[Fault]] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        """What to call it: Caffe lets a layer go without a name."""
        return self.written_name or next(iter(self.top), "") or self.type

    @cached_property
    def kind(self) -> str:
        """The name that its parser is registered under: its type or, for a Python layer, `Python:module.Class`."""
        if self.type != "Python" or any(fault.code == "invalid-value" for fault in self.misfits(LAYER)):
            return self.type
        python = self.message().python_param
        return f"Python:{python.module}.{python.layer}"

    @cached_property
    def place(self) -> Place:
        return Place(self.source.file, self.source.line(self.span[0]), self.name, self.type)

    def message(self, schema: Schema = LAYER, read: set[str] | None = None) -> Any:
        """The layer as a parser sees it. The paths that the parser reads are added to `read`."""
        message = Message(self.block, schema, "", read)
        vars(message).update(name=self.written_name, type=self.type, bottom=list(self.bottom), top=list(self.top))
        return message

    def misfits(self, schema: Schema) -> list[Fault]:
        """What in its text the schema cannot hold."""
        if id(schema) not in self._misfits:
            self._misfits[id(schema)] = list(faults(self.block, schema))
        return self._misfits[id(schema)]

    def within(self, message: str, name: str) -> list[Item]:
        """What is written for a field of one of its messages, unchecked."""
        blocks = (item.value for item in self.block.get(message, ()) if isinstance(item.value, dict))
        return [item for block in blocks for item in block.get(name, ())]

    def write(self, message: str, name: str, text: str) -> None:
        """Give a field of one of its messages another value."""
        outer = self.block.setdefault(message, [Item({}, *self.span)])[-1]
        if isinstance(outer.value, dict):
            outer.value[name] = [Item(text, outer.start, outer.end)]
            self._misfits.clear()

    def diagnostic(self, error: LayerError, *notes: str) -> Diagnostic:
        is_in_text = isinstance(error, Fault)
        span = error.span if isinstance(error, Fault) else span_of(self.block, error.field or "type", self.span)
        place = replace(self.source.place(span), layer=self.name, layer_type=self.type, field=error.field)
        return error.at(place, () if is_in_text else (*self.notes, *notes))
