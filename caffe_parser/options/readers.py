"""A reader takes an option as typed on a command line, or as Python or YAML data, and gives one normal form.

It raises ValueError with a message for the user.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

OPSETS = range(7, 22)


def items_of(value: Any, separator: str | None = None) -> list[Any]:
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
    for item in items_of(value):
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(item, str) and all(parts := split(item)):
            pairs.append((parts[0].strip(), parts[2].strip()))
        else:
            raise ValueError(f"`{item}` is not of the form {form}")
    table: dict[str, Any] = {}
    for key, entry in pairs:
        if read_text(key) in table:
            raise ValueError(f"`{key}` is given twice")
        table[key] = entry
    return table


def read_text(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(f"{value!r} is not a name")
    return value


def read_names(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(read_text, items_of(value, ","))))


def read_path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise ValueError("this is not a path")  # not quoted: it may be a token, given in place of its file
    return Path(os.path.expanduser(value))  # noqa: PTH111 - leaves an unknown `~name` alone


def read_paths(value: Any) -> tuple[Path, ...]:
    return tuple(map(read_path, items_of(value)))


def read_python_version(value: Any) -> int:
    if not re.fullmatch(r"[23](\.\d+)*", str(value)):  # 2.7 is 2
        raise ValueError(f"`{value}` is neither 2 nor 3")
    return int(str(value)[0])


def read_switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"`{value}` is neither true nor false")
    return value


def read_integer(value: Any) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,10}", str(value).strip()):
        raise ValueError(f"`{value}` is not a whole number of at most ten digits")
    return int(value)


def read_number(value: Any) -> float:
    """A number, or a fraction such as 1/255."""
    above, _, below = str(value).partition("/")
    try:
        number = float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not abs(number) < 3.4e38:
        raise ValueError(f"`{value}` is not a number that float32 holds")
    return number


def read_scale(value: Any) -> float | tuple[float, ...]:
    if not (
        numbers := tuple(map(read_number, items_of(value.strip("[]() ") if isinstance(value, str) else value, ",")))
    ):
        raise ValueError("no number is given")
    # In `0,017`, the comma is surely a decimal one.
    if len(numbers) > 1 and 0 in numbers:
        raise ValueError(f"`{value}` would zero a channel; write a decimal with a point")
    return numbers if len(numbers) > 1 else numbers[0]


def one_of(*words: str) -> Callable[[Any], str]:
    """A reader for one of these words, in any letter case."""
    spellings = {word.lower(): word for word in words}

    def read(value: Any) -> str:
        if (word := spellings.get(str(value).strip().lower())) is None:
            raise ValueError(f"`{value}` is none of {', '.join(words)}")
        return word

    return read


def read_opset(value: Any) -> int:
    if (opset := read_integer(value)) not in OPSETS:
        raise ValueError(f"opset {opset} is not between {OPSETS[0]} and {OPSETS[-1]}")
    return opset


def _dimension(value: Any) -> int | str:
    text = "-1" if value is None else str(value).strip()
    if re.fullmatch(r"[A-Za-z_]\w*", text) and not isinstance(value, bool):
        return text
    if not re.fullmatch(r"-1|0*[1-9][0-9]{0,9}", text):
        raise ValueError(f"`{value}` is not a size: use a positive number, -1 or a name, as in data:N,3,224,224")
    return int(text)


def read_input_shapes(value: Any) -> dict[str, tuple[int | str, ...]]:
    table = _table(items_of(value, ";"), lambda text: text.rpartition(":"), "NAME:1,3,224,224")
    return {
        name: tuple(map(_dimension, dims.strip("[]() ").split(",") if isinstance(dims, str) else items_of(dims)))
        for name, dims in table.items()
    }


def read_settings(value: Any) -> dict[str, str]:
    table = _table(value, lambda text: text.rpartition("="), "LAYER.KEY=VALUE")
    for key in table:
        if not all(key.rpartition(".")):
            raise ValueError(f"`{key}` is not of the form LAYER.KEY")
    return {key: ",".join(map(str, items_of(entry))) for key, entry in table.items()}


def read_layer_weights(value: Any) -> dict[str, tuple[Path, ...]]:
    table = _table(value, lambda text: text.partition("="), "LAYER=a.npy,b.npy")
    return {layer: tuple(map(read_path, items_of(files, ","))) for layer, files in table.items()}


def read_samples(value: Any) -> dict[str, Path]:
    """By the input's name, which is empty if it is left out. A path with `=` in its first part needs `./` before it."""
    if hasattr(value, "__array__"):
        raise ValueError("an array must be in a file: save it with numpy.save, and give the path")
    table: dict[str, Path] = {}
    for item in items_of(value):
        named = re.fullmatch(r"(?![.~/\\]|\w:)([^=]+)=(.*)", item) if isinstance(item, str) else None
        for name, path in item.items() if isinstance(item, Mapping) else [named.groups() if named else ("", item)]:
            if name in table:
                raise ValueError("an input is given twice: put its samples in one folder")
            table[name and read_text(name)] = read_path(path)
    return table


def read_mean(value: Any) -> tuple[float, ...] | Path:
    if isinstance(value, os.PathLike) or (isinstance(value, str) and not re.fullmatch(r"[-+\d\s.,;eE()\[\]]*", value)):
        return read_path(value)
    if not (numbers := items_of(value.strip("[]() ") if isinstance(value, str) else value, ",")):
        raise ValueError("no mean is given")
    return tuple(map(read_number, numbers))


def read_plugins(value: Any) -> tuple[Path | str, ...]:
    """Files as paths, and modules as their names."""
    items = items_of(value)
    return tuple(item if isinstance(item, str) and _is_module(item) else read_path(item) for item in items)


def _is_module(name: str) -> bool:
    return all(map(str.isidentifier, name.split("."))) and not name.lower().endswith(".py")


def read_seconds(value: Any) -> float:
    if not 0 < (seconds := read_number(value)) <= 7 * 24 * 3600:
        raise ValueError(f"`{value}` is not a time in seconds, above 0 and up to a week")
    return seconds
