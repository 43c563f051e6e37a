"""A walk over a prototxt's tokens that fills messages, keeps each field's place and goes on past faults.

Protobuf's own parser keeps no places, and stops at the first name that it does not know.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, Diagnostic, did_you_mean
from caffe_parser.frontend.prototxt.source import Entry, Fault, Source, Span
from caffe_parser.frontend.prototxt.values import read_value

# A string's closing quote is optional here, so that an open one is scanned once and not from every quote.
TOKEN = re.compile(
    r"""[\w.+-]+|\#[^\n]*|"[^"\\\n]*(?:\\.[^"\\\n]*){0,4096}"?|'[^'\\\n]*(?:\\.[^'\\\n]*){0,4096}'?|\S"""
)
_CLOSER = {"{": "}", "<": ">"}
_ENDS = ("}", ">", "")
_LAYER_FIELDS = ("layer", "layers")
_LONG_LISTS = (*_LAYER_FIELDS, "data", "diff", "double_data", "double_diff")  # a blob may be written out
_MOST_STRAYS = 1000  # tokens out of place, after which the file is taken for no prototxt
_MOST_FAULTS = 20  # in one entry; more are almost surely a consequence
_MOST_SUGGESTIONS = 100
_SYNTAX_HELP = "write each field as `name: value` or `name { ... }`, and comments after #"


def read_net(source: Source, net: Message) -> tuple[Entry, list[Entry]]:
    """Fill `net` with the net's own fields. Returns their entry, and an entry for each layer."""
    walk = _Walk(source, 0)
    head = Entry(source, net, (0, 0))
    walk.fields(head, net, "", 0)
    if walk.token:
        raise walk.fatal(f"this `{walk.token}` closes nothing", walk.span, "remove it, or add the opening one")
    return head, walk.layers


def read_again(entry: Entry, message: Message) -> Entry:
    """A layer's text, read into `message`, which is of another schema."""
    walk = _Walk(entry.source, entry.span[1] - 1)
    again = Entry(entry.source, message, entry.span)
    walk.block(again, message, "", 0)
    return again


@cache
def _fields_of(descriptor: Descriptor) -> dict[str, tuple[FieldDescriptor, bool]]:
    """Each field by name, and whether it repeats. (How a descriptor says so differs between releases.)"""
    empty = GetMessageClass(descriptor)()
    return {field.name: (field, hasattr(getattr(empty, field.name), "extend")) for field in descriptor.fields}


