"""The keys of a job: its own few, and every model and compile option."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path, PureWindowsPath
from typing import Any

from caffe_parser.options import option, readers
from caffe_parser.service.options import CompileOptions

PATH_LENGTH = 1024
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class JobKeys(CompileOptions):
    name: str | None = option(None, "job", readers.read_text, "What to call the job; its output by default.")
    net: Path | None = option(None, "job", readers.read_path, "The prototxt.")
    weights: Path | None = option(None, "job", readers.read_path, "The caffemodel, unless the net learns nothing.")
    output: str | None = option(
        None, "job", readers.read_text, "The file to write: .onnx or .air, or .om or .ort from a compile server."
    )
    verify: bool = option(False, "job", readers.read_switch, "Keep an .onnx only if it agrees with the reference.")
    timeout: float | None = option(None, "job", readers.read_seconds, "Stop the job after this many seconds.")


KEYS: Mapping[str, Mapping[str, Any]] = {key.name: key.metadata for key in fields(JobKeys)}
TEMPLATES = ("name", "output")  # they take the values of a matrix, so they cannot be in one


def read_value(key: str, typed: Any) -> Any:
    """A key's normal form, from YAML whose scalars are all text. Raises ValueError, with a message."""
    read = KEYS[key]["read"]
    if read is readers.read_switch and isinstance(typed, str):
        typed = SWITCHES.get(typed.lower(), typed)
    return _with_portable_paths(read(typed))


def read_path(typed: Any) -> Path:
    """A path that means the same on every system."""
    text = str(readers.read_path(typed))
    if len(text) > PATH_LENGTH:
        raise ValueError(f"the path is longer than the limit of {PATH_LENGTH} characters")
    if any(character < " " for character in text):
        raise ValueError(f"`{text}` holds a control character: between double quotes, a backslash begins an escape")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise ValueError(f"this locale cannot spell `{text}`: set PYTHONUTF8=1") from None
    if os.name != "nt" and PureWindowsPath(text).drive and not text.startswith("/"):
        raise ValueError(f"`{text}` is on a Windows drive: give it relative to the job file")
    return readers.read_path(text.replace("\\", "/")) if "\\" in text else Path(text)


def _with_portable_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_portable_paths(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_with_portable_paths, value))
    return read_path(value) if isinstance(value, Path) else value
