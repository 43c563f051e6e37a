"""One scalar of a prototxt, read by protobuf's own rules."""

import math
import re
import struct
from functools import lru_cache
from typing import Any

from google.protobuf import text_encoding, text_format

from caffe_parser.frontend.prototxt.schema import Field

_FLOAT_MAX = 3.4028234663852886e38
_RANGES = {"int32": (-(2**31), 2**31), "uint32": (0, 2**32), "int64": (-(2**63), 2**63), "int": (-(2**31), 2**32)}
_RANGES["uint64"] = 0, 2**64
_ESCAPE = rb"""(?x) \\( [0-7]{1,3} | x[0-9a-fA-F]{1,2} | [abfnrtv\\?'"]
        | u(?:[dD][89abAB][0-9a-fA-F]{2}\\u)?[0-9a-fA-F]{4} | U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4} )"""


@lru_cache(4096)
def read_value(field: Field, text: str) -> Any:
    """The value of `field`. ValueError says what it takes."""
    try:
        if field.kind == "str":
            return read_string(text)
        if field.kind == "bytes":
            return _bytes(text)
        if field.kind in _RANGES:
            low, high = _RANGES[field.kind]
            if not low <= (whole := text_format.ParseInteger(text, is_signed=low < 0, is_long=True)) < high:
                raise ValueError
            return whole
        if field.kind == "bool":
            return text_format.ParseBool(text if text.isidentifier() else str(text_format.ParseInteger(text)))
        if field.kind == "enum":
            return field.choices[
                field.choices.index(text if text.isidentifier() else text_format.ParseInteger(text, is_signed=True))
            ]
        if field.kind == "message" or math.isnan(number := text_format.ParseFloat(text)):
            raise ValueError
        number = min(max(number, -_FLOAT_MAX), _FLOAT_MAX)
        return as_float32(number) if field.kind == "float" else number
    except ValueError:
        raise ValueError(wanted(field)) from None


def as_float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def read_string(text: str) -> str:
    """Bytes that are not UTF-8, as in a name in GBK, are spelled out. The weights' names are read alike."""
    if text[0] == '"' and "\\" not in text and "\n" not in text:  # as nearly always
        return text[1:-1]
    return _bytes(text).decode(errors="backslashreplace")


def _bytes(text: str) -> bytes:
    if text[0] not in "\"'":
        raise ValueError
    parts = [part[1:-1].encode() for part in text.split("\n")]
    # Backslashes that are no escapes are a Windows path, which Caffe refuses but which can only mean itself.
    if "\\" in text and not any(b"\\" in re.sub(_ESCAPE, b"", part) for part in parts):
        parts = [re.sub(_ESCAPE, _unescaped, part) for part in parts]
    return b"".join(parts)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1].decode()
    if code[0] in "uU":  # two may be a surrogate pair
        halves = "".join(chr(int(digits, 16)) for digits in code[1:].split("\\u"))
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass").encode(errors="surrogatepass")
    if code[0].isdigit():
        return bytes([int(code, 8) % 256])
    return b"?" if code == "?" else text_encoding.CUnescape(f"\\{code}")


def inferred(text: str) -> Any:
    """A value that no schema declares, by how it is written. An enum's is its name."""
    if text[0] in "\"'":
        return read_string(text)
    if text.isidentifier() and text.lower() not in ("inf", "infinity", "nan"):
        return {"true": True, "True": True, "false": False, "False": False}.get(text, text)
    try:
        return text_format.ParseInteger(text, is_signed=True, is_long=True)
    except ValueError:
        try:
            return text_format.ParseFloat(text)
        except ValueError:
            raise ValueError("a number, a name, or text in straight quotes") from None


def wanted(field: Field) -> str:
    """What a field takes, in words."""
    if field.choices:
        return "one of " + ", ".join(each.name for each in field.choices)
    if field.kind in _RANGES:
        return "a whole number" + (" that is not negative" if field.kind == "uint32" else "")
    words = {"str": 'text in straight quotes, "like this"', "bool": "true or false", "message": "fields in braces"}
    return words.get(field.kind, "a number")
