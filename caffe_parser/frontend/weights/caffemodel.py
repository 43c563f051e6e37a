"""A caffemodel or a binaryproto. A walk notes where each run of values lies, and reads none of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import BinaryIO, NamedTuple

import numpy as np
from google.protobuf.message import DecodeError

from caffe_parser import limits, wire
from caffe_parser._generated.caffe_weights_pb2 import Blob, Layer, Net, V0Layer, V1Layer
from caffe_parser.diagnostics import ConversionError, file_error
from caffe_parser.frontend.weights.integers import INT8, INT32, UINT64
from caffe_parser.frontend.weights.stored import LEGACY_DIMS, StoredBlob, StoredLayers, WeightsFile, claimed_dims
from caffe_parser.graph import Tensor
from caffe_parser.graph.tensor import DType
from caffe_parser.wire import Field, Raw

_DOUBLE, _FLOAT, _HALF = map(np.dtype, ("<f8", "<f4", "<f2"))
_NUMBERS = {
    Blob.DOUBLE_DATA_FIELD_NUMBER: _DOUBLE,
    Blob.DATA_FIELD_NUMBER: _FLOAT,
    Blob.DIFF_FIELD_NUMBER: _FLOAT,
    Blob.DOUBLE_DIFF_FIELD_NUMBER: _DOUBLE,
}
_RAW_TYPES = {0: _DOUBLE, 1: _FLOAT, 2: _HALF}
_HEADER = {Blob.DESCRIPTOR.fields_by_name[name].number for name in (*LEGACY_DIMS, "shape")}
_C3D_WIDTH, _C3D_DATA = (5, wire.VARINT), (6, wire.BYTES)
_RAW_DATA, _RAW_TYPE = (Blob.RAW_DATA_FIELD_NUMBER, wire.BYTES), (Blob.RAW_DATA_TYPE_FIELD_NUMBER, wire.VARINT)
_LONGEST_HEADER = 16 * limits.RANK  # in bytes
_AS_NUM = bytes([Blob.NUM_FIELD_NUMBER << 3])  # a tag under which protobuf decodes a size
_REDOWNLOAD = "download the file again, and compare its size or checksum with the publisher's"
_FORMS: dict[int, tuple[str, type[Layer | V1Layer]]] = {
    Net.LAYER_FIELD_NUMBER: ("layer", Layer),
    Net.LAYERS_FIELD_NUMBER: ("layers", V1Layer),
}
_LARGEST_FIELD = 1 << 20  # a larger one is no setting, but a fork's own way to store values


class SavedLayer(NamedTuple):
    """A layer's fields other than its blobs. `form` is `layer`, or the older `layers`."""

    form: str
    fields: list[Raw]


def read_caffemodel(weights: WeightsFile) -> StoredLayers:
    layers: StoredLayers = {}
    with _walking(weights) as walk:
        for field in walk.fields(0, weights.size):
            if field.kind == wire.BYTES and field.number in _FORMS:
                name, blobs = walk.layer(field, _FORMS[field.number][1])
                if blobs:
                    layers.pop(name, None)
                    layers[name] = list(blobs)
    return layers


def read_saved_fields(weights: WeightsFile) -> tuple[list[Raw], list[SavedLayer]]:
    """All but the blobs: the net's own fields, and its layers'."""
    head, layers = [], []
    with _walking(weights) as walk:
        for field in walk.fields(0, weights.size):
            if field.kind == wire.BYTES and field.number in _FORMS:
                form, schema = _FORMS[field.number]
                layers.append(SavedLayer(form, walk.without_blobs(field, schema)))
            else:
                head.append(walk.raw(field))
            if len(layers) > limits.LAYERS:
                raise walk.too_large(f"more than {limits.LAYERS:,} layers")
    return head, layers


def read_binaryproto(weights: WeightsFile) -> StoredBlob:
    with _walking(weights) as walk:
        return walk.blob(0, weights.size)


