"""A picture as an input, read as Caffe reads one: values from 0 to 255, blue first, and no alpha."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from caffe_parser.diagnostics import file_error, reading
from caffe_parser.extras import needing_extra
from caffe_parser.graph import Array, Shape
from caffe_parser.graph.shape import show

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF")


def read_picture(path: Path, shape: Shape, *, red_first: bool) -> Array:
    """Resized to the input's height and width, where it has them, and repeated to fill its batch."""
    if len(shape) != 4 or shape[1] not in (1, 3):
        message = f"a picture does not fit an input of shape {show(shape)}"
        raise file_error("bad-picture", message, path, "give a .npy file: a picture needs [N, 1 or 3, H, W]")
    picture = _upright(path).convert("L" if shape[1] == 1 else "RGB")
    own = (1, shape[1], picture.height, picture.width)
    batch, channels, height, width = (
        dim if isinstance(dim, int) else size for dim, size in zip(shape, own, strict=True)
    )
    planes = np.atleast_3d(np.asarray(picture.resize((width, height)), np.float32)).transpose(2, 0, 1)
    return np.broadcast_to(planes if red_first else planes[::-1], (batch, channels, height, width))


def _upright(path: Path) -> Image:
    with needing_extra("pictures", "a picture as an input"):
        from PIL import Image, ImageOps, UnidentifiedImageError

    with reading(path), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about damaged tags, which do not touch the pixels
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            picture = ImageOps.exif_transpose(Image.open(file, formats=_FORMATS))
            if picture.mode[0] not in "IF":
                return picture.convert("RGBA")
            # Pillow would clip 16-bit grey, not scale it.
            pixels = np.asarray(picture)
            if picture.mode == "F" or not 0 <= pixels.min() <= pixels.max() < 1 << 16:
                raise ValueError("its pixels are not of 8 or 16 bits")
            return Image.fromarray((pixels >> 8).astype(np.uint8))
        except UnidentifiedImageError:
            reason = "its format is unknown"
        except Exception as error:  # Pillow's decoders raise many kinds
            reason = str(error)
    help = f"give a .npy file, or a picture as {', '.join(_FORMATS)}"
    raise file_error("bad-picture", f"cannot read the picture: {reason}", path, help)
