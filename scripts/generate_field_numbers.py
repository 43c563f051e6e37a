"""Add forks to the table of field numbers, by which a caffemodel is read without its prototxt.

    python scripts/generate_field_numbers.py NAME SOURCE caffe.proto [NAME SOURCE caffe.proto ...]

NAME is the fork's name for --fork, or NAME/VARIANT for a second schema of one fork. SOURCE says where the schema is
from, as OWNER/REPOSITORY@COMMIT. A fork that is there already is replaced.

Each row of "fields" is a number in the layer's message, its field, and the forks that have it so. A field is its name,
with [] if it is repeated, and its type: a word, an enum's [number, name] pairs, or a message's fields by number.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from caffe_parser.frontend.saved import numbers
from caffe_parser.frontend.saved.numbers import CONTESTED, READY_MADE, STOCK_LAYERS, Meaning, Meanings
from caffe_parser.plugins.proto_file import layer_schema

TABLE = Path(numbers.__file__).with_name("numbers.json")
# These cannot reach an output, or are read from the weights.
LEFT_OUT = re.compile(r"(loss|accuracy|data|evaluate)_param$|^(blobs|param|include|exclude|layer)$")


def written(meaning: Meaning, stock: Meanings | None = None) -> list[Any]:
    """A field as the table has it. A message leaves out what it shares with `stock`."""
    kind: Any = meaning.kind
    if kind == "enum":
        kind = sorted(meaning.inner.items())
    elif kind == "message" and meaning.name.endswith("filler"):
        kind = "filler"
    elif kind == "message" and meaning.inner == READY_MADE["shape"]:
        kind = "shape"
    elif kind == "message":
        kind = {
            number: written(field)
            for number, field in sorted(meaning.inner.items())
            if not stock or (meaning.name, number) in CONTESTED or not is_same(field, stock.get(number))
        }
    return [meaning.name + "[]" * meaning.repeated, kind]


def is_same(field: Meaning, stock: Meaning | None) -> bool:
    """Whether stock Caffe reads all that the field can hold."""
    if not stock or (field.name, field.kind) != (stock.name, stock.kind) or field.repeated > stock.repeated:
        return False
    return field.kind != "enum" or field.inner.items() <= stock.inner.items()


def rows(layer: Meanings, stock: Meanings) -> dict[int, list[Any]]:
    """The fields of a fork's layer that stock Caffe would not read as the fork does."""
    found = {}
    for number, field in layer.items():
        if not is_same(field, stock.get(number)):
            found[number] = written(field)
        elif field.kind == "message" and (differences := written(field, stock[number].inner))[1]:
            found[number] = differences
    return {number: field for number, field in found.items() if not LEFT_OUT.search(layer[number].name)}


def main() -> None:
    if len(sys.argv) % 3 != 1:
        sys.exit(__doc__)
    table = json.loads(TABLE.read_text("utf-8"))
    users = defaultdict(set, {(n, json.dumps(field)): set(keys.split()) for n, field, keys in table["fields"]})
    for key, source, file in zip(*[iter(sys.argv[1:])] * 3, strict=True):
        layer = numbers.meanings_of(layer_schema(Path(file)).descriptor, {})
        form = "layer" if layer[1].name == "name" else "layers"
        stock = STOCK_LAYERS[form]
        lacks = [number for number, field in stock.items() if number not in layer or layer[number].name != field.name]
        table["forks"][key] = {"source": source, "form": form, "lacks": sorted(lacks)}
        for keys in users.values():
            keys.discard(key)
        for number, field in rows(layer, stock).items():
            users[number, json.dumps(field)].add(key)
    forks = ",\n".join(f"{json.dumps(key)}: {json.dumps(fork)}" for key, fork in sorted(table["forks"].items()))
    fields = ",\n".join(f'[{n}, {field}, "{" ".join(sorted(x))}"]' for (n, field), x in sorted(users.items()) if x)
    TABLE.write_text(f'{{"forks": {{\n{forks}\n}}, "fields": [\n{fields}\n]}}\n', "utf-8")


if __name__ == "__main__":
    main()
