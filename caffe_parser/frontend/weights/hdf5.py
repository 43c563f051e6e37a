"""Weights that Caffe saved as HDF5: a dataset at /data/<layer>/<index> for each blob."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, file_error
from caffe_parser.extras import needing_extra
from caffe_parser.frontend.weights.stored import StoredBlob, StoredLayers, WeightsFile, as_float32
from caffe_parser.graph import FLOAT, Array, Tensor

with needing_extra("hdf5", "reading HDF5 weights"):
    import h5py

_OWN_FILTERS = {h5py.h5z.FILTER_DEFLATE, h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_FLETCHER32, h5py.h5z.FILTER_LZF}


def read_hdf5(weights: WeightsFile) -> StoredLayers:
    layers: StoredLayers = {}
    with _opened(weights) as file:
        if "data" not in list(file):
            help = "give Caffe's .caffemodel.h5, not a solverstate or another framework's file"
            raise file_error("not-weights", "this HDF5 file has no group `data`", weights.name, help)
        groups = [("", _member(weights, file, "data"))]
        for name, group in groups:  # the list grows, since a slash in a layer's name nests groups
            if len(groups) > limits.LAYERS or name.count("/") > limits.NESTING:
                raise _refusal(weights, "has too many groups, or a loop of them", "too-large")
            for key in group:
                member = _member(weights, group, key)
                if isinstance(member, h5py.Group):
                    groups.append((f"{name}/{key}" if name else key, member))
                elif key.isdecimal() and int(key) < limits.LAYER_BLOBS:
                    blobs = layers.setdefault(name, [])
                    blobs += [None] * (int(key) + 1 - len(blobs))
                    blobs[int(key)] = _blob(weights, member)
    return layers


@contextmanager
def _opened(weights: WeightsFile) -> Iterator[Any]:
    with weights.opened() as stream:
        try:
            with h5py.File(stream, "r") as file:
                yield file
        except (OSError, LookupError, RuntimeError, ValueError, TypeError, AttributeError, OverflowError) as error:
            raise _refusal(weights, f"is truncated or damaged: {error}") from None


def _member(weights: WeightsFile, group: Any, key: str) -> Any:
    if not isinstance(group.get(key, getlink=True), h5py.HardLink):
        raise _refusal(weights, f"has a link at `{key}`, which could lead to another file")
    return group[key]


def _blob(weights: WeightsFile, dataset: Any) -> StoredBlob:
    path, shape, layout = dataset.name, dataset.shape, dataset.id.get_create_plist()
    if dataset.is_virtual or dataset.external:
        raise _refusal(weights, f"keeps `{path}` in another file")
    # HDF5 would look for an unknown filter among the machine's shared libraries.
    filters = {layout.get_filter(index)[0] for index in range(layout.get_nfilters())}
    if dataset.dtype.kind not in "fiu" or not filters <= _OWN_FILTERS:
        raise _refusal(weights, f"does not hold plain numbers at `{path}`")
    size = math.prod(shape)
    if not filters and dataset.id.get_storage_size() < dataset.nbytes:
        raise _refusal(weights, f"lacks the values of `{path}`")
    if (offset := dataset.id.get_offset()) is not None and dataset.dtype.str in ("<f4", "<f8"):
        if offset + dataset.nbytes > weights.size:
            raise _refusal(weights, f"is truncated within `{path}`")
        return StoredBlob(shape, weights.run(offset, size, dataset.dtype), weights.name)
    row = math.prod(shape[1:])

    def read(start: int, stop: int) -> Array:
        with _opened(weights) as file:
            rows = file[path][start // row : -(-stop // row)] if shape else np.asarray(file[path][()])
        return as_float32(rows.reshape(-1)[start % row :][: stop - start])

    return StoredBlob(shape, Tensor((size,), FLOAT, read), weights.name)


def _refusal(weights: WeightsFile, fault: str, code: str = "damaged-weights") -> ConversionError:
    return file_error(code, f"the HDF5 file {fault}", weights.name, "use the file as Caffe saved it")
