"""caffe-parser batch"""

from pathlib import Path

import click

from caffe_parser.cli.model_options import FILE


@click.command("batch")
@click.argument("jobs", type=FILE)
def command(jobs: Path) -> None:
    """Convert many models, as a YAML file lists them.

    \b
    Example:
      caffe-parser batch jobs.yaml
    """
    raise click.UsageError("batch files cannot be run yet")
