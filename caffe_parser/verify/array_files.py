"""The user's .npy and .npz files."""

import math
import tokenize
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import file_error, reading
from caffe_parser.graph import Array


def read_npy(path: Path) -> Array:
    with _opened(path, "numpy.save") as file:
        return _array(file)


def read_npz(path: Path, wanted: Collection[str]) -> tuple[dict[str, Array], list[str]]:
    """The arrays with a wanted name, or the one array of a file that has no more; and the names of all."""
    with _opened(path, "numpy.savez(file, **blobs)") as file, zipfile.ZipFile(file) as archive:
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        arrays = {}
        for name, member in members.items():
            if name in wanted or len(members) == 1:
                with archive.open(member) as stream:
                    arrays[name] = _array(stream)
        return arrays, list(members)


@contextmanager
def _opened(path: Path, writer: str) -> Iterator[IO[bytes]]:
    damage = (ValueError, TypeError, EOFError, SyntaxError, OverflowError, MemoryError, RuntimeError)
    try:
        with reading(path), path.open("rb") as file:
            yield file
    except (*damage, tokenize.TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise file_error("bad-array", f"cannot read the arrays: {error}", path, f"write it with {writer}") from None


def _array(file: IO[bytes]) -> Array:
    """The header is checked first, since NumPy allocates whatever it asks for."""
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.kind not in "fiub":
        raise ValueError(f"one holds {dtype}, not real numbers")
    if math.prod(shape) > limits.ELEMENTS:
        raise ValueError(f"one is past the limit of {limits.ELEMENTS:,} values")
    file.seek(0)
    with np.errstate(over="ignore"):
        return np.asarray(np.lib.format.read_array(file), np.float32)
