"""Write configs/jobs.schema.json, for editors, from the types of a job's keys."""

import json
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from caffe_parser.batch.keys import KEYS, SWITCHES, TEMPLATES, JobKeys

TARGET = Path(__file__).parents[1] / "configs" / "jobs.schema.json"

# An editor takes `1.10` for a number and `no` for a boolean, where a job file keeps the text.
_TEXT = {"type": ["string", "number", "boolean"]}


def _form(hint: Any) -> dict[str, Any]:
    """Every key also takes the text that its command-line flag does, and a list may be its one item."""
    origin, arguments = get_origin(hint), [each for each in get_args(hint) if each not in (NoneType, ...)]
    if origin is UnionType:
        return _any_of(*map(_form, arguments))
    if origin is tuple:
        item = _any_of(*map(_form, arguments))
        return _any_of({"type": "array", "items": item}, item)
    if origin is Mapping:
        # A value of `set` may be a list too, which stands for its items joined by commas.
        value = _form(tuple[str, ...] if arguments[1] is str else arguments[1])
        table = _any_of({"type": "object", "additionalProperties": value}, _TEXT)
        return _any_of(table, {"type": "array", "items": table})
    if hint is bool:
        words = [spelling for word in SWITCHES for spelling in (word, word.title(), word.upper())]
        return _any_of({"type": "boolean"}, {"enum": words})
    if hint in (int, float):
        return {"type": ["integer" if hint is int else "number", "string"]}
    if hint in (str, Path):
        return _TEXT
    raise TypeError(f"no JSON form is known for {hint}")


def _any_of(*forms: dict[str, Any]) -> dict[str, Any]:
    flat = {json.dumps(each): each for form in forms for each in form.get("anyOf", [form])}
    return {"anyOf": list(flat.values())} if len(flat) > 1 else flat.popitem()[1]


def _mapping(properties: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False, **more}


def schema_text() -> str:
    hints = get_type_hints(JobKeys)
    keys = {key: {"description": KEYS[key]["help"], **_any_of(_form(hints[key]), {"type": "null"})} for key in KEYS}
    values = {key: {"$ref": f"#/definitions/{key}"} for key in KEYS}
    axes = {key: {"type": "array", "minItems": 1, "items": values[key]} for key in KEYS if key not in TEMPLATES}
    matrix = _mapping({**axes, "<<": {}}, description="Lists of values: the job runs for each combination.")
    job = {"$ref": "#/definitions/job"}
    state = {"description": "Where to record finished jobs.", "type": ["string", "null"], "pattern": r"\.state$"}
    left_out = {
        "description": "Files that have no job, and why. Reports list them.",
        "type": ["object", "null"],
        "additionalProperties": _TEXT,
    }
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A caffe-parser job file",
        **_mapping(
            {
                "defaults": job,
                "jobs": {"type": "array", "minItems": 1, "items": job},
                "left_out": left_out,
                "state": state,
            },
            patternProperties={"^x-": {"description": "Ignored: a place for anchors."}},
            required=["jobs"],
        ),
        "definitions": {"job": _mapping({**values, "matrix": matrix, "<<": {}}), **keys},
    }
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    TARGET.write_text(schema_text(), encoding="utf-8")
