"""One scalar of a prototxt, read by protobuf's own rules."""

import math
import re
from typing import Any

from google.protobuf import text_encoding, text_format
from google.protobuf.descriptor import FieldDescriptor

from caffe_parser import limits

_FLOAT_MAX = 3.4028234663852886e38
_QUOTED = re.compile(r"""(["'])(.*)\1""", re.DOTALL)
_INTEGERS = {  # whether signed, and whether long
    FieldDescriptor.CPPTYPE_INT32: (True, False),
    FieldDescriptor.CPPTYPE_INT64: (True, True),
    FieldDescriptor.CPPTYPE_UINT32: (False, False),
    FieldDescriptor.CPPTYPE_UINT64: (False, True),
}


def read_value(field: FieldDescriptor, tokens: list[str]) -> Any:
    """The value of `field`. Only a string comes as several tokens. ValueError says what was needed."""
    kind, token = field.cpp_type, tokens[0]
    try:
        if kind == field.CPPTYPE_STRING:
            text = "".join(map(_unquoted, tokens))
            if len(text) > limits.NAME_BYTES and field.name != "param_str":
                raise ValueError
            return text.encode() if field.type == field.TYPE_BYTES else text
        if kind in _INTEGERS:
            return text_format.ParseInteger(token, *_INTEGERS[kind])
        if kind == field.CPPTYPE_BOOL:
            return text_format.ParseBool(token)
        if kind == field.CPPTYPE_ENUM:
            return text_format.ParseEnum(field, token)
        if math.isnan(number := text_format.ParseFloat(token)):
            raise ValueError
        return min(max(number, -_FLOAT_MAX), _FLOAT_MAX)
    except ValueError:
        raise ValueError(_wanted(field)) from None


def _unquoted(token: str) -> str:
    if not (match := _QUOTED.fullmatch(token)):
        raise ValueError
    return text_encoding.CUnescape(match[2]).decode(errors="replace") if "\\" in token else match[2]


def _wanted(field: FieldDescriptor) -> str:
    if field.enum_type:
        return "one of " + ", ".join(value.name for value in field.enum_type.values)
    if field.cpp_type in _INTEGERS:
        return "a whole number" + ("" if _INTEGERS[field.cpp_type][0] else " that is not negative")
    return {
        field.CPPTYPE_STRING: f'text in straight quotes, "like this", of at most {limits.NAME_BYTES} characters',
        field.CPPTYPE_BOOL: "true or false",
    }.get(field.cpp_type, "a number")
