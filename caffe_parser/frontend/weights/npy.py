"""A NumPy array that the user gives as a blob or a mean."""

import tokenize
from pathlib import Path

import numpy as np

from caffe_parser.diagnostics import file_error
from caffe_parser.frontend.weights.stored import StoredBlob, WeightsFile, as_float32
from caffe_parser.graph import Tensor


def read_npy(path: Path) -> StoredBlob:
    weights = WeightsFile(path)
    try:
        with weights.opened():
            array = np.lib.format.open_memmap(weights.path, mode="r")
        if array.dtype.kind not in "fiub":
            raise ValueError(f"it holds {array.dtype}, not numbers")
    except (ValueError, OverflowError, SyntaxError, TypeError, tokenize.TokenError) as error:
        raise file_error(
            "not-weights", f"this is not a usable .npy file: {error}", path, "write it with numpy.save"
        ) from None
    if array.flags.c_contiguous:
        return StoredBlob(array.shape, weights.run(array.offset, array.size, array.dtype), weights.name)
    return StoredBlob(array.shape, Tensor.of(as_float32(array).reshape(-1)), weights.name)
