"""The command line: a file per command, each a short program over the library."""

import atexit
import gc
import signal
import sys
from importlib import import_module
from typing import Any

import click

from caffe_parser.cli.terminal import show, show_problems
from caffe_parser.diagnostics import ConversionError

COMMANDS = ("convert", "check", "verify", "compile", "serve", "batch", "layers")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ConversionError as error:
            show_problems(error.diagnostics)
            ctx.exit(1)


def _show_version(context: click.Context, _parameter: click.Parameter, is_given: bool) -> None:
    if is_given and not context.resilient_parsing:
        from caffe_parser.version import __version__

        show(f"caffe-parser, version {__version__}")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version, help="Show the version."
)
def cli() -> None:
    """Convert Caffe models to ONNX and Ascend AIR, and prove that they compute what Caffe did.

    \b
    Examples:
      caffe-parser convert deploy.prototxt net.caffemodel -o net.onnx --verify
      caffe-parser check deploy.prototxt
      caffe-parser verify deploy.prototxt net.caffemodel net.onnx
      caffe-parser compile deploy.prototxt net.caffemodel -o net.om --server npu-box:50051
      caffe-parser serve --compiler atc
      caffe-parser batch jobs.yaml
      caffe-parser layers
    """


def main() -> None:
    # Leaving by an exception lets half-written files be removed.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the console's code page
    # A graph is many small objects that all stay alive, so collecting often only walks them again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    cli(prog_name="caffe-parser")
