"""The arguments and flags that every command on one model shares."""

from collections.abc import Callable, Collection
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, TypeVar

import click

from caffe_parser.options import Options

Command = TypeVar("Command", bound=Callable[..., None])

# The library says what is wrong with a file, so that a missing one is the model's fault (1), not usage (2).
FILE = click.Path(path_type=Path, readable=False)


def flags_of(options: type[Options], only: Collection[str] = ()) -> Callable[[Command], Command]:
    """Add a flag for each field of `options`, or `only` those. The command gets them as keywords for the Python API."""

    def decorate(command: Command) -> Command:
        for option in reversed(fields(options)):
            if option.name in only or not only:
                command = _flag(option)(command)
        return command

    return decorate


def _flag(option: Field[Any]) -> Callable[[Command], Command]:
    about = option.metadata

    def check(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
        try:
            return None if value in (None, (), False) else about["read"](value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    form = {"metavar": about["metavar"], "multiple": about["repeat"]} if about["metavar"] else {"is_flag": True}
    return click.option(f"--{option.name.replace('_', '-')}", help=about["help"], callback=check, **form)
