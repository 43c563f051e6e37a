"""caffe-parser layers"""

import json

import click

from caffe_parser.cli.terminal import show, terminal_width
from caffe_parser.columns import aligned


@click.command("layers")
@click.option("--plugin", metavar="FILE_OR_MODULE", multiple=True, help="List this plugin's layers too.")
@click.option("--json", "as_json", is_flag=True, help="Print the list of types as JSON.")
def command(plugin: tuple[str, ...], as_json: bool) -> None:
    """List the layer types that can be converted, and the forks that they come from.

    \b
    Example:
      caffe-parser layers --plugin my_layers.py
    """
    from caffe_parser.options import Options
    from caffe_parser.plugins.extension import Extension

    catalogue = Extension(Options.read({"plugin": plugin})).catalogue
    listed = catalogue.listing()
    if as_json:
        click.echo(json.dumps([entry._asdict() for entry in listed], indent=2))
    else:
        rows = [(e.type, e.origin + " (experimental)" * e.experimental, ", ".join(e.dialects)) for e in listed]
        show(*aligned([("type", "origin", "dialects"), *rows], width=terminal_width()))
        for fork in catalogue.fork_listing():
            lines = [f"layers: {', '.join(fork.layers)}", *[f"models: {fork.models}"] * bool(fork.models)]
            show("", f"--fork {fork.name} ({fork.repository})", *(f"  {line}" for line in lines))
