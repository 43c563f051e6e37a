"""A sample and its results, drawn small enough to go inside a page."""

from __future__ import annotations

import base64
import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from caffe_parser.graph import Array

if TYPE_CHECKING:
    from caffe_parser.verify.worst_samples import WorstSample

_SIDE = 360  # pixels
_MOST_BOXES, _MOST_SCORES = 100, 5
_WHITE, _RED = np.array([255, 255, 255]), np.array([194, 42, 42])


class Box(NamedTuple):
    """Its place is in percent of the picture."""

    label: str
    left: float
    top: float
    width: float
    height: float


class Panel(NamedTuple):
    """One figure: a picture as a `data:` address, with any boxes on it, or else the highest scores by index."""

    caption: str
    address: str = ""
    boxes: tuple[Box, ...] = ()
    scores: tuple[tuple[int, float], ...] = ()


def panels(shown: WorstSample) -> list[Panel]:
    """The figures of one sample, to stand side by side."""
    x, sides = shown.picture, {"The reference": shown.expected, "The model": shown.actual}
    is_plain = x.min() >= 0 and 2 < x.max() <= 255  # else a mean or a scale has been applied
    picture = _address(x if is_plain else _stretched(x, x), is_photo=True)
    if shown.kind == "boxes":
        return [Panel(f"{side}: {len(rows)} found", picture, _boxes(rows, x)) for side, rows in sides.items()]
    if shown.kind == "scores":
        return [Panel("The sample", picture), *(Panel(side, scores=_highest(y)) for side, y in sides.items())]
    maps = {side: np.moveaxis(y, 0, -1) for side, y in sides.items()}
    expected, actual = maps.values()
    if shown.kind == "labels":
        drawn = [Panel(side, _address(_coloured(y[..., 0]))) for side, y in maps.items()]
        gaps = (expected != actual)[..., 0].astype(np.float32)
        caption = f"{gaps.mean():.1%} of the labels differ"
    else:
        if expected.shape[-1] in (1, 3):
            drawn = [Panel(side, _address(_stretched(y, expected)[..., ::-1])) for side, y in maps.items()]
        else:
            drawn = [
                Panel(f"{side}: the strongest channel", _address(_coloured(y.argmax(-1)))) for side, y in maps.items()
            ]
        with np.errstate(all="ignore"):
            gaps = np.abs(actual - expected).max(-1)
        caption = f"The difference, up to {gaps.max():.2g}"
    heat = _stretched(gaps, np.append(gaps, 0))[..., None] / 255
    return [Panel("The sample", picture), *drawn, Panel(caption, _address(_WHITE + (_RED - _WHITE) * heat))]


def _stretched(values: Array, scale: Array) -> Array:
    """From 0 to 255 over the range of `scale`. What is not a number is brightest."""
    finite = scale[np.isfinite(scale)].astype(np.float64)
    low, span = (finite.min(), np.ptp(finite) or 1) if finite.size else (0, 1)
    return np.asarray(np.nan_to_num((values - low) / span, nan=1).clip(0, 1) * 255)


def _coloured(labels: Array) -> Array:
    """Steps of the golden angle round the hues keep neighbouring labels apart."""
    return np.asarray(150 + 95 * np.cos(np.nan_to_num(labels)[..., None] * 2.4 + np.array([4.2, 2.1, 0])))


def _address(pixels: Array, is_photo: bool = False) -> str:
    image = Image.fromarray(np.broadcast_to(pixels, (*pixels.shape[:2], 3)).round().astype(np.uint8))
    image.thumbnail((_SIDE, _SIDE))
    file, format = io.BytesIO(), "jpeg" if is_photo and max(image.size) > _SIDE // 4 else "png"
    image.save(file, format)
    return f"data:image/{format};base64,{base64.b64encode(file.getvalue()).decode()}"


def _boxes(rows: Array, picture: Array) -> tuple[Box, ...]:
    rows = np.nan_to_num(rows[np.argsort(-rows[:, 2])[:_MOST_BOXES]])
    is_in_pixels = rows.size and np.median(rows[:, 5:]) > 2  # as with `normalized_bbox: false`
    corners = (rows[:, 3:] / (picture.shape[1::-1] * 2 if is_in_pixels else 1)).clip(0, 1) * 100
    return tuple(
        Box(f"{row[1]:g}: {row[2]:.2f}", left, top, max(right - left, 0), max(bottom - top, 0))
        for row, (left, top, right, bottom) in zip(rows, corners.tolist(), strict=True)
    )


def _highest(scores: Array) -> tuple[tuple[int, float], ...]:
    return tuple((int(index), float(scores[index])) for index in np.argsort(-scores, kind="stable")[:_MOST_SCORES])
