"""A serialized message as a list of pieces, so that its tensors can go from file to file in blocks.

Serializing a whole message with its weights takes three to four times their size in memory.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import numpy as np

from caffe_parser import wire
from caffe_parser.graph import FLOAT, Tensor
from caffe_parser.graph.tensor import BLOCK
from caffe_parser.targets.target import Progress

Piece = bytes | Tensor


def size_of(pieces: Iterable[Piece]) -> int:
    return sum(len(piece) if isinstance(piece, bytes) else piece.nbytes for piece in pieces)


def nested(number: int, pieces: Sequence[Piece]) -> list[Piece]:
    """`pieces` as the payload of field `number`."""
    return [wire.header(number, size_of(pieces)), *pieces]


def write_pieces(files: Sequence[tuple[BinaryIO, Sequence[Piece]]], progress: Progress | None = None) -> None:
    """A second thread writes each batch while this one reads the next."""
    # Once glibc has freed so large an array, it keeps freed blocks for reuse. New memory for each is twice as slow.
    np.empty(4 * BLOCK, FLOAT)
    done, total = 0, sum(size_of(pieces) for _, pieces in files)
    with ThreadPoolExecutor(1) as writer:
        for file, pieces in files:
            writing = writer.submit(file.writelines, ())
            for batch, size in _batches(pieces):
                writing.result()
                writing = writer.submit(file.writelines, batch)
                done += size
                if progress:
                    progress(done, total)
            writing.result()


def _batches(pieces: Iterable[Piece]) -> Iterator[tuple[list[memoryview], int]]:
    """The pieces' bytes in lots of a block or more, each with its size. Less is not worth handing to a thread."""
    batch, size = [], 0
    for piece in pieces:
        for part in [piece] if isinstance(piece, bytes) else _bytes_of(piece):
            batch.append(memoryview(part))
            size += batch[-1].nbytes
            if size >= BLOCK * FLOAT.itemsize:
                yield batch, size
                batch, size = [], 0
    yield batch, size


def _bytes_of(tensor: Tensor) -> Iterator[memoryview]:
    little_endian = tensor.dtype.newbyteorder("<")
    return (block.astype(little_endian, order="C", copy=False).data for block in tensor.blocks())
