"""The whole numbers that a blob of Ascend's schema may hold in place of floats. Only a quantized net has them."""

import math

import numpy as np

from caffe_parser import wire
from caffe_parser.frontend.weights.stored import StoredBlob
from caffe_parser.graph import Tensor

INT8, INT32, UINT64 = 10, 11, 12  # the numbers of a blob's fields `int8_data`, `int32_data` and `uint64_data`
_LONGEST_VARINT = 10
_MOST_VARINTS = 1 << 20  # there is one for each channel


def integers(blob: StoredBlob, kind: int) -> Tensor | None:
    """The numbers in that field, flat. None unless it has just as many as the blob's shape asks for."""
    count = math.prod(blob.dims)
    if not blob.packed or blob.packed[1].number != kind or count < 1:
        return None
    weights, field = blob.packed
    if kind == INT8:
        return weights.run(field.start, count, np.dtype("i1")) if field.end - field.start == count else None
    if field.end - field.start > min(count, _MOST_VARINTS) * _LONGEST_VARINT:
        return None
    with weights.opened() as file:
        data = wire.bytes_between(file, field.start, field.end)
    try:
        numbers = np.array(list(wire.varints(data)), np.uint64)
    except (wire.WireError, OverflowError):
        return None
    numbers = numbers.astype(np.int32) if kind == INT32 else numbers
    return Tensor.of(numbers, numbers.dtype) if len(numbers) == count else None
