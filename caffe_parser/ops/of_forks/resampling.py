"""Maps (N, C, H, W) at other sizes, or at positions that the net computes.

The functions here take values and arrays alike. What depends only on static sizes is worked out at once.
"""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from caffe_parser.graph import Array, Shape, Trait
from caffe_parser.graph.attributes import Count, Ints, Sizes, require
from caffe_parser.graph.shape import fixed, linear, mismatch, with_rank
from caffe_parser.graph.size import Size
from caffe_parser.ops.built_in import call
from caffe_parser.ops.layout import keeps_known_shape
from caffe_parser.ops.of_forks import FORK_OPS, composes, defines
from caffe_parser.ops.sampling import blended, neighbours
from caffe_parser.ops.selection import counting, looked_up

Grid = Literal["align_corners", "asymmetric", "half_pixel"]


def real(size: Any) -> Any:
    """A size in float32, in which the forks compute positions."""
    return size.value().astype(np.float32) if isinstance(size, Size) else np.float32(size)


def steps(count: Any) -> Any:
    """0, 1, 2 and so on, in float32."""
    return counting(count).astype(np.float32)


def scaled(size: Any, factor: float) -> Any:
    """`size * factor` in float32, rounded down. A dynamic size takes a factor that float32 multiplies exactly."""
    above, below = float(factor).as_integer_ratio()
    if isinstance(size, Size) and below <= 1024:
        return size * above // below
    return int(min(float(np.float32(int(size)) * np.float32(factor)), 2.0**31))


def nearest(x: Any, rows: Any, columns: Any) -> Any:
    """The pixels at these rows and columns, which are truncated."""
    picks = [places.astype(np.int64) for places in (rows, columns)]
    height, width = map(_repeats, picks, x.shape[2:])
    if height and width:
        return call("Upsample", x, stride_h=height, stride_w=width)
    return looked_up(looked_up(x, picks[1], 3), picks[0], 2)


def _repeats(picks: Any, size: Any) -> int:
    """How often each pixel is taken, if that is all that the picks do. Otherwise 0."""
    if not isinstance(picks, np.ndarray) or not isinstance(size, int):
        return 0
    times = len(picks) // size
    return times * np.array_equal(picks, np.arange(size).repeat(times))


def interpolated(x: Any, positions: Sequence[Any]) -> Any:
    """Bilinear, at a list of rows and a list of columns. A position outside the map counts as its edge."""
    for axis, points in ((3, positions[1]), (2, positions[0])):
        last = real(x.shape[axis] - 1)
        points = np.clip(points, np.float32(0), last)
        before = np.floor(points)
        share = (points - before).reshape(-1, *[1] * (3 - axis))
        first, second = (looked_up(x, at.astype(np.int64), axis) for at in (before, np.minimum(before + 1, last)))
        x = first + (second - first) * share
    return x


def resized(x: Any, size: Sequence[Any], grid: Grid) -> Any:
    """Bilinear, by the op that most targets have a form for."""
    if grid == "align_corners" and all(isinstance(each, int) for each in size):
        return call("Interp", x, size=size)
    return call(RESIZE, x, size=size, grid=grid)


@defines("ResizeOnGrid", traits=Trait.FOLLOWS, is_identity=keeps_known_shape)
def resize_shape(x: Shape, *, size: Sizes, grid: Grid) -> Shape:
    """Bilinear, to a height and a width. `grid` says where the new pixels lie, as in ONNX's Resize."""
    require(len(size) == 2, "a height and a width")
    return (*with_rank(x, 4)[:2], *size)


@composes("ResizeOnGrid")
def resize(x: Array, *, size: Ints, grid: Grid) -> Any:
    def positions(old: Any, new: Any) -> Any:
        if grid == "align_corners":
            return steps(new) * (real(old - 1) / np.maximum(real(new - 1), 1))
        half = np.float32(0.5 if grid == "half_pixel" else 0)
        return (steps(new) + half) * (real(old) / real(new)) - half

    return interpolated(x, list(map(positions, x.shape[2:], size)))


@defines("Sample")
def sample_shape(x: Shape, rows: Shape, columns: Shape) -> Shape:
    """Bilinear samples of each item at its own positions, (N, 1, h, w). A pixel outside the map counts as 0."""
    require(len(rows) == len(columns) == 4 and rows[1] == columns[1] == 1, "positions of shape (N, 1, h, w)")
    return (*with_rank(x, 4)[:2], *rows[2:])


@composes("Sample")
def sample(x: Array, rows: Array, columns: Array) -> Any:
    images = counting(x.shape[0]).reshape(-1, 1, 1, 1)
    return blended(x, images, neighbours(rows, x.shape[2]), neighbours(columns, x.shape[3]))


def sampled_inside(x: Any, rows: Any, columns: Any, is_inside: Any) -> Any:
    """Like `Sample`, but a position that `is_inside` is moved onto the map, and any other gives 0."""
    moved = (np.clip(at, 0, real(size - 1)) for at, size in zip((rows, columns), x.shape[2:], strict=True))
    return call(SAMPLE, x, *(np.where(is_inside, at, -1) for at in moved))


@defines("DepthToSpaceCRD", traits=Trait.FOLLOWS)
def pixel_shuffle_shape(x: Shape, *, block: Count) -> Shape:
    """Each run of `block * block` channels becomes a square of pixels: DepthToSpace in CRD order."""
    if (channels := fixed(with_rank(x, 4)[1], "the number of channels")) % block**2:
        raise mismatch(f"the number of channels, {channels}, is not a multiple of {block**2}")
    return (x[0], channels // block**2, *(linear(size, block) for size in x[2:]))


@composes("DepthToSpaceCRD")
def pixel_shuffle(x: Array, *, block: int) -> Array:
    batch, channels, height, width = x.shape
    squares = x.reshape(batch, channels // block**2, block, block, height, width).transpose(0, 1, 4, 2, 5, 3)
    return squares.reshape(batch, channels // block**2, height * block, width * block)


def unshuffled(x: Any, block: int, channels_first: bool) -> Any:
    """Each square of pixels as channels. The old channel is the outer part of the new one, or else the inner."""
    with_rank(x.shape, 4)
    batch, channels, height, width = x.shape
    if any(isinstance(size, int) and size % block for size in (height, width)):
        raise mismatch(f"the map's size is not a multiple of {block}")
    squares = x.reshape(batch, channels, height // block, block, width // block, block)
    squares = squares.transpose(0, *((1, 3, 5) if channels_first else (3, 5, 1)), 2, 4)
    return squares.reshape(batch, channels * block**2, height // block, width // block)


RESIZE, SAMPLE, PIXEL_SHUFFLE = FORK_OPS["ResizeOnGrid"], FORK_OPS["Sample"], FORK_OPS["DepthToSpaceCRD"]
