"""Rebuild docs/layers.md from the forks.

python scripts/generate_layer_table.py
"""

from pathlib import Path

from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend.catalogue import Entry, ForkEntry

PAGE = Path(__file__).resolve().parent.parent / "docs" / "layers.md"

HEAD = """\
<!-- Written by scripts/generate_layer_table.py. -->
# Layers

These are the built-in layer types; `caffe-parser layers` lists your [plugins'](own-layers.md) too. BVLC is stock Caffe.

Where forks give one type different meanings, each is a dialect. The summary names the one that was taken from the
files. Where they do not tell, [choose](detectors.md#one-name-several-meanings) with `--fork` or `--set`.

| Type | Origin | Dialects |
|---|---|---|
"""
TAIL = """
Losses and accuracies (any other type with `Loss` in its name, or that ends in `Accuracy` or `Evaluate`) are dropped,
and the blob that they judge becomes an output. Any `*Data` layer with no bottoms becomes an input, except that a
`DummyData` top with a constant filler is a constant.

## Forks

`--fork bvlc` is stock Caffe.

| `--fork` | Repository | Well-known models | Its own layers, and those that it reads otherwise |
|---|---|---|---|
"""


def row(entry: Entry) -> str:
    dialects = "<br>".join(f"`{name}`: {meaning}" for name, meaning in entry.dialects.items())
    return f"| `{entry.type}` | {entry.origin}{' (experimental)' * entry.experimental} | {dialects} |\n"


def fork_row(fork: ForkEntry) -> str:
    return f"| `{fork.name}` | {fork.repository} | {fork.models} | {', '.join(fork.layers)} |\n"


def page() -> str:
    return HEAD + "".join(map(row, BUILT_IN.listing())) + TAIL + "".join(map(fork_row, BUILT_IN.fork_listing()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
