"""A job file or a server's settings: YAML as a tree that knows its lines, with aliases and merge keys resolved.

Scalars stay the text that was typed, so that `1.10` and `no` can be names: each key reads its own value.
Messages here quote no value, since someone may have written a token in place of its file's name.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import webencodings
import yaml

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, did_you_mean, reading
from caffe_parser.options import readers

FILE_BYTES = 4 << 20
EXPANDED_BYTES = 16 << 20  # with every alias, default and matrix written out
NESTING = 16
PATH_LENGTH = 1024

_NODE_BYTES = 8  # what a value costs besides its text
_NULLS = ("", "~", "null", "Null", "NULL")
# Between double quotes, a Windows path such as "out\PNet.onnx" holds escapes. Most give a control character, which no
# path may hold. The others are those in "out\_old", "out\0", "out\x64" and "out\xception". Programs that write YAML
# use `\x` for accented letters, as in "caf\xe9" or "f\xFCr". Those that begin no likely word stay allowed.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_DOUBTFUL_ESCAPE = re.compile(r"\\[_0 ]|\\x(?![01]|[A-F]{2}|[A-Fa-f][0-9])..")
_ESCAPE_HELP = "write a path with `/`, or between 'single quotes'"
_SYNTAX_HELP = (
    "use plain spaces, not tabs or no-break spaces; and put 'single quotes' round a value that holds `: `, "
    "a backslash, or a `{` at its start or between brackets"
)


@dataclass(eq=False)
class Node:
    """A value, the line of its key, and how large and deep it is with its aliases written out."""

    value: str | list[Node] | dict[str, Node] | None
    line: int
    size: int = _NODE_BYTES
    depth: int = 0

    def data(self) -> Any:
        """The value as plain lists, dictionaries and texts."""
        if isinstance(self.value, list):
            return [item.data() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.data() for key, item in self.value.items()}
        return self.value


@dataclass
class Faults:
    """All that is wrong with one file. A fault that is met again, as behind an alias, counts once."""

    file: Path
    only_code: str = ""  # if given, every fault has this code
    _found: dict[Diagnostic, None] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self._found)

    def add(self, code: str, message: str, line: int, help: str) -> None:
        """Record a fault at a line, or at line 0 for the whole file."""
        self._found[Diagnostic(self.only_code or code, message, Place(str(self.file), line), help)] = None

    def unknown(self, code: str, message: str, line: int, name: str, known: list[str], help: str) -> None:
        """Record a fault about a `name` that is none of the `known` ones, and suggest those that are near."""
        near = did_you_mean(name, known) if len(self) < 100 else ""  # the search is slow
        self.add(code, message, line, near + help[0].upper() + help[1:] if near else help)

    def mapping(self, node: Node, what: str, known: list[str], help: str) -> dict[str, Node]:
        """The entries of `node` that have `known` keys. Any other is a fault, for which `help` says where to look."""
        if not isinstance(node.value, dict):
            form = "write `key: value` lines, with a space after each colon"
            self.add("bad-yaml", f"{what} is not a mapping of keys to values", node.line, form)
            return {}
        for key, item in node.value.items():
            if key not in known:
                self.unknown("unknown-key", f"{what} takes no key `{key}`", item.line, key, known, help)
        return {key: item for key, item in node.value.items() if key in known}

    def error(self) -> ConversionError:
        """The faults so far, in the order of their lines."""
        return ConversionError(*sorted(self._found, key=lambda fault: fault.place.line))

    def too_large(self, excess: str, line: int) -> ConversionError:
        """Record that the file is past a limit, and return the error that ends the reading."""
        self.add("too-large", f"the file {excess}", line, "split it, or write it more plainly")
        return self.error()


def read_document(faults: Faults) -> Node:
    """Raises if the file is not YAML, or is past a limit. Lesser faults are added to `faults`."""
    with reading(faults.file), faults.file.open("rb") as file:
        data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise faults.too_large(f"is larger than the limit of {FILE_BYTES >> 20} MB", 0)
    text, _ = webencodings.decode(data, "utf-8", errors="replace")  # or as its byte order mark says
    try:
        return _Composer(text, faults).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        begun = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        faults.add("bad-yaml", f"the YAML is wrong: {error.problem}{begun}", line, _SYNTAX_HELP)
    except (yaml.YAMLError, ValueError):
        help = "save it as plain text in UTF-8"
        faults.add("bad-yaml", "the file holds characters that YAML forbids", 0, help)
    raise faults.error()


def read_path(typed: Any) -> Path:
    """A path that means the same on every system. Raises ValueError, with a message."""
    text = str(readers.read_path(typed))
    if len(text) > PATH_LENGTH:
        raise ValueError(f"the path is longer than the limit of {PATH_LENGTH} characters")
    if _CONTROL_CHARACTER.search(text):
        cause = "between double quotes, a backslash begins an escape"
        raise ValueError(f"the path holds a control character: {cause}, so {_ESCAPE_HELP}")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise ValueError("this locale cannot spell the path: set PYTHONUTF8=1") from None
    if os.name != "nt" and PureWindowsPath(text).drive and not text.startswith("/"):
        raise ValueError("the path is on a Windows drive: give it relative to this file")
    return readers.read_path(text.replace("\\", "/")) if "\\" in text else Path(text)


class _Composer:
    """Builds from the parser's events, so that a limit stops the reading at once and no tag runs code."""

    def __init__(self, text: str, faults: Faults) -> None:
        self.text, self.faults = text.lstrip("\ufeff"), faults  # the parser would not count a second mark
        self.events: Iterator[Any] = yaml.parse(self.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self.anchors: dict[str, Node] = {}
        self.size = 0

    def document(self) -> Node:
        roots = [self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        roots = [root for root in roots if root.value is not None] or [Node(None, 1)]
        if len(roots) > 1:
            self.faults.add("bad-yaml", "a second document begins here", roots[1].line, "remove the `---` above it")
        return roots[0]

    def node(self, event: Any, level: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                help = "define `&name` above the first `*name`; put a text that begins with `*` in quotes"
                self.faults.add("bad-yaml", "this alias has no finished anchor before it", line, help)
                raise self.faults.error()
            return self._counted(self.anchors[event.anchor], level, line)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.faults.add(
                "bad-yaml", "the file takes no tags", line, "remove it, or quote a text that begins with `!`"
            )
        node = self._counted(
            self._scalar(event) if isinstance(event, yaml.ScalarEvent) else Node([], line), level, line
        )
        if isinstance(event, yaml.CollectionStartEvent):
            items = []
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                items.append(self.node(inner, level + 1))
            node.size += sum(item.size for item in items)
            node.depth = 1 + max((item.depth for item in items), default=0)
            node.value = self._mapping(items, event) if isinstance(event, yaml.MappingStartEvent) else items
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _counted(self, node: Node, level: int, line: int) -> Node:
        self.size += node.size
        if level + node.depth > NESTING:
            raise self.faults.too_large(f"nests deeper than the limit of {NESTING}", line)
        if self.size > EXPANDED_BYTES:
            raise self.faults.too_large(f"passes the limit of {EXPANDED_BYTES >> 20} MB with its aliases", line)
        return node

    def _scalar(self, event: Any) -> Node:
        line = event.start_mark.line + 1
        if "\ufffd" in event.value:
            self.faults.add("bad-yaml", "this text is not UTF-8", line, "save the file as UTF-8")
        typed = self.text[event.start_mark.index : event.end_mark.index] if event.style == '"' else ""
        if escape := _DOUBTFUL_ESCAPE.search(typed.replace("\\\\", "/")):
            message = f"between double quotes, `{escape[0]}` is an escape for one character"
            self.faults.add("bad-yaml", message, line, _ESCAPE_HELP)
        is_null = event.value in _NULLS and not event.style and not event.tag
        return Node(None if is_null else event.value, line, _NODE_BYTES + len(event.value))

    def _mapping(self, items: list[Node], start: Any) -> dict[str, Node]:
        own: dict[str, Node] = {}
        for key, item in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.value, str):
                self.faults.add("bad-yaml", "this key is not a name", key.line, "put a name in quotes")
            elif start.flow_style and item.value is None and item.size == _NODE_BYTES:
                help = "put a space after a colon; a comma ends the value, so write [1, 3, 8, 8]; and quote '{name}'"
                self.faults.add("bad-yaml", "a word stands alone between braces", key.line, help)
            elif key.value in own:
                message = f"the key `{key.value}` is repeated, after line {own[key.value].line}"
                self.faults.add("repeated-key", message, key.line, "keep one of them, or begin a new item with `- `")
            else:  # a value is reported at its key's line
                own[key.value] = Node(item.value, key.line, item.size, item.depth)
        merged: dict[str, Node] = {}
        if merge := own.pop("<<", None):
            for base in reversed(merge.value if isinstance(merge.value, list) else [merge]):
                if isinstance(base.value, dict):
                    merged |= base.value
                else:
                    self.faults.add("bad-yaml", "`<<` merges only mappings", merge.line, "write `<<: *anchor`")
        return merged | own
