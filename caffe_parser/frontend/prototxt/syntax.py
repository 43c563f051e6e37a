"""A prototxt's text as a tree of names and values. It needs no schema, keeps each place, and goes on past faults.

Protobuf's own parser keeps no places, and stops at the first name that it does not know.
"""

import re

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, Diagnostic, odd_character
from caffe_parser.frontend.prototxt.plain import LAYER_FIELDS, LONG_LISTS, plain_layer
from caffe_parser.frontend.prototxt.source import Block, Fault, Item, Source, Span

# The second form of a string is a Windows folder, which ends in a backslash. The third has no closing quote.
_STRING = r"""Q[^Q\\\n]*(?:\\.[^Q\\\n]*){0,4096}Q|Q[^Q\n]*Q?"""
_TOKEN = re.compile(rf"""[\w.+-]+|\#[^\n]*|{_STRING.replace("Q", '"')}|{_STRING.replace("Q", "'")}|\S""")
_CLOSER = {"{": "}", "<": ">"}
_ENDS = ("}", ">", "")
_QUOTES = ('"', "'")
_MOST_STRAYS = 1000  # tokens out of place, after which the file is taken for no prototxt
_LONGEST_LINE = 2000  # in which to look for an open quote


class Entry:
    """One layer as it is written, or the net's own fields. `name` is `layer`, `layers`, or nothing for the net."""

    fault: Fault | None = None  # the first in its syntax; any more are almost surely a consequence
    values = 0

    def __init__(self, name: str, span: Span, block: Block) -> None:
        self.name, self.span, self.block = name, span, block


def read_entries(source: Source) -> tuple[Entry, list[Entry]]:
    """The net's own fields, and its layers."""
    walk, head = _Walk(source), Entry("", (0, 0), {})
    walk.fields(head, head.block, "", 0)
    if walk.token:
        raise walk.fatal(f"this `{walk.token}` closes nothing", walk.span, "remove it, or add the opening one")
    return head, walk.layers


