"""The options that reach atc's command line. The client reads them from the user, and the server checks them again."""

import re
from dataclasses import dataclass
from typing import Any

from caffe_parser.diagnostics import failure
from caffe_parser.options import Options, option
from caffe_parser.options.readers import items_of, one_of, read_integer

PRECISION_MODES = (
    *("force_fp16", "force_fp32", "cube_fp16in_fp32out", "allow_fp32_to_fp16", "allow_fp32_to_bf16"),
    *("must_keep_origin_dtype", "allow_mix_precision", "allow_mix_precision_fp16", "allow_mix_precision_bf16"),
)
OUTPUT_TYPES = ("FP32", "FP16", "DOUBLE", *(f"{u}INT{bits}" for u in ("U", "") for bits in (8, 16, 32, 64)))


def _chip(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,63}", value, re.ASCII):
        raise ValueError(f"`{value}` is not a chip's name, such as Ascend310P3")
    return value


def _size(value: Any) -> int:
    if not 0 < (size := read_integer(value)) < 2**31:
        raise ValueError(f"{size} is not a size")
    return size


def _choices(sizes: list[Any]) -> tuple[Any, ...]:
    if not 2 <= len(sizes) <= 100 or len(set(sizes)) < len(sizes):
        raise ValueError("atc takes 2 to 100 sizes, all different")
    return tuple(sizes)


def _batch_sizes(value: Any) -> tuple[int, ...]:
    return _choices([_size(item) for item in items_of(value, ",")])


def _image_sizes(value: Any) -> tuple[tuple[int, int], ...]:
    sizes = [tuple(map(_size, items_of(item, ","))) for item in items_of(value, ";")]
    if any(len(size) != 2 for size in sizes):
        raise ValueError("each size is a height and a width, as in 224,224;448,448")
    return _choices(sizes)


@dataclass(frozen=True)
class AscendOptions(Options):
    """The model options, and how atc is to compile the model."""

    soc_version: str | None = option(None, "compile", _chip, "The chip to compile for, such as Ascend310P3.", "SOC")
    precision_mode: str | None = option(
        None, "compile", one_of(*PRECISION_MODES), "atc's precision mode; its default is force_fp16.", "MODE"
    )
    dynamic_batch_size: tuple[int, ...] = option(
        (), "compile", _batch_sizes, "Batch sizes to compile for, where the input shape has -1.", "1,2,4"
    )
    dynamic_image_size: tuple[tuple[int, int], ...] = option(
        (), "compile", _image_sizes, "Picture sizes to compile for, where the input shape has -1.", "H,W;H,W"
    )
    output_type: str | None = option(
        None, "compile", one_of(*OUTPUT_TYPES), "The type of the outputs: FP32, FP16, UINT8...", "TYPE"
    )

    def __post_init__(self) -> None:
        if self.dynamic_batch_size and self.dynamic_image_size:
            message = "dynamic_batch_size and dynamic_image_size exclude each other"
            raise failure("bad-option", message, "give one of them")
