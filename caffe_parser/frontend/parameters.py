"""Where each learned blob's values come from, by Caffe's rules of names, sharing and shapes."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from caffe_parser.diagnostics import LayerError, did_you_mean
from caffe_parser.frontend.fillers import bilinear_is_ambiguous, filled, noise, stock_filler
from caffe_parser.frontend.finite import finite
from caffe_parser.frontend.prototxt import Layer, Message
from caffe_parser.frontend.prototxt.layer import BlobSpec
from caffe_parser.frontend.weights import StoredBlob, StoredLayers
from caffe_parser.frontend.weights.stored import claimed_dims
from caffe_parser.graph import Tensor
from caffe_parser.graph.shape import show
from caffe_parser.limits import Budget

FILLED = "had no weights, and got its fillers' values (--fill-missing)"
MADE_UP = "had no weights and no filler, and got made-up values (--fill-missing)"

_UNSHARED = BlobSpec()
_MOST_SUGGESTIONS = 20
_OTHER_NET = "check that the prototxt and the weights belong together, and the input's size"


class Blob(NamedTuple):
    """A blob that a layer learns. `filler` is the prototxt's field for it, or the constant that Caffe uses."""

    name: str
    shape: tuple[Any, ...]
    filler: Message | float = 0.0
    is_scale: bool = False  # it multiplies or divides, so a net that is tried with no weights takes 1 and not 0


class WeightsMissing(LayerError):
    """Nothing gives a layer its values, where Caffe would silently keep its fillers'."""


@dataclass(eq=False, repr=False)
class Parameters:
    """`stored` is the weights file, and `given` holds the blobs of --layer-weights."""

    layers: Sequence[Layer]
    stored: StoredLayers
    given: Mapping[str, Sequence[StoredBlob]]
    fill_missing: bool
    are_known: bool  # `check` may have no weights file, and then cannot say that a layer is not in it
    budget: Budget
    _owners: dict[str, tuple[Tensor, Layer]] = field(default_factory=dict)
    _loaded: dict[str, Layer] = field(default_factory=dict)
    _missing: int = 0

    def __post_init__(self) -> None:
        self.name_counts = Counter(layer.written_name for layer in self.layers)
        self.unused = [name for name in self.stored if name not in self.name_counts]
        self.has_raw_blobs = any(blob and blob.raw for blobs in self.stored.values() for blob in blobs)
        self._permissive = {
            spec.name for layer in self.layers for spec in layer.specs if spec.name and spec.is_permissive
        }
        # Loading any sharer writes them all, so the one that comes last in the file wins.
        sharers: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for layer in self.layers:
            sharers[layer.written_name] += [(index, spec.name) for index, spec in enumerate(layer.specs) if spec.name]
        self._shared = {
            key: blob
            for name, blobs in (*self.stored.items(), *self.given.items())
            for index, key in sharers.get(name, ())
            if index < len(blobs) and (blob := blobs[index])
        }

    def stored_for(self, layer: Layer) -> list[StoredBlob]:
        return list(filter(None, self._found(layer)))

    def _found(self, layer: Layer) -> list[StoredBlob | None]:
        """What the files hold for the layer. Of two layers with one name, Caffe loads only the first."""
        name = layer.written_name
        given, stored = (
            (self.given.get(name, ()), self.stored.get(name)) if self._loaded.get(name, layer) is layer else ((), None)
        )
        written = map(_written, layer.message().blobs) if "blobs" in layer.block else ()
        return [*given, *(stored or [*written])[len(given) :]]

    def take(
        self, layer: Layer, blobs: Sequence[Blob], note: Callable[[str], None], bilinear_dialect: Callable[[], str]
    ) -> list[Tensor]:
        name, found = layer.written_name, self._found(layer)
        specs = [*layer.specs[: len(blobs)], *[_UNSHARED] * (len(blobs) - len(layer.specs))]
        from_code = name in self.given and len(found) == len(self.given[name])
        is_short = 0 < len(found) < len(blobs) and not from_code
        # HDF5 holds a shared blob only once.
        if len(found) > len(blobs) or (is_short and not all(spec.name for spec in specs[len(found) :])):
            message = f"the layer has {len(blobs)} blobs, but its weights have {len(found)}"
            raise LayerError(message, code="weights-mismatch", help=f"check bias_term; {_OTHER_NET}")
        tensors, twin = [], self._loaded.setdefault(name, layer) is not layer
        for index, (blob, spec) in enumerate(zip(blobs, specs, strict=True)):
            if spec.name in self._owners:
                tensors.append(self._from_owner(blob, spec))
                continue
            if source := self._shared.get(spec.name) or (found[index] if index < len(found) else None):
                loose = name in self.given and index < len(self.given[name])
                tensor = finite(_fitted(source, blob, loose, spec.name in self._permissive), layer, blob.name)
            else:
                if not self.are_known:
                    raise self._none_for(name, twin)
                filler, seed = stock_filler(blob.filler), zlib.crc32(f"{name}/{index}".encode())
                if _meant(blob, filler, spec) or (from_code and filler.type == "constant"):
                    unsure = filler.type == "bilinear" and bilinear_is_ambiguous(blob.shape)
                    tensor = filled(filler, blob.shape, seed, *[bilinear_dialect()] if unsure else [])
                    note(f"`{blob.name}` is not in the weights, and has the values of its {filler.type} filler")
                elif self.fill_missing and not (self.stored or self.given) and _would_blank(blob):
                    tensor = Tensor.full(blob.shape, 1.0) if blob.is_scale else noise(blob.shape, seed)
                    note(MADE_UP)
                elif self.fill_missing:
                    tensor = finite(filled(filler, blob.shape, seed), layer, blob.name)
                    note(FILLED)
                else:
                    raise self._none_for(name, twin)
                self.budget.spend("values from fillers", tensor.size, layer.place)
            if spec.name:
                self._owners[spec.name] = (tensor, layer)
            tensors.append(tensor)
        return tensors

    def _from_owner(self, blob: Blob, spec: BlobSpec) -> Tensor:
        tensor, owner = self._owners[spec.name]
        if tensor.shape == blob.shape:
            return tensor
        if spec.is_permissive and tensor.size == math.prod(blob.shape):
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


def _meant(blob: Blob, filler: Message, spec: BlobSpec) -> bool:
    """Whether a filler determines the values, and its author meant them to stay."""
    is_fixed = filler.type == "bilinear" or (filler.type == "constant" and filler.value != 0 and spec.is_frozen)
    return isinstance(blob.filler, Message) and is_fixed


def _would_blank(blob: Blob) -> bool:
    """Whether Caffe's default of zeros would leave a net that computes nothing, and that `verify` cannot judge."""
    is_unwritten = not list(blob.filler) if isinstance(blob.filler, Message) else blob.filler == 0
    return is_unwritten and (blob.is_scale or (len(blob.shape) > 1 and isinstance(blob.filler, Message)))


def _written(blob: Message) -> StoredBlob:
    """A blob that stands in the prototxt."""
    return StoredBlob(claimed_dims(blob), Tensor.of(list(blob.double_data or blob.data)))


def _fitted(source: StoredBlob, blob: Blob, loose: bool, permissive: bool) -> Tensor:
    """Old files pad a shape with ones on the left. Forks store a vector with ones on either side."""
    size = math.prod(blob.shape)
    if source.dims == blob.shape:
        fits = True
    elif loose or len(blob.shape) <= 1:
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
