"""The model options, defined once for the command line, the Python API and batch files.

Each option has a reader that takes it as typed on a command line, or as Python or YAML data, and gives one
normal form. A reader raises ValueError with a message for the user.
"""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from caffe_parser.diagnostics import ConversionError, Diagnostic, did_you_mean

OPSETS = range(7, 22)
Stage = Literal["load", "save"]


def _items(value: Any, separator: str | None = None) -> list[Any]:
    """One item or many, with each text among them split at `separator`."""
    many = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    items = []
    for item in value if many else [value]:
        if separator and isinstance(item, str):
            items += [part.strip() for part in item.split(separator) if part.strip()]
        else:
            items.append(item)
    return items


def _table(value: Any, split: Callable[[str], tuple[str, str, str]], form: str) -> dict[str, Any]:
    """A mapping, given as one or as texts that `split` cuts into key and value."""
    pairs: list[tuple[Any, Any]] = []
    for item in _items(value):
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(item, str) and all(parts := split(item)):
            pairs.append((parts[0].strip(), parts[2].strip()))
        else:
            raise ValueError(f"`{item}` is not of the form {form}")
    table: dict[str, Any] = {}
    for key, entry in pairs:
        if _text(key) in table:
            raise ValueError(f"`{key}` is given twice")
        table[key] = entry
    return table


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(f"{value!r} is not a name")
    return value


def _names(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_text, _items(value, ","))))


def _path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise ValueError(f"{value!r} is not a path")
    return Path(os.path.expanduser(value))  # noqa: PTH111 - leaves an unknown `~name` alone


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"`{value}` is neither true nor false")
    return value


def _integer(value: Any) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,10}", str(value).strip()):
        raise ValueError(f"`{value}` is not a whole number of at most ten digits")
    return int(value)


def _number(value: Any) -> float:
    """A number, or a fraction such as 1/255."""
    above, _, below = str(value).partition("/")
    try:
        number = float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not abs(number) < 3.4e38:
        raise ValueError(f"`{value}` is not a number that float32 holds")
    return number


def _opset(value: Any) -> int:
    if (opset := _integer(value)) not in OPSETS:
        raise ValueError(f"opset {opset} is not between {OPSETS[0]} and {OPSETS[-1]}")
    return opset


def _dimension(value: Any) -> int | str:
    text = "-1" if value is None else str(value).strip()
    if re.fullmatch(r"[A-Za-z_]\w*", text) and not isinstance(value, bool):
        return text
    if not re.fullmatch(r"-1|0*[1-9][0-9]{0,9}", text):
        raise ValueError(f"`{value}` is not a size: use a positive number, -1 or a name, as in data:N,3,224,224")
    return int(text)


def _input_shapes(value: Any) -> dict[str, tuple[int | str, ...]]:
    table = _table(_items(value, ";"), lambda text: text.rpartition(":"), "NAME:1,3,224,224")
    return {
        name: tuple(map(_dimension, dims.strip("[]() ").split(",") if isinstance(dims, str) else _items(dims)))
        for name, dims in table.items()
    }


def _settings(value: Any) -> dict[str, str]:
    table = _table(value, lambda text: text.rpartition("="), "LAYER.KEY=VALUE")
    for key in table:
        if not all(key.rpartition(".")):
            raise ValueError(f"`{key}` is not of the form LAYER.KEY")
    return {key: ",".join(map(str, _items(entry))) for key, entry in table.items()}


def _layer_weights(value: Any) -> dict[str, tuple[Path, ...]]:
    table = _table(value, lambda text: text.partition("="), "LAYER=a.npy,b.npy")
    return {layer: tuple(map(_path, _items(files, ","))) for layer, files in table.items()}


def _mean(value: Any) -> tuple[float, ...] | Path:
    if isinstance(value, os.PathLike) or (isinstance(value, str) and not re.fullmatch(r"[-+\d\s.,;eE()\[\]]*", value)):
        return _path(value)
    if not (numbers := _items(value.strip("[]() ") if isinstance(value, str) else value, ",")):
        raise ValueError("no mean is given")
    return tuple(map(_number, numbers))


def _plugins(value: Any) -> tuple[Path | str, ...]:
    """Files as paths, and modules as their names."""
    items = _items(value)
    return tuple(item if isinstance(item, str) and _is_module(item) else _path(item) for item in items)


def _is_module(name: str) -> bool:
    return all(map(str.isidentifier, name.split("."))) and not name.lower().endswith(".py")