class _Walk:
    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.layers: list[Entry] = []
        self._matches: Iterator[re.Match[str]] = TOKEN.finditer(source.text, start)
        self._nested_layer: Span | None = None
        self._faults = self._strays = 0
        self.token, self.span, self._last_end = "", (start, start), start
        self._advance()

    def fields(self, entry: Entry, message: Message | None, prefix: str, depth: int) -> None:
        """Read fields up to a closing bracket. With no `message`, only step over them."""
        known = _fields_of(message.DESCRIPTOR) if message is not None else {}
        while (name := self.token) not in _ENDS:
            start, name_span = self.span[0], self.span
            if not name.isidentifier():
                self._unexpected(entry, prefix, "a field's name", depth)
                continue
            self._advance()
            path = prefix + name
            field, repeated = known.get(name, (None, True))
            if field is None and known:
                self._unknown(entry, name, path, name_span, known)
            if colon := self.token == ":":
                self._advance()
            if self.token == "[":
                self._advance()
                while self.token not in ("]", *_ENDS):
                    self._value(entry, message, field, repeated, path, start, colon, depth)
                    if self.token == ",":
                        self._advance()
                if self.token == "]":
                    self._advance()
                else:
                    self._unexpected(entry, path, "`]`", depth)
            else:
                self._value(entry, message, field, repeated, path, start, colon, depth)
            if field and path not in entry.spans:
                entry.spans[path] = (start, self._last_end)
            if self.token in (",", ";"):
                self._advance()

    def block(self, entry: Entry, message: Message | None, prefix: str, depth: int) -> None:
        opener, opened = self.token, self.span
        if depth >= limits.NESTING:
            if self._nested_layer:
                raise self._unclosed(opener, opened)
            text = f"messages are nested more than {limits.NESTING} deep"
            raise self.fatal(text, opened, "check the braces", "too-large")
        self._advance()
        self.fields(entry, message, prefix, depth + 1)
        if self.token != _CLOSER[opener]:
            raise self._unclosed(opener, opened)
        self._advance()

    def fatal(self, message: str, span: Span, help: str, code: str = "syntax") -> ConversionError:
        return ConversionError(Diagnostic(code, message, self.source.place(span), help))

    def _value(
        self,
        entry: Entry,
        message: Message | None,
        field: FieldDescriptor | None,
        repeated: bool,
        path: str,
        start: int,
        colon: bool,
        depth: int,
    ) -> None:
        if field is None or field.name not in _LONG_LISTS:
            self._count(entry, path)
        if field and message is not None and not repeated and self._is_set(message, field):
            help = "keep one of them; Caffe refuses this too"
            self._fault(entry, Fault("invalid-value", f"`{field.name}` is given twice", path, self.span, help))
        if self.token in _CLOSER:
            self._message(entry, message, field, repeated, path, start, depth)
            return
        if not colon or not (self.token[:1].isalnum() or self.token[:1] in ("_", ".", "+", "-", '"', "'")):
            self._unexpected(entry, path, "a value" if colon else "`:` or `{`", depth)
            return
        tokens = [self._advance()]
        while tokens[0][0] in "\"'" and self.token[:1] in ('"', "'"):
            self._count(entry, path)
            tokens.append(self._advance())
        if field is None:
            return
        try:
            if field.message_type:
                raise ValueError("fields in braces")
            value = read_value(field, tokens)
        except ValueError as wanted:
            text = f"`{field.name}` cannot be `{tokens[0][:60]}`"
            span = (start, self._last_end)
            self._fault(entry, Fault("invalid-value", text, path, span, f"it takes {wanted}", tokens[0]))
        else:
            if repeated:
                getattr(message, field.name).append(value)
            else:
                setattr(message, field.name, value)

    def _message(
        self,
        entry: Entry,
        message: Message | None,
        field: FieldDescriptor | None,
        repeated: bool,
        path: str,
        start: int,
        depth: int,
    ) -> None:
        if field is None or field.message_type is None:
            if field:
                text, help = f"`{field.name}` takes a value, not fields", f"write `{field.name}: value`"
                self._fault(entry, Fault("invalid-value", text, path, self.span, help))
            self.block(entry, None, "", depth)
        elif depth == 0 and path in _LAYER_FIELDS:
            layer = Entry(self.source, GetMessageClass(field.message_type)(), (start, self.span[1]))
            self.layers.append(layer)
            if len(self.layers) > limits.LAYERS:
                raise self.fatal(
                    f"there are more than {limits.LAYERS:,} layers", layer.span, "split the net", "too-large"
                )
            self.block(layer, layer.message, "", depth)
        else:
            inner = getattr(message, field.name)
            inner = inner.add() if repeated else inner
            inner.SetInParent()
            self.block(entry, inner, path + ".", depth)

    def _count(self, entry: Entry, path: str) -> None:
        entry.values += 1
        if entry.values > limits.LAYER_VALUES:
            text = f"`{path.rpartition('.')[2][:200]}` is past the limit of {limits.LAYER_VALUES:,} values in a layer"
            raise self.fatal(text, self.span, "check the file; no layer takes so many", "too-large")

    @staticmethod
    def _is_set(message: Message, field: FieldDescriptor) -> bool:
        return field.has_presence and message.HasField(field.name)

    def _advance(self) -> str:
        """Move to the next token that is no comment, and return the one left behind."""
        token, self._last_end = self.token, self.span[1]
        for match in self._matches:
            self.token = match[0]
            if self.token[0] != "#":
                self.span = match.span()
                return token
        self.token = ""
        return token

    def _fault(self, entry: Entry, fault: Fault) -> None:
        self._faults += 1
        if len(entry.faults) < _MOST_FAULTS and all(earlier.code != "syntax" for earlier in entry.faults):
            entry.faults.append(fault)

    def _unknown(
        self, entry: Entry, name: str, path: str, span: Span, known: dict[str, tuple[FieldDescriptor, bool]]
    ) -> None:
        if name in _LAYER_FIELDS:
            self._nested_layer = self._nested_layer or span
        near = did_you_mean(name, known) if self._faults < _MOST_SUGGESTIONS else ""
        help = f"{near}A fork's field may change the result: remove it if it does not, or use --plugin with --proto"
        self._fault(entry, Fault("unknown-field", f"unknown field `{name[:200]}`", path[:400], span, help))

    def _unexpected(self, entry: Entry, path: str, wanted: str, depth: int) -> None:
        """Note a token that is out of place, and step over it unless it closes a message."""
        found = f"`{self.token[:60]}`" if self.token else "the end of the file"
        text = f"expected {wanted}, but found {found}"
        self._fault(entry, Fault("syntax", text, path.rstrip(".")[:400], self.span, _SYNTAX_HELP))
        self._strays += 1
        if self._strays > _MOST_STRAYS:
            raise ConversionError(
                *(each.diagnostic(each.faults[-1]) for each in dict.fromkeys([*self.layers, entry]) if each.faults)
            )
        if self.token in _CLOSER:
            self.block(entry, None, "", depth)
        elif self.token not in _ENDS:
            self._advance()

    def _unclosed(self, opener: str, opened: Span) -> ConversionError:
        # An open quote or a stray character may have swallowed the bracket, and is then the better lead.
        faults = [entry.diagnostic(f) for entry in self.layers[-1:] for f in entry.faults if f.code != "unknown-field"]
        closer = _CLOSER[opener]
        if self._nested_layer:
            error = self.fatal(
                f"a `{closer}` is missing before this layer", self._nested_layer, "close the layer before it"
            )
        else:
            error = self.fatal(f"this `{opener}` has no `{closer}`", opened, "close it; the file may be cut short")
        return ConversionError(*faults[:1], *error.diagnostics)
