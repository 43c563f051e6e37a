"""Packages whose modules register what they define, so that a new file needs no entry in any list."""

from importlib import import_module
from pathlib import Path


def modules_of(package: str) -> list[Path]:
    """The files of a package's own modules, in the order of their names."""
    return sorted(Path(import_module(package).__path__[0]).glob("[a-z]*.py"))


def import_all(package: str) -> None:
    """Import each module of a package."""
    for file in modules_of(package):
        import_module(f"{package}.{file.stem}")
