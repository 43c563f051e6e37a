"""caffe-parser verify"""

import json
from collections.abc import Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from caffe_parser.cli.model_options import FILE, flags_of
from caffe_parser.cli.terminal import progress_bar, show
from caffe_parser.diagnostics import ConversionError, printable, quoted
from caffe_parser.options import Options


@click.command("verify")
@click.argument("net", type=FILE)
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="[WEIGHTS] MODEL.onnx")
@click.option(
    "--input", "inputs", multiple=True, metavar="NAME=SAMPLES", help="A picture, a .npy or a folder, in place of noise."
)
@click.option("--tolerance", type=float, metavar="SHARE", help="The largest error to allow, in place of the default.")
@click.option("--expected", type=FILE, metavar="FILE.npz", help="Blobs saved from real Caffe, by name.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--report", "page", type=FILE, metavar="FILE.html", help="Write a page with the error along the net.")
@flags_of(Options)
def command(
    net: Path,
    files: Sequence[Path],
    inputs: Sequence[str],
    tolerance: float | None,
    expected: Path | None,
    as_json: bool,
    page: Path | None,
    **options: Any,
) -> None:
    """Check that an ONNX model computes what the Caffe net does.

    Give the model options that it was converted with.

    \b
    Example:
      caffe-parser verify deploy.prototxt net.caffemodel net.onnx --input data=cat.jpg
    """
    if len(files) > 2:
        raise click.UsageError("there are too many files: give NET, WEIGHTS and MODEL.onnx")
    from caffe_parser.api import load
    from caffe_parser.verify import verify_model

    # The others, such as --opset, shaped only the file, and the file shows them.
    loading = {option.name: options[option.name] for option in fields(Options) if option.metadata["stage"] == "load"}
    loading["dequantize"] = loading["dequantize"] or options["int8"]
    graph = load(net, files[0] if len(files) == 2 else None, **loading)
    sources = _sources(inputs, graph.inputs)
    with progress_bar("verifying", in_bytes=False) as progress:
        report = verify_model(
            graph,
            files[-1],
            sources,
            expected,
            tolerance=tolerance,
            target=options["target"] or "",
            min_snr=options["min_snr"],
            progress=progress,
            report=page,
        )
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
    else:
        show(*report.lines())
    if not report.passed:
        raise ConversionError(*report.diagnostics())


def _sources(texts: Sequence[str], names: Collection[str]) -> dict[str, Path]:
    """A net's only input needs no name."""
    sources: dict[str, Path] = {}
    for text in texts:
        name, _, file = text.partition("=") if "=" in text or len(names) != 1 else (*names, "=", text)
        if not file or name in sources:
            message = f"`{text}` is not NAME=SAMPLES with a new name among {quoted(names)}"
            raise click.BadParameter(printable(message), param_hint="--input")
        sources[name] = Path(file).expanduser() if file.startswith("~/") else Path(file)
    return sources
