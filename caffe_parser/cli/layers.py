"""caffe-parser layers"""

import json

import click

from caffe_parser.cli.terminal import show
from caffe_parser.columns import aligned


@click.command("layers")
@click.option("--plugin", metavar="FILE_OR_MODULE", multiple=True, help="List this plugin's layers too.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def command(plugin: tuple[str, ...], as_json: bool) -> None:
    """List the layer types that can be converted.

    \b
    Example:
      caffe-parser layers --plugin my_layers.py
    """
    from caffe_parser.frontend.registry import parsers
    from caffe_parser.options import Options
    from caffe_parser.plugins import load_plugins

    with load_plugins(Options.read({"plugin": plugin}).plugin).in_force():
        listed = parsers()
    if as_json:
        keys = ("type", "origin", "dialects", "experimental")
        click.echo(json.dumps([{key: getattr(parser, key) for key in keys} for parser in listed], indent=2))
    else:
        rows = [(p.type, p.origin + " (experimental)" * p.experimental, ", ".join(p.dialects)) for p in listed]
        show(*aligned([("type", "origin", "dialects"), *rows]))
