"""What a data layer says of the shape of its first top."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.prototxt import Layer, Message
from caffe_parser.frontend.prototxt.source import Block

_SOURCES = ("data_param", "hdf5_data_param", "image_data_param", "memory_data_param", "window_data_param")
# A crop comes after a resize. All but `crop_size` and `new_height` are forks' fields.
_CROPS = (("crop_size", "crop_size"), ("crop_h", "crop_w"), ("crop_height", "crop_width"))
_RESIZES = (("new_height", "new_width"), ("height", "width"))
_PYTHON_SIZE = re.compile(r"(?:crop|im|img|image|input)_?(?:size|shape)\W{1,8}([1-9]\d{1,3})\b(?:, ?([1-9]\d{1,3})\b)?")


class Stated(NamedTuple):
    """A size is 0 where the layer does not give it."""

    batch: int = 0
    channels: int = 0
    sizes: tuple[tuple[int, int], ...] = ()  # heights and widths; several where it trains at several
    field: str = ""  # that gives them
    is_fixed: bool = False  # whether each picture comes out at the one size


def source_of(layer: Message) -> Any:
    """The message that names the layer's data set."""
    return next((getattr(layer, name) for name in layer if name in _SOURCES), layer.data_param)


def stock_shape(layer: Message) -> tuple[int, ...]:
    """The batch, channels, height and width by stock Caffe's fields, with 0 for each that they do not give."""
    source, transform, is_images = source_of(layer), layer.transform_param, layer.type == "ImageData"

    def size(*names: str) -> Any:
        return next((getattr(source, name) for name in names if source.HasField(name)), 0)

    crop = transform.crop_size or size("crop_size")
    colours = 3 if transform.force_color or len(transform.mean_value) == 3 else int(transform.force_gray)
    shape = (
        size("batch_size") or int(is_images),
        size("channels") or ((3 if getattr(source, "is_color", True) else 1) if is_images else colours),
        crop or size("height", "new_height"),
        crop or size("width", "new_width"),
    )
    return tuple(dim if isinstance(dim, int) else 0 for dim in shape)


def stated(layer: Layer) -> Stated:
    """All that the layer says, in stock Caffe's fields or in a fork's."""
    batch = channels = 0
    with suppress(LayerError):
        batch, channels, _, _ = stock_shape(layer.message())
    outer = [(name, block) for name in layer.block for block in _messages(layer.block, name)]
    resizes = [(f"{name}.resize_param", inner) for name, block in outer for inner in _messages(block, "resize_param")]
    for pairs in (_CROPS, _RESIZES):
        found = {
            (_number(block, height), _number(block, width)): (f"{path}.{height}", block)
            for path, block in (*outer, *resizes)
            for height, width in pairs
            if _number(block, height) and _number(block, width)
        }
        if found:
            field, block = next(iter(found.values()))
            keeps_ratio = any(item.value in ("FIT_SMALL_SIZE", "2") for item in block.get("resize_mode", ()))
            may_crop = pairs is _RESIZES and any(_may_crop(each, name) for _, each in outer for name in each)
            return Stated(batch, channels, tuple(found), field, len(found) == 1 and not (keeps_ratio or may_crop))
    # What a Python layer's code makes of its settings is not known, so they only give an example.
    for item in layer.within("python_param", "param_str"):
        if size := _PYTHON_SIZE.search(str(item.value)):
            return Stated(batch, channels, ((int(size[1]), int(size[2] or size[1])),), "python_param.param_str")
    return Stated(batch, channels)


def _may_crop(block: Block, name: str) -> bool:
    """Whether it is a crop in a form that is not known here, or a caffemodel's size that has no name."""
    return block[name][0].value != "0" if "crop" in name else name.startswith("field_") and _number(block, name) > 1


def _messages(block: Block, name: str) -> list[Block]:
    return [item.value for item in block.get(name, ()) if isinstance(item.value, dict)]


def _number(block: Block, name: str) -> int:
    values = [item.value for item in block.get(name, ())]
    return int(text) if len(values) == 1 and (text := str(values[0])).isdecimal() and len(text) < 8 else 0
