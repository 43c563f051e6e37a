"""Where each learned blob's values come from, by Caffe's rules of names, sharing and shapes."""

from __future__ import annotations

import math
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from caffe_parser._generated.caffe_pb2 import PERMISSIVE, BlobProto, FillerParameter, ParamSpec
from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, did_you_mean
from caffe_parser.frontend.fillers import bilinear_is_ambiguous, filled
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.weights import StoredBlob, StoredLayers
from caffe_parser.frontend.weights.stored import claimed_dims
from caffe_parser.graph import Array, ComputeGraph, Tensor
from caffe_parser.graph.shape import show

FILLED = "had no weights, and got its fillers' values (--fill-missing)"

_MOST_SUGGESTIONS = 20
_OTHER_NET = "check that the prototxt and the weights belong together, and the input's size"


@dataclass(frozen=True)
class Blob:
    """A blob that a layer learns. `filler` is the prototxt's field for it, or the constant that Caffe uses."""

    name: str
    shape: tuple[int, ...]
    filler: FillerParameter | float = 0.0


class WeightsMissing(LayerError):
    """Nothing gives a layer its values, where Caffe would silently keep its fillers'."""


class NotFinite(ConversionError):
    """A blob, read at last, holds NaN or an infinity."""


@dataclass
class Parameters:
    """`stored` is the weights file, and `given` holds the blobs of --layer-weights."""

    layers: Sequence[Layer]
    stored: StoredLayers
    given: Mapping[str, Sequence[StoredBlob]]
    fill_missing: bool
    _owners: dict[str, tuple[Tensor, Layer]] = field(default_factory=dict)
    _loaded: set[str] = field(default_factory=set)
    _missing: int = 0

    def __post_init__(self) -> None:
        self.name_counts = Counter(layer.param.name for layer in self.layers)
        self.unused = [name for name in self.stored if name not in self.name_counts]
        specs = [spec for layer in self.layers for spec in layer.param.param if spec.name]
        self._permissive = {spec.name for spec in specs if spec.share_mode == PERMISSIVE}
        # Loading any sharer writes them all, so the one that comes last in the file wins.
        sharers: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for layer in self.layers:
            sharers[layer.param.name] += [
                (index, spec.name) for index, spec in enumerate(layer.param.param) if spec.name
            ]
        self._shared = {
            key: blob
            for name, blobs in (*self.stored.items(), *self.given.items())
            for index, key in sharers.get(name, ())
            if index < len(blobs) and (blob := blobs[index])
        }

    def found(self, layer: Layer) -> list[StoredBlob | None]:
        """What the files hold for the layer. Of two layers with one name, Caffe loads only the first."""
        name = layer.param.name
        if name in self._loaded:
            return [_written(blob) for blob in layer.param.blobs]
        given = self.given.get(name, ())
        return [
            *given,
            *(self.stored.get(name) or [_written(blob) for blob in layer.param.blobs])[len(given) :],
        ]

    def take(
        self,
        layer: Layer,
        blobs: Sequence[Blob],
        note: Callable[[str], None],
        bilinear_dialect: Callable[[], str],
    ) -> list[Tensor]:
        name, found = layer.param.name, self.found(layer)
        specs = [*layer.param.param[: len(blobs)], *[ParamSpec()] * (len(blobs) - len(layer.param.param))]
        from_code = name in self.given and len(found) == len(self.given[name])
        shares_rest = all(spec.name for spec in specs[len(found) :])  # HDF5 holds a shared blob only once
        if len(found) > len(blobs) or (0 < len(found) < len(blobs) and not from_code and not shares_rest):
            message = f"the layer has {len(blobs)} blobs, but its weights have {len(found)}"
            raise LayerError(message, code="weights-mismatch", help=f"check bias_term; {_OTHER_NET}")
        tensors, twin = [], name in self._loaded
        self._loaded.add(name)
        for index, (blob, spec) in enumerate(zip(blobs, specs, strict=True)):
            if spec.name in self._owners:
                tensors.append(self._from_owner(blob, spec))
                continue
            filler = blob.filler if isinstance(blob.filler, FillerParameter) else FillerParameter(value=blob.filler)
            seed = zlib.crc32(f"{name}/{index}".encode())
            if source := self._shared.get(spec.name) or (found[index] if index < len(found) else None):
                loose = name in self.given and index < len(self.given[name])
                tensor = _finite(_fitted(source, blob, loose, spec.name in self._permissive), layer, blob)
            elif _meant(blob, spec) or (from_code and filler.type == "constant"):
                unsure = filler.type == "bilinear" and bilinear_is_ambiguous(blob.shape)
                tensor = filled(filler, blob.shape, seed, *[bilinear_dialect()] if unsure else [])
                note(f"`{blob.name}` is not in the weights, and has the values of its {filler.type} filler")
            elif self.fill_missing:
                tensor = _finite(filled(filler, blob.shape, seed), layer, blob)
                note(FILLED)
            else:
                raise self._none_for(name, twin)
            if spec.name:
                self._owners[spec.name] = (tensor, layer)
            tensors.append(tensor)
        return tensors

    def _from_owner(self, blob: Blob, spec: ParamSpec) -> Tensor:
        tensor, owner = self._owners[spec.name]
        if tensor.shape == blob.shape:
            return tensor
        if spec.share_mode == PERMISSIVE and tensor.size == math.prod(blob.shape):
            return tensor.reshaped(blob.shape)
        raise LayerError(
            f"the shared `{spec.name}` has shape {show(blob.shape)} here, but {show(tensor.shape)} in `{owner.name}`",
            field="param",
            help="make the shapes equal or, where only the counts are, add `share_mode: PERMISSIVE`",
        )

    def _none_for(self, name: str, twin: bool) -> WeightsMissing:
        self._missing += 1
        if twin:
            message = "an earlier layer has this name, and Caffe gives the weights to that one alone"
            return WeightsMissing(message, field="name", code="missing-weights", help="rename one of them")
        near = did_you_mean(name, self.unused) if self._missing < _MOST_SUGGESTIONS else ""
        help = f"{near}Weights go by the layer's name: rename the layer, or use --layer-weights or --fill-missing"
        return WeightsMissing(f"the weights have no layer `{name}`", field="name", code="missing-weights", help=help)


