"""What the converter and the process that runs the user's code tell each other."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from caffe_parser.graph import Array, Shape


class Line(NamedTuple):
    """A line of the user's code."""

    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Start(NamedTuple):
    """The first message."""

    folders: list[Path]
    version: int | None


class Request(NamedTuple):
    """Asks for one layer's graph."""

    number: int
    module: str
    class_name: str
    param_str: str
    phase: int
    bottoms: list[str]
    tops: list[str]
    inputs: Mapping[str, Shape | Array]  # each bottom's shape or, if it is a constant, its values
    seconds: float  # for each call of the user's code


class Recheck(NamedTuple):
    """Asks whether a layer still computes the same, now that the later ones have been set up."""

    number: int  # of its request


class Reads(NamedTuple):
    """Names a file that the code has read: a module, or a table that it loads."""

    file: Path


class WantsWeights(NamedTuple):
    """Asks back for the layer's blobs. The answer is a list of arrays, or None to keep what `setup` gave them."""

    shapes: list[tuple[int, ...]]


class Instruction(NamedTuple):
    """A node. Edges are numbered: first the distinct bottoms, and then each instruction's outputs."""

    op_type: str
    inputs: dict[str, int | None]
    attrs: dict[str, Any]


class Program(NamedTuple):
    """A layer's graph. An array among the `steps` is a constant."""

    steps: list[Instruction | Array]
    tops: list[int]
    overwritten: dict[str, int]  # the new content of each bottom that the layer writes into


class Refused(NamedTuple):
    """Why a layer has no graph. `lines` are the calls that led there, the innermost first."""

    code: str
    message: str
    help: str
    lines: tuple[Line, ...] = ()
