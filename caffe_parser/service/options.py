"""The options of a remote compile, defined once for the command line, the Python API and batch files."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, quoted
from caffe_parser.options import Options, Stage, option
from caffe_parser.options.readers import items_of, read_integer, read_path, read_seconds
from caffe_parser.service.address import Address

FORMATS = ("onnx", "air")
PRECISION_MODES = (
    "force_fp16",
    "force_fp32",
    "cube_fp16in_fp32out",
    "allow_fp32_to_fp16",
    "allow_fp32_to_bf16",
    "must_keep_origin_dtype",
    "allow_mix_precision",
    "allow_mix_precision_fp16",
    "allow_mix_precision_bf16",
)
OUTPUT_TYPES = ("FP32", "FP16", "DOUBLE", *(f"{u}INT{bits}" for u in ("U", "") for bits in (8, 16, 32, 64)))
TOKEN_VARIABLE = "CAFFE_PARSER_TOKEN"
# Each names a file. Users also give the secret itself by mistake, so a value is shown only once it has opened a file.
CREDENTIALS = ("tls_ca", "tls_cert", "tls_key", "token_file")


def _one_of(choices: Sequence[str]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        for choice in choices:
            if str(value).casefold() == choice.casefold():
                return choice
        raise ValueError(f"`{value}` is not one of {quoted(choices)}")

    return read


def _server(value: Any) -> str:
    return str(Address.parse(str(value)))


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


def _retries(value: Any) -> int:
    if not 0 <= (count := read_integer(value)) <= 1000:
        raise ValueError(f"{count} is not between 0 and 1000")
    return count


@dataclass(frozen=True)
class CompileOptions(Options):
    """The model options, and those of stage "compile". Make one with `CompileOptions.read`."""

    server: str | None = option(None, "compile", _server, "The compile server.", "HOST:PORT")
    soc_version: str | None = option(None, "compile", _chip, "The chip to compile for, such as Ascend310P3.", "SOC")
    format: str = option("onnx", "compile", _one_of(FORMATS), "What the model is sent as; onnx by default.", "onnx|air")
    precision_mode: str | None = option(
        None, "compile", _one_of(PRECISION_MODES), "atc's precision mode; its default is force_fp16.", "MODE"
    )
    dynamic_batch_size: tuple[int, ...] = option(
        (), "compile", _batch_sizes, "Batch sizes to compile for, where the input shape has -1.", "1,2,4"
    )
    dynamic_image_size: tuple[tuple[int, int], ...] = option(
        (), "compile", _image_sizes, "Picture sizes to compile for, where the input shape has -1.", "H,W;H,W"
    )
    output_type: str | None = option(
        None, "compile", _one_of(OUTPUT_TYPES), "The type of the outputs: FP32, FP16, UINT8...", "TYPE"
    )
    aipp: Path | None = option(None, "compile", read_path, "An AIPP file, for atc's --insert_op_conf.", "FILE")
    deadline: float = option(
        3600.0, "compile", read_seconds, "Give up after this long, retries included; 3600 by default.", "SECONDS"
    )
    retries: int = option(
        5, "compile", _retries, "How often to try a busy server or a broken upload again; 5 by default.", "N"
    )
    tls_ca: Path | None = option(
        None, "compile", read_path, "The PEM certificate of the authority that signed the server's.", "FILE"
    )
    tls_cert: Path | None = option(None, "compile", read_path, "Your PEM client certificate.", "FILE")
    tls_key: Path | None = option(None, "compile", read_path, "The key of your client certificate.", "FILE")
    token_file: Path | None = option(
        None, "compile", read_path, f"A file with the server's token; by default, ${TOKEN_VARIABLE}.", "FILE"
    )

    def __post_init__(self) -> None:
        if self.dynamic_batch_size and self.dynamic_image_size:
            message = "dynamic_batch_size and dynamic_image_size exclude each other"
            raise ConversionError(Diagnostic("bad-option", message, help="give one of them"))
        if bool(self.tls_cert) != bool(self.tls_key):
            message = "tls_cert and tls_key go together"
            raise ConversionError(Diagnostic("bad-option", message, help="give both, or neither"))

    def files(self) -> list[Path]:
        """The inputs that shape the result. Certificates and tokens do not."""
        return super().files() + ([self.aipp] if self.aipp else [])


def of_stage(given: Mapping[str, Any], stage: Stage) -> dict[str, Any]:
    """Those of the raw options that belong to "load", "save" or "compile"."""
    names = {each.name for each in fields(CompileOptions) if each.metadata["stage"] == stage}
    return {name: value for name, value in given.items() if name in names}