@contextmanager
def naming_every_bad_blob(graph: ComputeGraph) -> Iterator[None]:
    """Around work that reads the weights: once one blob proves not finite, find all that are not."""
    try:
        yield
    except NotFinite:
        check_finite(graph)
        raise


def check_finite(graph: ComputeGraph) -> None:
    problems: list[Diagnostic] = []
    for node in reversed(graph.nodes):
        try:
            deque(node.attrs["value"].blocks() if node.type == "Const" else (), maxlen=0)
        except NotFinite as error:
            problems += error.diagnostics
    if problems:
        raise ConversionError(*dict.fromkeys(problems))


def _meant(blob: Blob, spec: ParamSpec) -> bool:
    """Whether a filler determines the values, and its author meant them to stay."""
    filler = blob.filler
    return isinstance(filler, FillerParameter) and (
        filler.type == "bilinear" or (filler.type == "constant" and filler.value != 0 and spec.lr_mult == 0)
    )


def _written(blob: BlobProto) -> StoredBlob:
    """A blob that stands in the prototxt."""
    return StoredBlob(claimed_dims(blob), Tensor.of(list(blob.double_data or blob.data)))


def _fitted(source: StoredBlob, blob: Blob, loose: bool, permissive: bool) -> Tensor:
    """Old files pad a shape with ones on the left. Forks store a vector with ones on either side."""
    size = math.prod(blob.shape)
    if loose or len(blob.shape) <= 1:
        fits = [dim for dim in source.dims if dim != 1] == [dim for dim in blob.shape if dim != 1]
    else:
        fits = source.dims == (1,) * (len(source.dims) - len(blob.shape)) + blob.shape
    if not fits and not (permissive and math.prod(source.dims) == size):
        transposed, holder = loose and source.values.size == size, source.file or "the prototxt"
        raise LayerError(
            f"`{blob.name}` needs shape {show(blob.shape)}, but has {show(source.dims)} in {holder}",
            code="weights-mismatch",
            help="transpose or reshape the array as your Caffe code did" if transposed else _OTHER_NET,
        )
    if source.values.size != size:
        message = f"`{blob.name}` has shape {show(source.dims)}, but holds {source.values.size} values"
        raise LayerError(message, code="damaged-weights", help="the weights are damaged or quantized: get the original")
    return source.values.reshaped(blob.shape)


def _finite(tensor: Tensor, layer: Layer, blob: Blob) -> Tensor:
    """The tensor, checked as it is read: a pass of its own over the file would double the time."""

    def read(start: int, stop: int) -> Array:
        values = tensor.read(start, stop)
        if not np.isfinite(values).all():
            help = "training diverged or the file is damaged: use another snapshot, or --layer-weights"
            error = LayerError(f"`{blob.name}` holds NaN or infinite values", code="not-finite", help=help)
            raise NotFinite(layer.diagnostic(error))
        return values

    return Tensor(tensor.shape, tensor.dtype, read)
