"""The client of a compile server. It starts in `compile`, and tells its caller of each `Event`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Event:
    """A step with `done` of `total` bytes, or a line of `text`, which may hold control characters."""

    kind: Literal["converting", "uploading", "queued", "compiling", "log", "downloading", "retrying"]
    text: str = ""
    done: int = 0
    total: int = 0


Watcher = Callable[[Event], None]
