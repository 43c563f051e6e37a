"""caffe-parser serve"""

import os
from pathlib import Path

import click

from caffe_parser.cli.model_options import FILE
from caffe_parser.cli.terminal import show
from caffe_parser.service.protocol.address import Address


@click.command("serve")
@click.option("--listen", type=Address.parse, metavar="HOST:PORT", help="127.0.0.1:50051 by default.")
@click.option("--compiler", type=click.Choice(["atc", "onnxruntime"]), help="atc by default.")
@click.option("--config", type=FILE, metavar="FILE", help="YAML settings, as in configs/server.yaml.")
def command(listen: Address | None, compiler: str | None, config: Path | None) -> None:
    """Run a compile server.

    atc builds .om models for Ascend chips. onnxruntime builds .ort models for a CPU, on any machine. To
    listen beyond loopback, the settings must give TLS, and a token or client certificates.

    \b
    Examples:
      caffe-parser serve --compiler onnxruntime
      caffe-parser serve --config configs/server-tls.yaml
    """
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # compilers are started with exec
    import logging

    from msgspec.structs import replace

    from caffe_parser.service.server.serve import serve
    from caffe_parser.service.server.settings import Settings, read_settings

    settings = read_settings(config) if config else Settings()
    flags = {"listen": listen and str(listen), "compiler": compiler}
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    serve(replace(settings, **{name: value for name, value in flags.items() if value}), show)
