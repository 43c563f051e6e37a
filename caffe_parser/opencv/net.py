"""A net that answers as OpenCV 4's `cv2.dnn.Net` did."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from caffe_parser.diagnostics import ConversionError, did_you_mean, failure, quoted
from caffe_parser.free_sizes import takes
from caffe_parser.graph import Array, ComputeGraph, Ints
from caffe_parser.graph.shape import show
from caffe_parser.opencv.model import Model
from caffe_parser.options import Options

_MOST_ENGINES = 4  # each holds the weights
_MOST_SIZES = 32  # that an engine remembers to have checked: enough for a pyramid
_OF_SHAPES = ("input-shape", "shape-mismatch", "weights-mismatch")


class Error(ConversionError, cv2.error):
    """A `ConversionError` that a program's `except cv2.error` catches too."""


@contextmanager
def _as_opencvs() -> Iterator[None]:
    try:
        yield
    except ConversionError as error:
        raise Error(*error.diagnostics) from None


@_as_opencvs()
def readNetFromCaffe(
    prototxt: Any = None, caffeModel: Any = None, *, bufferProto: Any = None, bufferModel: Any = None, **options: Any
) -> "Net":
    """From paths, or from buffers of bytes. The options are those of `caffe_parser.load`."""
    chosen = Options.read(options, "load")
    if (chosen.input_type, chosen.input_layout) != ("float32", "nchw"):
        message = "`setInput` takes a blob as `blobFromImage` makes it"
        raise failure("bad-option", message, "leave out `input_type` and `input_layout`")
    weights = bufferModel if caffeModel is None else caffeModel
    is_left_out = isinstance(weights, str | bytes) and not weights  # as OpenCV's defaults are
    return Net(Model(bufferProto if prototxt is None else prototxt, None if is_left_out else weights, chosen))


class _Engine:
    def __init__(self, outputs: tuple[str, ...], graph: ComputeGraph, file: bytes) -> None:
        self.outputs, self.graph = outputs, graph
        self.net = cv2.dnn.readNetFromONNX(np.frombuffer(file, np.uint8))
        self._taken = deque[Mapping[str, Ints]](maxlen=_MOST_SIZES)

    def takes(self, shapes: Mapping[str, Ints]) -> bool:
        """OpenCV 5 does not check: where two maps differ, it cuts the larger one."""
        if shapes not in self._taken and takes(self.graph, shapes):
            self._taken.append(shapes)
        return shapes in self._taken


@contextmanager
def _telling(shapes: Mapping[str, Ints]) -> Iterator[None]:
    """A layer is often refused for the blob that the program gave, which the files do not show."""
    try:
        yield
    except ConversionError as error:
        given = [f"`setInput` gave `{name}` the shape {show(shape)}" for name, shape in shapes.items()]
        notes = (*given, "a picture must go through `blobFromImage`, at a size that suits the net")
        told = (replace(x, notes=(*x.notes, *notes)) if x.code in _OF_SHAPES else x for x in error.diagnostics)
        raise ConversionError(*told) from None


