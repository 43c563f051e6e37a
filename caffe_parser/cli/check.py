"""caffe-parser check"""

import json
import sys
from pathlib import Path
from typing import Any

import click

from caffe_parser.cli.model_options import FILE, flags_of
from caffe_parser.cli.terminal import show, show_problems, terminal_width
from caffe_parser.options import Options


@click.command("check")
@click.argument("net", type=FILE)
@click.argument("weights", type=FILE, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--dump", type=FILE, metavar="FILE", help="Write the compute graph: .pbtxt (GE text), .dot or .svg.")
@click.option(
    "--scaffold", type=FILE, metavar="FILE.py", help="Write a plugin to fill in, for the layers that are left."
)
@click.option(
    "--report", type=FILE, metavar="FILE.html", help="Write a page with the graph, costs, faults and targets."
)
@flags_of(Options)
def command(
    net: Path, weights: Path | None, as_json: bool, dump: Path | None, scaffold: Path | None, **options: Any
) -> None:
    """Find every fault in a net, or list its layers and their costs.

    It needs no weights and writes no model.

    \b
    Example:
      caffe-parser check deploy.prototxt --report net.html
    """
    from caffe_parser.check import check_net

    report = check_net(net, weights, dump=dump, scaffold=scaffold, **options)
    if as_json:
        click.echo(json.dumps(report.data(), indent=2))
    else:
        show_problems(report.grouped_problems())
        show(*report.lines(terminal_width()))
    if report.problems:
        sys.exit(1)
