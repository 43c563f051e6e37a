"""What a job file needs to know of each format, without the cost of importing its writer."""

from collections.abc import Mapping
from typing import NamedTuple


class Format(NamedTuple):
    name: str  # also that of its default target
    suffix: str
    foreign_options: Mapping[str, str]  # those that mean nothing for it, each with its remedy


ONNX = Format("onnx", ".onnx", {})
AIR = Format(
    "air",
    ".air",
    {
        "fp16": "leave it out: atc chooses the precision, and takes float16 by default",
        "opset": "leave it out, or convert to ONNX",
        "verify": "only ONNX can be run here: verify an .onnx of the same net",
    },
)
FORMATS = {format.suffix: format for format in (ONNX, AIR)}