def _option(
    default: Any, stage: Stage, read: Callable[[Any], Any], help: str, metavar: str = "", repeat: bool = False
) -> Any:
    metadata = {"stage": stage, "read": read, "help": help, "metavar": metavar, "repeat": repeat}
    return field(default_factory=lambda: {} if default == {} else default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """Make one with `Options.read`. Those of stage "load" shape the graph, and the others its file."""

    input_shape: Mapping[str, tuple[int | str, ...]] = _option(
        {}, "load", _input_shapes, "An input's shape; -1 or a name is a dynamic size.", "NAME:1,3,H,W", True
    )
    outputs: tuple[str, ...] = _option(
        (), "load", _names, "Blobs to keep; what they do not need is not looked at.", "A,B", True
    )
    level: int = _option(0, "load", _integer, "Caffe's net level, for include and exclude rules.", "N")
    stage: tuple[str, ...] = _option(
        (), "load", _names, "A stage of Caffe's net state, for include and exclude rules.", "NAME", True
    )
    set: Mapping[str, str] = _option(
        {}, "load", _settings, "What the files cannot say, such as a fork's dialect.", "LAYER.KEY=VALUE", True
    )
    layer_weights: Mapping[str, tuple[Path, ...]] = _option(
        {}, "load", _layer_weights, "A layer's blobs, from NumPy files.", "LAYER=A.npy,B.npy", True
    )
    fill_missing: bool = _option(
        False, "load", _switch, "Give layers that have no weights the values of their fillers, seeded."
    )
    mean: tuple[float, ...] | Path | None = _option(
        None, "load", _mean, "Subtract numbers, a .npy or a .binaryproto, in the net's channel order.", "MEAN"
    )
    scale: float = _option(1.0, "load", _number, "Multiply the input by this, after the mean.", "S")
    swap_rb: bool = _option(False, "load", _switch, "Reverse the input's channels, before the mean.")
    plugin: tuple[Path | str, ...] = _option(
        (), "load", _plugins, "Python code that registers your own layers.", "FILE_OR_MODULE", True
    )
    proto: Path | None = _option(None, "load", _path, "The fork's caffe.proto, for plugins and custom ops.", "FILE")
    custom_op: tuple[str, ...] = _option(
        (), "load", _names, "Emit layers of this type as nodes of a custom domain.", "TYPE", True
    )
    opset: int = _option(13, "save", _opset, "The ONNX opset, 7 to 21; 13 by default.", "N")
    fp16: bool = _option(
        False, "save", _switch, "Half-precision weights and arithmetic; inputs and outputs stay float32."
    )
    no_optimize: bool = _option(False, "save", _switch, "Skip the optional passes.")
    dump_passes: Path | None = _option(
        None, "save", _path, "Write a Graphviz picture and a summary after each pass.", "DIR"
    )

    @classmethod
    def read(cls, given: Mapping[str, Any], stage: Stage | None = None) -> Options:
        """Options from their raw values, None meaning the default. With `stage`, only that stage's."""
        known = {option.name: option.metadata for option in fields(cls)}
        values, problems = {}, []
        for name, value in given.items():
            if name not in known:
                help = f"{did_you_mean(name, known)}The options are listed in docs/reference.md"
                problems.append(Diagnostic("bad-option", f"there is no option `{name}`", help=help))
            elif stage not in (None, known[name]["stage"]):
                help = f"pass it to `{known[name]['stage']}` or `convert`"
                problems.append(Diagnostic("bad-option", f"`{stage}` does not take `{name}`", help=help))
            elif value is not None:
                try:
                    values[name] = known[name]["read"](value)
                except ValueError as error:
                    problems.append(Diagnostic("bad-option", f"{name}: {error}", help=known[name]["help"]))
        if problems:
            raise ConversionError(*problems)
        return cls(**values)

    def files(self) -> list[Path]:
        """The files that the options name as inputs."""
        weights = [path for paths in self.layer_weights.values() for path in paths]
        return [path for path in (self.mean, self.proto, *self.plugin, *weights) if isinstance(path, Path)]

    def record(self, stage: Stage) -> dict[str, str]:
        """What differs from the defaults, for a model's metadata. Paths are the user's own and are left out."""
        default = Options()
        return {
            option.name: json.dumps(value, sort_keys=True, default=lambda _: "<file>")
            for option in fields(self)
            if option.metadata["stage"] == stage
            and option.name != "dump_passes"
            and (value := getattr(self, option.name)) != getattr(default, option.name)
        }
