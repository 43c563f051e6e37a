"""One object of the user's class, with its blobs, called as Caffe calls it."""

import faulthandler
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any, NoReturn

from caffe_parser.diagnostics import ConversionError
from caffe_parser.graph import Array
from caffe_parser.python_layers.messages import Line, Refused, Request
from caffe_parser.python_layers.runner.importer import Importer
from caffe_parser.python_layers.runner.pycaffe import Blob, Blobs, Phase
from caffe_parser.python_layers.tracing.refusals import RAISED, USER_FILES, Refusal, refuse

# Gives a layer's blobs for their shapes, or None to keep what `setup` gave them.
Weights = Callable[[list[tuple[int, ...]]], Sequence[Array] | None]

FAULT = "python-layer-fault"
CORRECT = "check the layer's `param_str` and bottoms, and the files that the code reads, or correct the code"


class Watchdog:
    """Ends the process if a call of the user's code takes too long, even inside compiled code."""

    def __init__(self, stack_file: IO[bytes]) -> None:
        self._stack_file = stack_file
        faulthandler.enable(stack_file)

    @contextmanager
    def running(self, seconds: float) -> Iterator[None]:
        """Around the user's code. Whatever goes wrong in it comes out as a `Refusal`."""
        RAISED.clear()
        faulthandler.dump_traceback_later(min(seconds, 1e6), exit=True, file=self._stack_file)
        try:
            yield
        except BaseException as error:
            if not RAISED:
                _blame(error)
        finally:
            faulthandler.cancel_dump_traceback_later()
        if RAISED:
            raise RAISED[0]


def _blame(error: BaseException) -> NoReturn:
    frames = [Line(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append(Line(error.filename or "", error.lineno or 0))
    lines = [line for line in reversed(frames) if line.file in USER_FILES]
    if isinstance(error, ConversionError):
        problem = error.diagnostics[0]
        refuse(problem.message, problem.help, problem.code, lines)
    if isinstance(error, MemoryError):
        refuse(
            "the layer's code ran out of memory", "look for an endless loop, or use a smaller input", "too-large", lines
        )
    text = (error.msg if isinstance(error, SyntaxError) else str(error)).strip()[:500]
    raise Refusal(
        Refused(FAULT, f"the layer's code raised {type(error).__name__}{text and f': {text}'}", CORRECT, tuple(lines))
    )


class Instance:
    """`bottoms` holds a blob for each distinct name, and `new_top` makes an empty one."""

    def __init__(
        self,
        importer: Importer,
        watchdog: Watchdog,
        request: Request,
        bottoms: Mapping[str, Blob],
        new_top: Callable[[], Blob],
        weights: Weights,
    ) -> None:
        self._importer, self._watchdog, self._request = importer, watchdog, request
        self.bottoms, self.learned = bottoms, Blobs(importer.blob)
        self.tops = [bottoms.get(name) or new_top() for name in request.tops]
        with self._calling(is_forward=False):
            kind: Any = getattr(importer.find(request.module), request.class_name)
            self.layer = kind(None)
            vars(self.layer).update(blobs=self.learned, phase=Phase(request.phase))
            vars(self.layer).update(param_str=request.param_str, param_str_=request.param_str)
            self._call("setup", "reshape")
        for blob, values in zip(self.learned, weights([blob.shape for blob in self.learned]) or (), strict=False):
            blob.data[...] = values

    def forward(self) -> None:
        """Caffe reshapes before each pass."""
        with self._calling(is_forward=True):
            self._call("reshape", "forward")

    def lines(self) -> list[Line]:
        """Where its `forward` is defined."""
        code = getattr(getattr(self.layer, "forward", None), "__code__", None)
        return [Line(code.co_filename, code.co_firstlineno)] if code else []

    def _call(self, *methods: str) -> None:
        for method in methods:
            getattr(self.layer, method)([self.bottoms[name] for name in self._request.bottoms], list(self.tops))

    @contextmanager
    def _calling(self, is_forward: bool) -> Iterator[None]:
        self._importer.overlays.begin(is_forward)
        with self._watchdog.running(self._request.seconds):
            yield
