"""Stopping the user's code, at its own line."""

import sys
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import NoReturn

from caffe_parser.python_layers.messages import Line, Refused

UNTRACEABLE = "untraceable-layer"
PLUGIN = "write a plugin: `check --scaffold` starts one"
REWRITE = f"rewrite the code in NumPy's functions, such as np.where, or {PLUGIN}"
STATELESS = f"a model remembers nothing between runs: remove that from the code, or {PLUGIN}"

USER_FILES: set[str] = set()
# Code may catch even a BaseException and go on, so each refusal is also kept here.
RAISED: list["Refusal"] = []


class Refusal(BaseException):
    """The layer cannot be converted. It passes through the user's `except Exception`."""

    def __init__(self, refused: Refused) -> None:
        self.refused = refused


def refuse(message: str, help: str = REWRITE, code: str = UNTRACEABLE, lines: Iterable[Line] | None = None) -> NoReturn:
    """Without `lines`, the place is where the user's code is now."""
    refusal = Refusal(Refused(code, message, help, tuple(user_lines() if lines is None else lines)))
    if not RAISED:
        RAISED.append(refusal)
    raise refusal


def user_frames() -> Iterator[FrameType]:
    """The calls of the user's code that are running, the innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if frame.f_code.co_filename in USER_FILES:
            yield frame
        frame = frame.f_back


def user_lines() -> Iterator[Line]:
    """Where those are."""
    return (Line(frame.f_code.co_filename, frame.f_lineno) for frame in user_frames())


def user_line() -> list[Line]:
    """The innermost of them, if there is any."""
    return next(([line] for line in user_lines()), [])
