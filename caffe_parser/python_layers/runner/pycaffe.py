"""The part of Caffe's Python module that a layer meets."""

import math
import operator
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.python_layers.runner.missing import Missing
from caffe_parser.python_layers.runner.python import truncated
from caffe_parser.python_layers.tracing.refusals import refuse
from caffe_parser.python_layers.tracing.sized import FreeSize, Sized
from caffe_parser.python_layers.tracing.sizes import is_same_shape
from caffe_parser.python_layers.tracing.traced import wrapped

_SETTERS = ("init_log", "log", "set_device", "set_mode_cpu", "set_mode_gpu", "set_random_seed")


class Phase(int):
    """A number in BVLC's Caffe, and in older forks an enum that prints as its name."""

    def __str__(self) -> str:
        return ("TRAIN", "TEST")[self]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and other == str(self):
            help = f"compare it with caffe.{other}, or remove the comparison if it never held"
            refuse(f'whether the phase equals the text "{other}" depends on the fork of Caffe', help)
        return int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


class Blob:
    """As in Caffe, a reshape keeps its memory if that is large enough, and otherwise gives it zeros."""

    def __init__(self, *shape: Any) -> None:
        self._shape: tuple[Any, ...] = ()
        self._count: Any = 0
        self._memories: dict[str, Any] = {}
        self._shaped: dict[str, Any] = {}  # each memory in the blob's shape, which a loop may ask for at each turn
        if shape:
            self.reshape(*(shape[0] if isinstance(shape[0], Sequence) else shape))

    def reshape(self, *shape: Any) -> None:
        """As in pycaffe."""
        shape = tuple(size if isinstance(size, FreeSize) else operator.index(size) for size in truncated(shape))
        numbers = [size for size in shape if isinstance(size, int)]
        if min(numbers, default=0) < 0 or math.prod(numbers) > limits.ELEMENTS or len(shape) > limits.RANK:
            raise ValueError(f"a blob cannot have the shape {list(shape)}")
        self._resize(shape)
        self._shape, self._count = shape, math.prod(shape)

    def _resize(self, shape: tuple[Any, ...]) -> None:
        self._memories = {name: memory for name, memory in self._memories.items() if memory.size >= math.prod(shape)}
        self._shaped = {}

    def _array(self, name: str) -> Any:
        if name not in self._memories:
            self._memories[name] = self._zeros(math.prod(self._shape))
        if name not in self._shaped:
            self._shaped[name] = self._memories[name][: math.prod(self._shape)].reshape(self._shape)
        return self._shaped[name].view()  # a new one, since the code may set its `shape`

    @staticmethod
    def _zeros(count: int) -> Any:
        return np.zeros(count, np.float32)

    def _legacy_size(self, axis: int) -> Any:
        if len(self._shape) > 4:
            raise ValueError("a blob of more than four axes has no `num`, `channels`, `height` or `width`")
        return self._shape[axis] if axis < len(self._shape) else 1

    data, diff = property(lambda self: self._array("data")), property(lambda self: self._array("diff"))
    shape, count = property(lambda self: self._shape), property(lambda self: self._count)
    num, channels = property(lambda self: self._legacy_size(0)), property(lambda self: self._legacy_size(1))
    height, width = property(lambda self: self._legacy_size(2)), property(lambda self: self._legacy_size(3))


class TracedBlob(Blob):
    """A blob of a static shape, in a trace."""

    @staticmethod
    def _zeros(count: int) -> Any:
        return wrapped(np.zeros(count, np.float32))


class SizedBlob(Blob):
    """A blob in the trace of a layer that has dynamic sizes. A top starts with no `value`.

    Whether a reshape keeps what was written depends on the sizes, so such a blob then holds `leftover`.
    """

    def __init__(self, leftover: Any, value: Any = None) -> None:
        super().__init__()
        self._leftover, self._is_bottom = leftover, value is not None
        self._filling = leftover.builder.cast(0, np.float32)
        self._blank: dict[str, Any] = {}  # what each memory began with
        if value is not None:
            self.start_with(Sized(value), value)

    def start_with(self, memory: Sized, value: Any) -> None:
        """Before a pass: be a bottom that has `value` in this memory."""
        memory.write(value)
        self._memories, self._shape, self._count = {"data": memory}, memory.shape, math.prod(memory.shape)

    def _resize(self, shape: tuple[Any, ...]) -> None:
        if is_same_shape(shape, self._shape):
            return
        if any(memory.read() is not self._blank.get(name) for name, memory in self._memories.items()):
            self._filling = self._leftover
        self._memories = {"data": self.data.reshape(shape)} if self._is_bottom else {}

    def _array(self, name: str) -> Any:
        if name not in self._memories:
            self._blank[name] = np.broadcast_to(self._filling, self._shape)
            self._memories[name] = Sized(self._blank[name], shape=self._shape)
        return self._memories[name]


class Blobs(list[Blob]):
    """A layer's learned blobs."""

    def __init__(self, kind: Callable[..., Blob]) -> None:
        self._kind = kind

    def add_blob(self, *shape: int) -> None:
        """As in pycaffe."""
        self.append(self._kind(shape))


class Layer:
    """`caffe.Layer`."""

    type = "Python"

    def __init__(self, *layer_parameter: Any) -> None:
        pass

    def setup(self, bottom: Any, top: Any) -> None:
        """Nothing, unless the user's class says otherwise."""

    reshape = setup


def pycaffe(folders: list[Path], blob: type[Blob]) -> ModuleType:
    """The module `caffe`. Its submodules come from `folders`, since some forks keep layers there."""
    module = ModuleType("caffe")
    vars(module).update(
        dict.fromkeys(_SETTERS, lambda *_: None),
        Blob=blob,
        Layer=Layer,
        TRAIN=Phase(0),
        TEST=Phase(1),
        __getattr__=Missing("caffe").__getattr__,
        __path__=folders,
    )
    return module
