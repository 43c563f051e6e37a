"""A serialized message as a list of pieces, so that its tensors can go from file to file in blocks.

Serializing a whole message with its weights takes three to four times their size in memory.
"""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from caffe_parser import wire
from caffe_parser.graph import Tensor
from caffe_parser.targets.target import Progress

Piece = bytes | Tensor


def size_of(pieces: Iterable[Piece]) -> int:
    return sum(len(piece) if isinstance(piece, bytes) else piece.nbytes for piece in pieces)


def nested(number: int, pieces: Sequence[Piece]) -> list[Piece]:
    """`pieces` as the payload of field `number`."""
    return [wire.header(number, size_of(pieces)), *pieces]


def write_pieces(files: Sequence[tuple[BinaryIO, Sequence[Piece]]], progress: Progress | None = None) -> None:
    done, total = 0, sum(size_of(pieces) for _, pieces in files)
    for file, pieces in files:
        for piece in pieces:
            if isinstance(piece, bytes):
                done += file.write(piece)
                continue
            little_endian = piece.dtype.newbyteorder("<")
            for block in piece.blocks():
                done += file.write(block.astype(little_endian, order="C", copy=False).data)
                if progress:
                    progress(done, total)
