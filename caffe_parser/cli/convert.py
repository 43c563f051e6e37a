"""caffe-parser convert"""

from pathlib import Path
from typing import Any

import click

from caffe_parser.cli.model_options import FILE, flags_of
from caffe_parser.cli.terminal import progress_bar, show
from caffe_parser.options import Options


@click.command("convert")
@click.argument("net", type=FILE)
@click.argument("weights", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, required=True, help="The file to write: .onnx or .air.")
@click.option("--verify", is_flag=True, help="Compare the model with the reference, and keep it only if they agree.")
@flags_of(Options)
def command(net: Path, weights: Path | None, output: Path, **options: Any) -> None:
    """Convert a model to ONNX or AIR.

    NET is a deploy or a training prototxt. With no prototxt, give the caffemodel alone.

    \b
    Example:
      caffe-parser convert deploy.prototxt net.caffemodel -o net.onnx --input-shape data:N,3,224,224
    """
    from caffe_parser.api import convert

    with progress_bar("writing") as progress, progress_bar("calibrating", in_bytes=False) as calibrating:
        summary = convert(net, weights, output, progress=progress, calibrating=calibrating, **options)
    show(*summary.lines())
