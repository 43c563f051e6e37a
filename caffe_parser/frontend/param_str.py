"""The text that a Python layer is given. Published layers read it as YAML, or as a Python dict that is YAML too."""

from collections.abc import Mapping, Sequence
from typing import Any

from caffe_parser import limits
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.prototxt import Message
from caffe_parser.frontend.prototxt.schema import IGNORED

PARAM_STR = "python_param.param_str"
UNREAD_TEXT = {"python_param": {"param_str": IGNORED}}  # the fields of a layer that reads none of it in TEST

_HELP = """write it as "'feat_stride': 16 \\n'scales': [8, 16, 32]\", with the layer's own keys"""


def param_str(layer: Message) -> dict[str, Any]:
    """Its keys and their values."""
    import yaml

    text = layer.python_param.param_str.replace("!!python/tuple", "")
    try:
        if len(text) > limits.NAME_BYTES or "*" in text:  # an alias could blow up
            raise ValueError
        return {str(key): value for key, value in dict(yaml.safe_load(text) or {}).items()}
    except (yaml.YAMLError, TypeError, ValueError, RecursionError):
        raise LayerError("param_str is not YAML with keys and values", field=PARAM_STR, help=_HELP) from None


def numbers(written: Mapping[str, Any], key: str, default: Sequence[float] = (), least: float = 1e-30) -> list[float]:
    """A key's positive numbers: one, or with a `default` a list of them."""
    try:
        value = written.get(key, default) if default else [written[key]]
        found = [float(number) for number in (value.split(",") if isinstance(value, str) else value)]
        if found and all(least <= number < 2**31 for number in found):
            return found
    except (TypeError, ValueError, KeyError, OverflowError):
        pass
    raise LayerError(f"param_str is not YAML with a positive `{key}`", field=PARAM_STR, help=_HELP)