class Net:
    """It converts at the first `forward`, and again for other outputs, for a second size, and after new blobs."""

    def __init__(self, model: Model) -> None:
        self._model, self._names = model, list(model.layers)
        self._inputs: dict[str, Array] = {}
        self._engines: deque[_Engine] = deque(maxlen=_MOST_ENGINES)  # the one used last is first
        self._settings: dict[str, Any] = {}  # the argument of each of OpenCV's own methods

    # Running

    @_as_opencvs()
    def setInput(self, blob: Any, name: str = "", scalefactor: float = 1.0, mean: Any = 0) -> None:
        """The net reads `(blob - mean) * scalefactor`. As in OpenCV, a lone number is the first channel's mean."""
        if (name := name or next(iter(self._model.inputs), "")) not in self._model.inputs:
            raise failure("unknown-blob", f"the net has no input `{name}`", f"give {quoted(self._model.inputs)}")
        x = np.array(blob, np.float32, order="C")
        if not (x.ndim and x.size):  # OpenCV 5 would end the process
            raise failure("bad-input", f"the blob for `{name}` is empty", "check that the picture could be read")
        if np.any(mean) and x.ndim > 1:
            means = np.pad(np.ravel(mean).astype(np.float32), (0, x.shape[1]))[: x.shape[1]]
            x -= means.reshape(-1, *[1] * (x.ndim - 2))
        self._inputs[name] = x if scalefactor == 1 else x * np.float32(scalefactor)

    @_as_opencvs()
    def forward(self, outputName: str | Sequence[str] | None = "", *, outBlobNames: Sequence[str] = ()) -> Any:
        """A layer's first top as that layer wrote it, or by default the last layer's. A list of names gives a tuple."""
        names = outBlobNames or outputName or ""
        blobs = list(map(self._blob, [names] if isinstance(names, str) else names))
        engine = self._engine(tuple(dict.fromkeys(blobs)))
        for name in engine.graph.inputs:
            engine.net.setInput(cv2.Mat(self._inputs[name], wrap_channels=False), name)
        results = dict(zip(engine.outputs, engine.net.forward(engine.outputs), strict=True))
        return results[blobs[0]] if isinstance(names, str) else tuple(results[blob] for blob in blobs)

    def getPerfProfile(self) -> tuple[int, Any]:
        """The ticks of the last `forward`, and those of each of the engine's layers, which are not Caffe's."""
        return self._engines[0].net.getPerfProfile() if self._engines else (0, np.zeros((0, 1)))

    def _blob(self, name: str) -> str:
        """A name that is no layer's is taken for a blob's."""
        layer = self._model.layers.get(self._model.listed(name or next(reversed(self._names), "")))
        return f"{layer.top[0]}@{layer.name}" if layer else name

    def _engine(self, outputs: tuple[str, ...]) -> _Engine:
        alike = [engine for engine in self._engines if engine.outputs == outputs]
        shapes = {name: x.shape for name, x in self._inputs.items()}
        if engine := next((engine for engine in alike if engine.takes(shapes)), None):
            self._engines.remove(engine)
        else:
            with _telling(shapes):
                graph, file = self._model.converted(outputs, shapes, free=bool(alike))
            if unset := quoted(name for name in graph.inputs if name not in self._inputs):
                raise failure("bad-input", f"nothing is given for {unset}", "call `setInput(blob, name)` first")
            engine = _Engine(outputs, graph, file)
            for method, argument in self._settings.items():
                getattr(engine.net, method)(argument)
        self._engines.appendleft(engine)
        return engine

    # Settings, which go to OpenCV 5 as they are

    def setPreferableBackend(self, backendId: int) -> None:
        """Choose the back end."""
        self._set("setPreferableBackend", backendId)

    def setPreferableTarget(self, targetId: int) -> None:
        """Choose the device."""
        self._set("setPreferableTarget", targetId)

    def enableWinograd(self, useWinograd: bool) -> None:
        """Allow the faster convolution, which rounds more."""
        self._set("enableWinograd", useWinograd)

    def enableFusion(self, fusion: bool) -> None:
        """Allow the engine to merge layers."""
        self._set("enableFusion", fusion)

    def _set(self, method: str, argument: Any) -> None:
        if self._settings.get(method) != argument:
            self._settings[method] = argument
            self._engines.clear()

    # Layers

    def empty(self) -> bool:
        """Whether the net has no layers."""
        return not self._names

    def getLayerNames(self) -> tuple[str, ...]:
        """In the file's order, without the inputs."""
        return tuple(self._names)

    def getLayerId(self, layer: str) -> int:
        """Its place in `getLayerNames`, counted from 1, or -1."""
        name = self._model.listed(layer)
        return self._names.index(name) + 1 if name in self._names else -1

    def getUnconnectedOutLayers(self) -> Array:
        """The ids of the layers that no other reads."""
        writers, unread = dict[str, int](), set[int]()
        for number, layer in enumerate(self._model.layers.values(), 1):
            unread = unread - {writers.get(blob) for blob in layer.bottom} | {number}
            writers |= dict.fromkeys(layer.top, number)
        return np.array(sorted(unread), np.int32)

    def getUnconnectedOutLayersNames(self) -> tuple[str, ...]:
        """The names of those layers."""
        return tuple(self._names[number - 1] for number in self.getUnconnectedOutLayers())

    @_as_opencvs()
    def getLayer(self, layerId: int | str) -> "Layer | InputLayer":
        """By its id or its name. Layer 0 stands for the inputs."""
        if layerId in (0, InputLayer.name):
            return InputLayer(self._model.inputs)
        name = layerId if isinstance(layerId, str) else dict(enumerate(self._names, 1)).get(int(layerId), "")
        if (name := self._model.listed(name)) not in self._model.layers:
            help = f"{did_you_mean(name, self._names)}`getLayerNames` lists the layers"
            raise failure("unknown-blob", f"the net has no layer `{layerId}`", help)
        return Layer(self, name)


@dataclass
class InputLayer:
    """Programs ask it whether the net has an input, such as `im_info`."""

    inputs: Sequence[str]
    name, type, blobs = "_input", "", ()

    def outputNameToIndex(self, outputName: str) -> int:
        """That input's place, or -1."""
        return self.inputs.index(outputName) if outputName in self.inputs else -1


class Layer:
    """A layer's `name`, its `type` in Caffe, and its `blobs`, which may be assigned."""

    def __init__(self, net: Net, name: str) -> None:
        self._net, self._layer = net, net._model.layers[name]
        self.name, self.type = name, self._layer.type

    @property
    def blobs(self) -> tuple[Array, ...]:
        """Copies of its weights."""
        return tuple(self._net._model.blobs(self._layer))

    @blobs.setter
    def blobs(self, blobs: Sequence[Array]) -> None:
        self._net._model.set_blobs(self._layer, blobs)
        self._net._engines.clear()
