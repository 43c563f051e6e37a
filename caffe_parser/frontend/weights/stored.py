"""A blob as some file holds it, before it is matched to a layer."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from caffe_parser.diagnostics import ConversionError, file_error, reading, unreadable
from caffe_parser.graph import FLOAT, Array, Tensor
from caffe_parser.graph.tensor import DType
from caffe_parser.stamps import stamp
from caffe_parser.wire import Field

LEGACY_DIMS = ("num", "channels", "height", "width")

_READ_AHEAD = 1 << 14  # bytes
_BYTE = np.dtype(np.uint8)


class StoredBlob(NamedTuple):
    """`dims` is the shape that the file claims, which `values` need not fill."""

    dims: tuple[int, ...]
    values: Tensor
    file: str = ""
    raw: bool = False  # in NVCaffe's encoding
    packed: tuple[WeightsFile, Field] | None = None  # where it may have integers instead; see `integers.py`


# Each layer that has blobs, in the order of its last appearance. HDF5 leaves a shared blob out: None.
StoredLayers = dict[str, list[StoredBlob | None]]


def claimed_dims(blob: Any) -> tuple[int, ...]:
    """The shape in a blob's message, of either schema. Any of the four legacy sizes wins over `shape`."""
    if any(map(blob.HasField, LEGACY_DIMS)):
        return tuple(getattr(blob, name) for name in LEGACY_DIMS)
    return tuple(blob.shape.dim)


def as_float32(values: Array) -> Array:
    if values.dtype is FLOAT and values.flags.c_contiguous:
        return values
    with np.errstate(over="ignore"):  # a double that is too large is reported with the other infinities
        return np.ascontiguousarray(values, FLOAT)


class WeightsFile:
    """A file that is read long after it was indexed, and so is checked each time to be the same."""

    def __init__(self, path: Path) -> None:
        self.name, self.path = str(path), path.absolute()
        with reading(path):
            if not stat.S_ISREG(mode := self.path.stat().st_mode):
                kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
                raise file_error("cannot-read", f"this is {kind}, not a file", path, "give the path of a file")
            with self.path.open("rb") as file:  # on Windows, `stat` and `fstat` can give different times
                status = os.fstat(file.fileno())
        self.size, self._stamp = status.st_size, stamp(status)
        self._recent: tuple[int, Array] = 0, np.empty(0, _BYTE)  # an offset, and the bytes from there on

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        with reading(self.name), self.path.open("rb") as file:
            try:
                yield file
            finally:  # a change also explains whatever else went wrong
                if stamp(os.fstat(file.fileno())) != self._stamp:
                    raise self._changed()

    def run(self, offset: int, count: int, dtype: DType, stride: int = 0) -> Tensor:
        """`count` numbers from `offset` on, `stride` bytes apart if they are not packed, as float32."""
        width = dtype.itemsize

        def packed(start: int, stop: int) -> Array:
            return as_float32(self._values(offset + start * width, stop - start, dtype))

        def apart(start: int, stop: int) -> Array:
            data = self._values(offset + start * stride, (stop - start - 1) * stride + width, _BYTE)
            return as_float32(np.ndarray(stop - start, dtype, data, strides=stride))

        return Tensor((count,), FLOAT, apart if stride else packed)

    def _values(self, offset: int, count: int, dtype: DType) -> Array:
        """A deep net has a thousand small blobs, most of them side by side. So a small read fetches what follows."""
        if (size := count * dtype.itemsize) > _READ_AHEAD:
            return self._from_disk(offset, np.empty(count, dtype))
        start, data = self._recent
        if not start <= offset <= start + data.size - size:
            ahead = np.empty(max(size, min(_READ_AHEAD, self.size - offset)), _BYTE)
            start, data = self._recent = offset, self._from_disk(offset, ahead)
        return np.frombuffer(data, dtype, count, offset - start).copy()

    def _from_disk(self, offset: int, values: Array) -> Array:
        """Fill `values`. With `opened` that would take three times as long."""
        rest = values.view(_BYTE).data
        try:
            with FileIO(self.path) as file:
                file.seek(offset)
                while rest and (count := file.readinto(rest)):
                    rest = rest[count:]
                is_same = stamp(os.fstat(file.fileno())) == self._stamp
        except OSError as error:
            raise unreadable(self.name, error) from None
        if rest or not is_same:
            raise self._changed()
        return values

    def _changed(self) -> ConversionError:
        help = "wait until whatever writes it has finished, and run again"
        return file_error("weights-changed", "the file changed while it was being read", self.name, help)
