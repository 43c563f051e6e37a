"""The user's .npy and .npz files."""

import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import file_error, reading
from caffe_parser.graph import Array

_SAVEZ = "numpy.savez(file, **blobs)"


def mapped_npy(path: Path) -> Array:
    """The array, of which only what is used is read."""
    with _opened(path, "numpy.save") as file:
        _check_header(file)
        return np.asarray(np.load(path, mmap_mode="r"))


def names_in_npz(path: Path) -> list[str]:
    """The names of its arrays."""
    with _opened(path, _SAVEZ) as file, zipfile.ZipFile(file) as archive:
        return [member.removesuffix(".npy") for member in archive.namelist()]


def arrays_in_npz(path: Path, names: Sequence[str]) -> Iterator[Array]:
    """The arrays of these names as float32, each read when it is asked for."""
    with _opened(path, _SAVEZ) as file, zipfile.ZipFile(file) as archive:
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        for name in names:
            with archive.open(members[name]) as stream:
                yield _array(stream)


@contextmanager
def _opened(path: Path, writer: str) -> Iterator[IO[bytes]]:
    damage = (ValueError, TypeError, EOFError, SyntaxError, OverflowError, MemoryError, RuntimeError)
    try:
        with reading(path), path.open("rb") as file:
            yield file
    except (*damage, tokenize.TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise file_error("bad-array", f"cannot read the arrays: {error}", path, f"write it with {writer}") from None


def _check_header(file: IO[bytes]) -> int:
    """The number of values."""
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.kind not in "fiub":
        raise ValueError(f"one holds {dtype}, not real numbers")
    return math.prod(shape)


def _array(file: IO[bytes]) -> Array:
    """The header is checked first, since NumPy allocates whatever it asks for."""
    if _check_header(file) > limits.ELEMENTS:
        raise ValueError(f"one is past the limit of {limits.ELEMENTS:,} values")
    file.seek(0)
    with np.errstate(over="ignore"):
        return np.asarray(np.lib.format.read_array(file), np.float32)
