"""Writers of the compute graph: a package for each format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from caffe_parser.graph import Shape

Progress = Callable[[int, int], None]  # told the bytes written so far, and their total


@dataclass(frozen=True)
class Written:
    """What a writer says of its file."""

    format: str
    outputs: Mapping[str, Shape]
    notes: Sequence[str] = ()
    side_files: Sequence[str] = ()
