"""A plugin's faults, placed in the plugin's own file."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, Place
from caffe_parser.graph import ShapeUnknown
from caffe_parser.graph.attributes import BadOp
from caffe_parser.own_code import place_in
from caffe_parser.targets.onnx.emitter import OpsetTooLow

HELP = "correct the plugin, or tell its author; docs/own-layers.md describes what it must do"

_PACKAGE = Path(__file__).parent.parent
_SIGNALS = (ConversionError, ShapeUnknown, OpsetTooLow, MemoryError)  # raised on purpose


class BadResult(Exception):
    """A plugin's function ran to its end, but what it gave is of no use."""


class PluginFault(LayerError):
    def __init__(self, message: str, source: Place) -> None:
        super().__init__(message, code="plugin-fault", help=HELP)
        self.source = source

    def at(self, place: Place, notes: Iterable[str] = ()) -> Diagnostic:
        source = replace(self.source, layer=place.layer, layer_type=place.layer_type)
        return super().at(source, [f"the layer is at {place.file}:{place.line}", *notes])


@contextmanager
def blaming(function: Callable[..., Any], role: str) -> Iterator[None]:
    """Around a call of a plugin's function, and the checks of its result."""
    try:
        yield
    except _SIGNALS:
        raise
    except BadResult as error:
        raise PluginFault(f"the plugin's {role} {error}", place_of(function)) from error
    except (Exception, SystemExit) as error:
        place = place_in_plugin(error)
        if isinstance(error, BadOp) or not isinstance(error, LayerError):
            raise PluginFault(f"the plugin's {role} failed: {described(error)}", place or place_of(function)) from error
        # One that the plugin raises itself is about the prototxt. One of our ops' may be the plugin's doing.
        if place and not isinstance(error, PluginFault) and _is_ours(_frames(error)[-1][0]):
            error.notes += (f"the plugin was at {place}: {place.text.strip()}",)
        raise


def described(error: BaseException) -> str:
    text = (error.msg if isinstance(error, SyntaxError) else str(error)).strip("; ")
    return text if isinstance(error, BadOp) else type(error).__name__ + (f": {text[:500]}" if text else "")


def place_in_plugin(error: BaseException) -> Place | None:
    """The last line that ran in the plugin's folder. Lines of the libraries that it calls would mislead."""
    frames = _frames(error)
    if isinstance(error, SystemExit) and _is_ours(frames[-1][0]):
        raise error  # the command was told to stop
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno))
    foreign = [(file, line) for file, line in frames if not _is_ours(file)]
    own = [(file, line) for file, line in foreign if Path(file).parent == Path(foreign[0][0]).parent]
    return place_in(*own[-1]) if own else None


def place_of(function: Callable[..., Any]) -> Place:
    inner = inspect.unwrap(getattr(function, "func", function))  # through `partial` and `wraps`
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    return place_in(code.co_filename, code.co_firstlineno) if code else Place()


def _frames(error: BaseException) -> list[tuple[str, int]]:
    return [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]


def _is_ours(file: str) -> bool:
    """Or Python's own machinery, which stands between us and the plugin."""
    path = Path(file)
    is_machinery = file.startswith("<") or path.name == "contextlib.py" or path.parent.name == "importlib"
    return is_machinery or _PACKAGE in path.parents
