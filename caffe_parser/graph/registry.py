"""The tables that the decorators fill, and how a conversion sees its own plugins' entries and no one else's.

While a net is imported, its plugins' `Additions` are in force. Afterwards each node of a plugin's op carries them
in its type, so that the graph can be saved or run at any time, beside graphs that have other plugins.
"""

from __future__ import annotations

import inspect
import traceback
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, TypeVar

Entry = TypeVar("Entry")


class Additions:
    """What the plugins of one conversion register."""

    def __init__(self) -> None:
        self.modules: set[str] = set()  # those whose import led to an entry
        self.count = 0
        self._entries: dict[Registry[Any], dict[str, Any]] = {}
        self._sites: dict[str, tuple[Path, int]] = {}

    def to(self, registry: Registry[Entry]) -> dict[str, Entry]:
        return self._entries.setdefault(registry, {})

    def collecting(self) -> AbstractContextManager[None]:
        """Meanwhile the decorators register here."""
        return _holding(_COLLECTING, self)

    def in_force(self) -> AbstractContextManager[None]:
        """Meanwhile these entries are found before the built-in ones."""
        return _holding(_IN_FORCE, self)

    def claim(self, what: str) -> None:
        """Refuse a second entry for `what`, unless the same line makes it: a plugin may be named twice."""
        importing = []
        for frame, line in traceback.walk_stack(inspect.currentframe()):
            if frame.f_globals.get("__name__", "").startswith("caffe_parser.plugins"):
                break
            if frame.f_code.co_name == "<module>":
                importing.append((frame, line))
        self.modules.update(frame.f_globals.get("__name__", "") for frame, _ in importing)
        self.count += 1
        frame, line = importing[0]
        site = Path(frame.f_code.co_filename).resolve(), line
        if (first := self._sites.setdefault(what, site)) != site:
            raise ValueError(f"there is already {what}, from {first[0]}:{first[1]}")


class OwnOp(str):
    """The type of a node whose op is not built in."""

    additions: Additions

    @classmethod
    def of(cls, name: str, additions: Additions) -> OwnOp:
        op_type = cls(name)
        op_type.additions = additions
        return op_type


class Registry(Generic[Entry]):
    def __init__(self) -> None:
        self.built_in: dict[str, Entry] = {}

    def table_for(self, what: str, is_taken: bool) -> dict[str, Entry]:
        """Where a decorator puts `what`. `is_taken` says whether there is a built-in one."""
        if additions := _COLLECTING.get():
            additions.claim(what)
            return additions.to(self)
        if is_taken:
            raise ValueError(f"there is already {what}")
        return self.built_in

    def get(self, name: str) -> Entry | None:
        if isinstance(name, OwnOp):
            return name.additions.to(self).get(name)
        additions = _IN_FORCE.get()
        return (additions.to(self).get(name) if additions else None) or self.built_in.get(name)

    def entries(self) -> Mapping[str, Entry]:
        additions = _IN_FORCE.get()
        return ChainMap(additions.to(self), self.built_in) if additions else self.built_in


_COLLECTING: ContextVar[Additions | None] = ContextVar("collecting", default=None)
_IN_FORCE: ContextVar[Additions | None] = ContextVar("in_force", default=None)


@contextmanager
def _holding(variable: ContextVar[Additions | None], additions: Additions) -> Iterator[None]:
    token = variable.set(additions)
    try:
        yield
    finally:
        variable.reset(token)
