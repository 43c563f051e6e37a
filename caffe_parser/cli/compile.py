"""caffe-parser compile"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from caffe_parser.cli.model_options import FILE, flags_of
from caffe_parser.cli.terminal import progress_bar, show
from caffe_parser.diagnostics import ConversionError, printable
from caffe_parser.service.client import Event, Watcher
from caffe_parser.service.client.options import CompileOptions


@click.command("compile")
@click.argument("net", type=FILE)
@click.argument("weights", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, required=True, metavar="OUT.om", help="The compiled model.")
@flags_of(CompileOptions)
def command(net: Path, weights: Path | None, output: Path, **options: Any) -> None:
    """Compile a model for an Ascend chip, on a compile server.

    Beyond loopback the connection always uses TLS. A server that runs onnxruntime builds an .ort, not an .om.

    \b
    Example:
      caffe-parser compile deploy.prototxt net.caffemodel -o net.om \\
          --server npu-box:50051 --soc-version Ascend310P3
    """
    if options["server"] is None:
        raise click.MissingParameter(param_hint="'--server'", param_type="option")
    try:
        CompileOptions.read(options)
    except ConversionError as error:  # flags that exclude or need each other
        raise click.UsageError(error.diagnostics[0].message) from None
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # our diagnostics say the same, plainly
    from caffe_parser.service.client.compile import compile

    with _live_display() as watch:
        summary = compile(net, weights, output, watch=watch, **options)
    show(*summary.lines())


@contextmanager
def _live_display() -> Iterator[Watcher]:
    """A bar for each step that moves bytes, and a line for everything else."""
    step = ""
    report: Callable[[int, int], None] | None = None
    with ExitStack() as bar:

        def watch(event: Event) -> None:
            nonlocal step, report
            if event.kind != step:
                bar.close()
                step = event.kind
                report = bar.enter_context(progress_bar(step)) if event.total else None
            if report:
                report(event.done, event.total)
            elif event.text:
                click.echo("  " * (event.kind == "log") + printable(event.text), err=True)

        yield watch
