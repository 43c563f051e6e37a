"""Rebuild docs/layers.md from the parser registry.

python scripts/generate_layer_table.py
"""

from pathlib import Path

from caffe_parser.frontend.registry import Parser, parsers

PAGE = Path(__file__).resolve().parent.parent / "docs" / "layers.md"

HEAD = """\
<!-- Written by scripts/generate_layer_table.py. -->
# Layers

These are the built-in layer types; `caffe-parser layers` lists your [plugins'](own-layers.md) too. BVLC is stock Caffe.

Where forks give one type different meanings, each is a dialect. The summary names the one that was taken from the
files. Where they do not tell, choose with `--set LAYER.dialect=NAME`, or `--set TYPE.dialect=NAME` for all such layers.

| Type | Origin | Dialects |
|---|---|---|
"""
TAIL = """
Losses and accuracies (any other type with `Loss` in its name, or that ends in `Accuracy` or `Evaluate`) are dropped,
and the blob that they judge becomes an output. Any `*Data` layer with no bottoms becomes an input, except that a
`DummyData` top with a constant filler is a constant.
"""


def row(parser: Parser) -> str:
    dialects = "<br>".join(f"`{name}`: {meaning}" for name, meaning in parser.dialects.items())
    return f"| `{parser.type}` | {parser.origin}{' (experimental)' * parser.experimental} | {dialects} |\n"


def page() -> str:
    return HEAD + "".join(map(row, parsers())) + TAIL


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
