"""The keys of a job: its own few, and every model and compile option."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from caffe_parser.options import option, readers
from caffe_parser.service.client.options import CompileOptions
from caffe_parser.yaml_file import read_path

SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class JobKeys(CompileOptions):
    name: str | None = option(None, "job", readers.read_text, "What to call the job; its output by default.")
    net: Path | None = option(None, "job", readers.read_path, "The prototxt, or a caffemodel that has none.")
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


def _with_portable_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_portable_paths(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_with_portable_paths, value))
    return read_path(value) if isinstance(value, Path) else value