class _Walk:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.layers: list[Entry] = []
        self._nested_layer: Span | None = None
        self._faults: list[Fault] = []
        self._strays = self._values = 0
        self.token, self.span, self._last_end = "", (0, 0), 0
        self._advance()

    def fields(self, entry: Entry, block: Block, prefix: str, depth: int) -> None:
        """Read fields up to a closing bracket."""
        while (name := self.token) not in _ENDS:
            start = self.span[0]
            if not depth and name in LAYER_FIELDS and self._plain_layer():
                continue
            if not name.isidentifier():
                self._unexpected(entry, prefix, "a field's name", depth)
                continue
            if depth and name in LAYER_FIELDS and (entry.name, name) != ("layers", "layer"):  # that is V0
                self._nested_layer = self._nested_layer or self.span
            self._advance()
            if colon := self.token == ":":
                self._advance()
            if self.token == "[":
                self._advance()
                while self.token not in ("]", *_ENDS):
                    self._value(entry, block, name, prefix, start, colon, depth)
                    if self.token == ",":
                        self._advance()
                if self.token == "]":
                    self._advance()
                else:
                    self._unexpected(entry, prefix + name, "`]`", depth)
            else:
                self._value(entry, block, name, prefix, start, colon, depth)
            if self.token in (",", ";"):
                self._advance()

    def _plain_layer(self) -> bool:
        """Read the layer that begins here, if it can be done the quick way."""
        if not (plain := plain_layer(self.source.text, self.span[0], limits.NET_VALUES - self._values)):
            return False
        self._add_layer(layer := Entry(self.token, plain.head, plain.block))
        self.span = plain.end - 1, plain.end
        self._count(layer, layer.name, plain.values)
        self._advance()
        if self.token in (",", ";"):
            self._advance()
        return True

    def _add_layer(self, layer: Entry) -> None:
        self.layers.append(layer)
        if len(self.layers) > limits.LAYERS:
            raise self.fatal(f"there are more than {limits.LAYERS:,} layers", layer.span, "split the net", "too-large")

    def fatal(self, message: str, span: Span, help: str, code: str = "syntax") -> ConversionError:
        return ConversionError(Diagnostic(code, message, self.source.place(span), help))

    def _value(self, entry: Entry, block: Block, name: str, prefix: str, start: int, colon: bool, depth: int) -> None:
        self._count(entry, name)
        token = self.token
        value: str | Block
        if token in _CLOSER and depth == 0 and name in LAYER_FIELDS:
            self._add_layer(layer := Entry(name, (start, self.span[1]), {}))
            self._block(layer, layer.block, "", depth)
            return
        if token in _CLOSER:
            self._block(entry, value := {}, f"{prefix}{name}.", depth)
        elif colon and token[:1] in _QUOTES:
            parts = []
            while self.token[:1] in _QUOTES:  # strings that follow one another are one
                if len(self.token) == 1 or self.token[-1] != self.token[0]:
                    self._unexpected(entry, prefix + name, "a string", depth)
                    return
                parts.append(self._advance())
                if len(parts) > 1:
                    self._count(entry, name)
            value = "\n".join(parts)
        elif colon and token and (token[0].isalnum() or token[0] in "_.+-"):
            value = self._advance() + (self._advance() if token == "-" else "")
        else:
            self._unexpected(entry, prefix + name, "a value" if colon else "`:` or `{`", depth)
            return
        block.setdefault(name, []).append(Item(value, start, self._last_end))

    def _block(self, entry: Entry, block: Block, prefix: str, depth: int) -> None:
        opener, opened = self.token, self.span
        if depth >= limits.NESTING:
            if self._nested_layer:
                raise self._unclosed(opener, opened)
            text = f"messages are nested more than {limits.NESTING} deep"
            raise self.fatal(text, opened, "check the braces", "too-large")
        self._advance()
        self.fields(entry, block, prefix, depth + 1)
        if self.token != _CLOSER[opener]:
            raise self._unclosed(opener, opened)
        self._advance()

    def _count(self, entry: Entry, name: str, values: int = 1) -> None:
        self._values += values
        entry.values += name not in LONG_LISTS
        if entry.values > limits.LAYER_VALUES or self._values > limits.NET_VALUES:
            most = f"{limits.LAYER_VALUES:,} values in a layer, or {limits.NET_VALUES:,} in a net"
            help = "check the file, and keep weights in a caffemodel"
            raise self.fatal(f"`{name[:200]}` is past the limit of {most}", self.span, help, "too-large")

    def _advance(self) -> str:
        """Move to the next token that is no comment, and return the one left behind."""
        token, self._last_end = self.token, self.span[1]
        at = self._last_end
        while match := _TOKEN.search(self.source.text, at):
            self.token, at = match[0], match.end()
            if self.token[0] != "#":
                self.span = match.span()
                return token
        self.token = ""
        return token

    def _unexpected(self, entry: Entry, path: str, wanted: str, depth: int) -> None:
        """Note a token that is out of place, and step over it unless it closes a message."""
        if entry.fault is None:
            entry.fault = Fault("syntax", *self._explained(wanted, path.rstrip(".")))
            self._faults.append(entry.fault)
        self._strays += 1
        if self._strays > _MOST_STRAYS:
            raise ConversionError(*(fault.at(self.source.place(fault.span)) for fault in self._faults))
        if self.token in _CLOSER:
            self._block(entry, {}, "", depth)
        elif self.token not in _ENDS:
            self._advance()

    def _explained(self, wanted: str, path: str) -> tuple[str, str, Span, str]:
        """The likeliest cause: an open quote on the line, a character that only looks right, or the token itself."""
        text, at = self.source.text, self.span[0]
        first = text.rfind("\n", max(at - _LONGEST_LINE, 0), at) + 1
        line = text[first : first + _LONGEST_LINE].partition("\n")[0] if at - first < _LONGEST_LINE else ""
        last = ["", *_TOKEN.findall(line)][-1] if len(line) < _LONGEST_LINE else ""
        found = f"`{self.token[:60]}`" if self.token else "the end of the file"
        message = f"expected {wanted}, but found {found}"
        help = "write each field as `name: value` or `name { ... }`, and comments after #"
        if last[:1] in _QUOTES and (len(last) == 1 or last[-1] != last[0]):
            message, help = (
                "a string on this line has no closing quote",
                "close it with a straight quote, on the same line",
            )
        if odd := odd_character(self.token if self.token[:1] not in _QUOTES else last[-1:]):
            help = f"{odd}: type it again in ASCII, with straight quotes and plain punctuation"
        return message, path, self.span, help

    def _unclosed(self, opener: str, opened: Span) -> ConversionError:
        # An open quote or a stray character may have swallowed the bracket, and is then the cause.
        if self._faults:
            return ConversionError(*(fault.at(self.source.place(fault.span)) for fault in self._faults))
        closer = _CLOSER[opener]
        if self._nested_layer:
            return self.fatal(
                f"a `{closer}` is missing before this layer", self._nested_layer, "close the layer before it"
            )
        return self.fatal(f"this `{opener}` has no `{closer}`", opened, "close it; the file may be cut short")
