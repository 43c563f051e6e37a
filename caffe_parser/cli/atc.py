"""caffe-parser atc"""

import os
import sys
from collections.abc import Sequence

import click

from caffe_parser.cli.terminal import show, show_problems
from caffe_parser.diagnostics import ConversionError, Diagnostic, printable
from caffe_parser.service.client import Event


class _AtcCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """atc's flags may have one dash, so click would take `-input_shape` for letters, of which one is `-h`."""
        wants_help = not args or not {"-h", "--h", "-help", "--help"}.isdisjoint(args)
        return super().parse_args(ctx, ["--help"] if wants_help else ["--", *args])


@click.command("atc", cls=_AtcCommand, options_metavar="")
@click.argument("words", nargs=-1, metavar="ATC_ARGUMENTS")
def command(words: tuple[str, ...]) -> None:
    """Run a command line of Huawei's atc for a Caffe model, on any chip.

    The net is read as atc reads it, and converted. It is compiled on --server or $CAFFE_PARSER_SERVER, or else by the
    atc on the PATH. A line for anything but a Caffe model goes to that atc as it is. Like atc, it exits with 0 or 255.

    Beside atc's flags it takes these of `compile`: --server, --format, --opset, --set, --plugin, --proto, --deadline,
    --retries, --tls-ca, --tls-cert, --tls-key and --token-file.

    \b
    Example:
      caffe-parser atc --framework=0 --model=deploy.prototxt --weight=net.caffemodel \\
          --output=net --soc_version=Ascend910B1 --insert_op_conf=aipp.cfg
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # our diagnostics say the same, plainly
    from caffe_parser.atc.run import FAILED, Console, run_atc

    try:
        sys.exit(run_atc(words, Console(show, _warn, _watch)))
    except ConversionError as error:
        show_problems(error.diagnostics)
        sys.exit(FAILED)


def _warn(problems: Sequence[Diagnostic]) -> None:
    for problem in problems:
        click.echo(str(problem).replace("error", "warning", 1), err=True)


def _watch(event: Event) -> None:
    """atc's own lines go to standard output, as they do without a server."""
    if event.text or event.kind == "log":
        click.echo(printable(event.text), err=event.kind != "log")
