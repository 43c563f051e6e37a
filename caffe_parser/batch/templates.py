"""`{opset}` and its like, in a job's name and output."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def placeholders(template: str) -> list[str]:
    """The keys that a template names."""
    return _PLACEHOLDER.findall(template)


def filled(template: str, values: Mapping[str, Any]) -> str:
    """The template with each `{key}` replaced by its value's label."""
    return _PLACEHOLDER.sub(lambda match: label(match[1], values[match[1]]), template)


def label(key: str, value: Any) -> str:
    """A value as part of a file's name. It comes from the normal form, so `yes` and `true` give the same."""
    if key == "name":
        return str(value)
    if key in ("fp16", "int8"):
        return key if value else "fp32"
    if isinstance(value, dict):
        return "-".join(label(key, item) for item in value.values())
    if isinstance(value, tuple):
        return ("x" if key == "input_shape" else "-").join(label(key, item) for item in value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return re.sub(r"[^\w.+-]", "-", value.stem if isinstance(value, Path) else str(value))
