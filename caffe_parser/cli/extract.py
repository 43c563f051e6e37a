"""caffe-parser extract"""

from pathlib import Path
from typing import Any

import click

from caffe_parser.cli.model_options import FILE, flags_of
from caffe_parser.cli.terminal import show
from caffe_parser.options import EXTRACT_OPTIONS, Options


@click.command("extract")
@click.argument("net", type=FILE)
@click.argument("weights", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, required=True, help="The prototxt to write.")
@flags_of(Options, EXTRACT_OPTIONS)
def command(net: Path, weights: Path | None, output: Path, **options: Any) -> None:
    """Write the deploy prototxt of a caffemodel or of a training net.

    \b
    Examples:
      caffe-parser extract net.caffemodel -o deploy.prototxt
      caffe-parser extract train_val.prototxt net.caffemodel -o deploy.prototxt
    """
    from caffe_parser.extraction import extract

    show(*extract(net, weights, output, **options).lines())
