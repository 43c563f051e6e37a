"""A layer's parameters as ONNX attributes, typed by a schema that has them, or else by how they are written."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.prototxt.schema import Choice, Field, Schema
from caffe_parser.frontend.prototxt.source import Block
from caffe_parser.frontend.prototxt.values import inferred, read_value

# What any layer may say, now or in the older forms: wiring, weights and training.
_COMMON = {
    *("name", "type", "bottom", "top", "phase", "include", "exclude", "param", "blobs"),
    *("loss_weight", "propagate_down", "blobs_lr", "weight_decay", "blob_share_mode"),
}


class _Parameter(NamedTuple):
    path: tuple[str, ...]
    value: Any
    is_inferred: bool = False


def attributes_of(layer: Block, schema: Schema) -> tuple[dict[str, Any], bool]:
    """The attributes, and whether any one's type was inferred.

    `my_param { size: 3 filler { type: "x" } }` gives `size` and `filler_type`. Namesakes keep their whole path.
    """
    parameters = list(_parameters({name: items for name, items in layer.items() if name not in _COMMON}, schema, ()))
    short = ["_".join(path[1:] or path) for path, _, _ in parameters]
    counts, attributes = Counter(short), {}
    for name, (path, value, _) in zip(short, parameters, strict=True):
        if (name := name if counts[name] == 1 else "_".join(path)) in attributes:
            raise _refusal(path, f"two fields would both be the attribute `{name}`")
        attributes[name] = value
    return attributes, any(parameter.is_inferred for parameter in parameters)


def _parameters(block: Block, schema: Schema, prefix: tuple[str, ...]) -> Iterator[_Parameter]:
    for name, items in block.items():
        path, field = (*prefix, name), schema.get(name)
        if texts := [item.value for item in items if isinstance(item.value, str)]:
            if len(texts) < len(items):
                raise _refusal(path, "the field is both a value and a message")
            yield _scalars(texts, field, path)
        for index, inner in enumerate(item.value for item in items if isinstance(item.value, dict)):
            inner_path = (*path, str(index)) if len(items) > 1 else path
            yield from _parameters(inner, (field and field.schema) or Schema(), inner_path)
    # Whoever runs the node has no schema to take defaults from.
    for name, field in schema.items() if prefix else ():
        if name not in block and field.has_default:
            yield _Parameter((*prefix, name), _plain(field.default))


def _scalars(texts: list[str], field: Field | None, path: tuple[str, ...]) -> _Parameter:
    typed = None
    with suppress(ValueError):  # a fork may give one of our names another type
        typed = field and [_plain(read_value(field, text)) for text in texts]
    try:
        values = typed or list(map(inferred, texts))
    except ValueError:
        raise _refusal(path, "the value is no number, name or quoted text of an attribute's size") from None
    if {int, float} == (kinds := set(map(type, values))):
        values = list(map(float, values))
    elif len(kinds) > 1 or any(isinstance(value, int) and not -(2**63) <= value < 2**63 for value in values):
        raise _refusal(path, "no type of attribute holds these values")
    repeats = len(values) > 1 or (typed and field and field.repeated)
    return _Parameter(path, tuple(values) if repeats else values[0], not typed)


def _plain(value: Any) -> Any:
    """An enum goes by its name, since forks number them differently."""
    return value.name if isinstance(value, Choice) else value


def _refusal(path: tuple[str, ...], message: str) -> LayerError:
    return LayerError(message, field=".".join(path), code="invalid-value", help="correct it, or use --plugin")
