"""The fields that plugins and custom ops know without --proto: stock Caffe's, and the built-in forks'."""

from collections import defaultdict
from functools import cache
from typing import Any

from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend import IGNORED, Parser
from caffe_parser.frontend.prototxt.schema import LAYER, Schema


@cache
def usual_schema() -> Schema:
    """A field has the default of the readings that a net gets with no evidence of another fork."""
    parsers = [parser for kind in BUILT_IN.kinds() for parser in BUILT_IN.parsers(kind)]
    every, usual = _examples(parsers), _examples([parser for parser in parsers if parser.is_rival is not False])
    messages: dict[str, dict[str, Any]] = defaultdict(dict)
    for (message, name), examples in (every | usual).items():
        messages[message][name] = _agreed(examples)
    return LAYER.extended(messages, is_declared=False)


def _examples(parsers: list[Parser]) -> dict[tuple[str, str], list[Any]]:
    examples = defaultdict(list)
    for message, fields in (item for parser in parsers for item in parser.fields.items()):
        for name, example in fields.items() if isinstance(fields, dict) else ():
            if example is not IGNORED:
                examples[message, name].append(example)
    return examples


def _agreed(examples: list[Any]) -> Any:
    """Where forks differ on a number it is 0, as in a schema that gives no default."""
    differ = any(example != examples[0] for example in examples)
    return max(examples) * 0 if differ and all(type(example) in (int, float) for example in examples) else examples[0]
