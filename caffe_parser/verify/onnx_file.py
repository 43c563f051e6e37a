"""Reading an ONNX file without its weights, which stay on disk until a part of the model needs them."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import GraphProto, ModelProto, TensorProto

from caffe_parser import wire
from caffe_parser.diagnostics import file_error, reading
from caffe_parser.graph import Array

_LARGE = 4096  # bytes. Smaller tensors stay in the model, since they may be sizes that ONNX needs to see
_MOST_FIELDS = 64  # in a tensor whose values are one field
_STORED = (TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT8, TensorProto.UINT8, TensorProto.INT32)


class Weight(NamedTuple):
    """An initializer whose values lie in the file from `offset` on."""

    path: Path
    offset: int
    kind: int
    shape: tuple[int, ...]

    def read(self) -> Array:
        """Its values."""
        with reading(self.path):
            dtype = onnx.helper.tensor_dtype_to_np_dtype(self.kind)
            return np.fromfile(self.path, dtype, math.prod(self.shape), offset=self.offset).reshape(self.shape)


def read_onnx(path: Path) -> tuple[ModelProto, dict[str, Weight]]:
    """The model without its large initializers, and those by name."""
    model, weights = ModelProto(), dict[str, Weight]()
    with reading(path), path.open("rb") as file:
        size = path.stat().st_size
        try:
            for graph in _merging(file, model, 0, size * (size <= wire.MESSAGE_LIMIT), ModelProto.GRAPH_FIELD_NUMBER):
                for tensor in _merging(file, model.graph, graph.start, graph.end, GraphProto.INITIALIZER_FIELD_NUMBER):
                    if found := _weight(file, path, tensor):
                        weights.update([found])
                    else:
                        model.graph.initializer.add().MergeFromString(wire.bytes_between(file, *tensor[-2:]))
            if model.graph.output:
                return model, weights
        except (DecodeError, wire.WireError):
            pass
    help = "give the .onnx file after the prototxt and the weights; if it was cut short, convert the net again"
    raise file_error("bad-model", "this is no ONNX model, or a damaged one", path, help)


def _merging(
    file: BinaryIO, message: ModelProto | GraphProto, start: int, end: int, number: int
) -> Iterator[wire.Field]:
    """Read a message's fields into it, but for those of one number, which are yielded."""
    for field in wire.fields(file, start, end):
        if (field.number, field.kind) == (number, wire.BYTES):
            yield field
        else:
            message.MergeFromString(wire.bytes_between(file, field.offset, field.end))


def _weight(file: BinaryIO, path: Path, tensor: wire.Field) -> tuple[str, Weight] | None:
    """The name and place of a large tensor whose values are stored as an array would be."""
    if tensor.end - tensor.start < _LARGE:
        return None
    fields = list(islice(wire.fields(file, tensor.start, tensor.end), _MOST_FIELDS))
    values = max(fields, key=lambda field: field.end - field.start)
    rest = (wire.bytes_between(file, field.offset, field.end) for field in fields if field is not values)
    head = TensorProto.FromString(b"".join(rest))
    is_floats = (values.number, head.data_type) == (TensorProto.FLOAT_DATA_FIELD_NUMBER, TensorProto.FLOAT)
    is_raw = values.number == TensorProto.RAW_DATA_FIELD_NUMBER and head.data_type in _STORED
    if fields[-1].end != tensor.end or not (is_floats or is_raw) or min(head.dims, default=0) < 1:
        return None
    if (
        math.prod(head.dims) * onnx.helper.tensor_dtype_to_np_dtype(head.data_type).itemsize
        != values.end - values.start
    ):
        return None
    return head.name, Weight(path, values.start, head.data_type, tuple(head.dims))
