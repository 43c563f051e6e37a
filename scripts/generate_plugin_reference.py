"""Rebuild docs/plugin-reference.md from the code's signatures and docstrings.

python scripts/generate_plugin_reference.py
"""

import inspect
import re
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

import caffe_parser
from caffe_parser import Blob, LayerError, OnnxBuilder, OpBuilder, Value
from caffe_parser.graph.attributes import described
from caffe_parser.graph.definition import REQUIRED, OpDefinition
from caffe_parser.graph.size import Size
from caffe_parser.graph.value import CALLS
from caffe_parser.ops import every_op

PAGE = Path(__file__).resolve().parent.parent / "docs" / "plugin-reference.md"

_DTYPE = r"(?:<class '|dtype\(')(?:numpy\.)?(\w+)'[>)]"
PARSER = "bottom channels weights stored const add add_many setting note as_4d input is_needed"
MAPPER = "node nodes const need size reshape unsqueeze transpose concat slice reduce top_k real"

TEXT = """\
<!-- Written by scripts/generate_plugin_reference.py. -->
# What a plugin can call

[Your own layers](own-layers.md) shows how these fit together.

## From `caffe_parser`

{names}
## In a parser

`layer` has the prototxt's fields as attributes, and `layer.HasField(name)` says whether one is written.

{parser}
## Values

A value has Python's arithmetic and comparison operators, `@`, and `&`, `|`, `^` and `~` on truth values. It takes
slices, numbers, `None` and `...` as indices, or one list or value of indices. It is never changed in place. Its
numbers are float32, int64 or bool, and a top becomes float32. Whole numbers go through float32 in `**`, `np.pad`,
`np.sign` and `np.argmax`, which is exact up to 2^24. On floats, `a // b` is `np.floor(a / b)`. A slice may not be
empty.

Its attributes are {attributes}.

A dynamic size in `shape` is no number. {size}

These functions of NumPy take values, with the arguments shown. For a dynamic size, call
`np.arange(size, like=value)`.

{functions}

## Ops

`op.add(TYPE, *inputs, **attributes)` adds one of these. An input with `?` may be None, and one with `*` stands for any
number. Axes are those of the first input, and may count from the end.

| Type | Inputs | Attributes | Outputs | Computes |
|---|---|---|---|---|
{ops}
## In an ONNX mapper

A mapper's values have `shape`, `rank`, and the operators `+`, `-`, `*`, `/`, `<` and `>`.
`g.opset` is the model's opset.

{mapper}"""


def text(thing: Any) -> str:
    return " ".join((inspect.getdoc(thing) or "").split()).replace("|", "\\|")


def call(name: str, function: Any) -> str:
    if isinstance(function, property):
        return f"`{name}`"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "like")]
    signature = str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))
    return f"`{name}{re.sub(_DTYPE, lambda match: match[1], signature)}`".replace("'", '"')


def table(things: dict[str, Any]) -> str:
    return "| Call | Does |\n|---|---|\n" + "".join(f"| {call(name, x)} | {text(x)} |\n" for name, x in things.items())


def methods(prefix: str, kind: type, names: str) -> str:
    return table({f"{prefix}.{name}": getattr(kind, name) for name in names.split()})


def function(numpy: Any, ours: Any) -> str:
    name = f"np.{'linalg.' * (numpy.__name__ == 'norm')}{numpy.__name__}"
    return f"`{name}`" if isinstance(numpy, np.ufunc) else call(name, ours)


def attribute(name: str, kind: Any, default: Any) -> str:
    shown = f'"{default.name.lower()}"' if isinstance(default, Enum) else repr(default).replace("'", '"')
    return f"`{name}`: {described(kind)}" + ("" if default is REQUIRED else f" = {shown}")


def row(op: OpDefinition) -> str:
    inputs = ", ".join(port.name + "?" * port.optional + "*" * port.dynamic for port in op.inputs)
    attributes = "<br>".join(attribute(name, *facts) for name, facts in op.attributes.items())
    return f"| `{op.type}` | {inputs} | {attributes} | {', '.join(op.outputs)} | {text(op.declaration or op.rule)} |\n"


def page() -> str:
    decorators = {name: getattr(caffe_parser, name) for name in ("parses", "defines", "computes", "maps")}
    return TEXT.format(
        names=table({**decorators, "Blob": Blob, "LayerError": LayerError}),
        parser=methods("op", OpBuilder, PARSER),
        attributes=", ".join(f"`{name}`" for name in sorted(vars(Value)) if not name.startswith("_")),
        size=text(Size),
        functions=", ".join(sorted({function(*pair) for pair in CALLS.items() if callable(pair[0])})),
        ops="".join(row(every_op()[name]) for name in sorted(every_op(), key=str.casefold)),
        mapper=methods("g", OnnxBuilder, MAPPER),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