@contextmanager
def _walking(weights: WeightsFile) -> Iterator[_Walk]:
    with weights.opened() as file:
        walk = _Walk(weights, file)
        try:
            yield walk
        except wire.WireError as error:
            fault = "is truncated or damaged" if error.overrun else "is damaged, or is not Caffe's"
            raise walk.damaged(f"{fault}: {error}") from None
        except DecodeError:
            raise walk.damaged("is damaged: a blob's shape cannot be read") from None


@lru_cache(256)  # most blobs have one of a few shapes
def _described(header: bytes) -> tuple[tuple[int, ...], DType | None]:
    """A blob's shape and the type of its raw data, from its fields other than its values."""
    blob = Blob.FromString(header)
    return claimed_dims(blob), _RAW_TYPES.get(blob.raw_data_type) if blob.HasField("raw_data_type") else None


class _Walk:
    def __init__(self, weights: WeightsFile, file: BinaryIO) -> None:
        self.weights, self.file = weights, file
        self._budget, self._net_bytes = limits.CAFFEMODEL_FIELDS, 0

    def damaged(self, fault: str) -> ConversionError:
        return file_error("damaged-weights", f"the file {fault}", self.weights.name, _REDOWNLOAD)

    def fields(self, start: int, end: int) -> Iterator[Field]:
        while start < end:
            field = self._field_at(start, end)
            yield field
            start = field.end

    def layer(self, whole: Field, schema: type[Layer | V1Layer | V0Layer]) -> tuple[str, list[StoredBlob]]:
        name, blobs, inner = "", [], None
        name_number, blobs_number = schema.NAME_FIELD_NUMBER, schema.BLOBS_FIELD_NUMBER
        for field in self.fields(whole.start, whole.end):
            if field.kind != wire.BYTES:
                continue
            if field.number == name_number:
                name = self._small(field.start, field.end).decode(errors="backslashreplace")  # as in a prototxt
            elif field.number == blobs_number:
                blobs.append(self.blob(field.start, field.end))
                if len(blobs) > limits.LAYER_BLOBS:
                    raise self.too_large(f"a layer with more than {limits.LAYER_BLOBS} blobs")
            elif schema is V1Layer and field.number == V1Layer.LAYER_FIELD_NUMBER:
                inner = self.layer(field, V0Layer)
        return inner or (name, blobs)

    def without_blobs(self, whole: Field, schema: type[Layer | V1Layer]) -> list[Raw]:
        fields = []
        for field in self.fields(whole.start, whole.end):
            if schema is V1Layer and (field.number, field.kind) == (V1Layer.LAYER_FIELD_NUMBER, wire.BYTES):
                parts = (x for x in self.fields(field.start, field.end) if x.number != V0Layer.BLOBS_FIELD_NUMBER)
                fields.append(Raw(field.number, field.kind, b"".join(self._read(x.offset, x.end) for x in parts)))
            elif field.number != schema.BLOBS_FIELD_NUMBER:
                fields.append(self.raw(field))
        return fields

    def raw(self, field: Field) -> Raw:
        is_small = field.end - field.start <= _LARGEST_FIELD
        return Raw(field.number, field.kind, self._read(field.start, field.end) if is_small else None)

    def blob(self, start: int, end: int) -> StoredBlob:
        self._budget -= 4  # a blob costs more than its fields, even with none
        header, raw, packed = b"", None, None
        runs: dict[int, list[Tensor]] = {}
        while start < end:
            field = self._field_at(start, end)
            number, kind, _, _, start = field
            if (number, kind) == _C3D_WIDTH:
                return self._volume(_described(header)[0], field, end)
            if number in (INT8, INT32, UINT64) and kind == wire.BYTES:
                packed = self.weights, field
            if number in _NUMBERS:
                run, start = self._numbers(field, end)
                runs.setdefault(number, []).extend([run] * bool(run.size))
            elif (number, kind) == _RAW_DATA:
                raw = field
            elif number in _HEADER or (number, kind) == _RAW_TYPE:
                header += self._small(field.offset, field.end)
                if len(header) > _LONGEST_HEADER or len(_described(header)[0]) > limits.RANK:
                    raise self.too_large(f"a blob of more than {limits.RANK} axes")
        dims, raw_type = _described(header)
        parts = runs.get(Blob.DOUBLE_DATA_FIELD_NUMBER) or runs.get(Blob.DATA_FIELD_NUMBER)
        # Ascend's schema has integers at NVCaffe's number for raw data, but gives no type with them.
        if not parts and raw and raw_type is not None:
            return StoredBlob(dims, self._packed(raw, raw_type), self.weights.name, True)
        return StoredBlob(dims, Tensor.joined(parts or [Tensor.of([])]), self.weights.name, packed=packed)

    def _volume(self, dims: tuple[int, ...], width: Field, end: int) -> StoredBlob:
        """The rest of a blob of C3D 1.0. It put a fifth size where Caffe has the values, and those one number later."""
        size = Blob.FromString(_AS_NUM + self._small(width.start, width.end)).num
        data = [field for field in self.fields(width.end, end) if (field.number, field.kind) == _C3D_DATA]
        if len(dims) != 4 or len(data) != 1:
            raise wire.WireError(width.offset, overrun=False)
        return StoredBlob((*dims, size), self._packed(data[0], _FLOAT), self.weights.name)

    def _numbers(self, field: Field, limit: int) -> tuple[Tensor, int]:
        """The values that begin with `field`, packed or not, and the offset after them."""
        dtype = _NUMBERS[field.number]
        if field.kind == wire.BYTES:
            return self._packed(field, dtype), field.end
        if field.kind == wire.VARINT or field.end - field.start != dtype.itemsize:
            raise wire.WireError(field.offset, overrun=False)
        # Unpacked, each value has a tag of its own, so the run lasts while that tag recurs.
        stride, tag = field.end - field.offset, wire.bytes_between(self.file, field.offset, field.start)
        end, batch = field.end, 16
        while count := min(batch, (limit - end) // stride):
            records = np.frombuffer(wire.bytes_between(self.file, end, end + count * stride), np.uint8)
            same = (records.reshape(-1, stride)[:, : len(tag)] == list(tag)).all(axis=1)
            end += stride * (count if same.all() else int(same.argmin()))
            if not same.all():
                break
            batch = min(batch * 16, 1 << 18)
        self._budget -= 16
        return self.weights.run(field.start, (end - field.offset) // stride, dtype, stride), end

    def _packed(self, field: Field, dtype: DType) -> Tensor:
        count, rest = divmod(field.end - field.start, dtype.itemsize)
        if rest:
            raise wire.WireError(field.offset, overrun=False)
        return self.weights.run(field.start, count, dtype)

    def _field_at(self, start: int, end: int) -> Field:
        self._budget -= 1
        if self._budget < 0:
            raise self.too_large(f"more than {limits.CAFFEMODEL_FIELDS:,} fields")
        return wire.field_at(self.file, start, end)

    def _read(self, start: int, end: int) -> bytes:
        self._net_bytes += end - start
        if self._net_bytes > limits.PROTOTXT_BYTES:
            raise self.too_large(f"more than {limits.PROTOTXT_BYTES >> 20} MB beside its blobs")
        return wire.bytes_between(self.file, start, end)

    def _small(self, start: int, end: int) -> bytes:
        if end - start > 4 * limits.NAME_BYTES:
            raise self.damaged(f"is damaged, or is not Caffe's: a name or shape at byte {start} is too long")
        return wire.bytes_between(self.file, start, end)

    def too_large(self, what: str) -> ConversionError:
        return file_error("too-large", f"the file has {what}, which is past the limit", self.weights.name, _REDOWNLOAD)
