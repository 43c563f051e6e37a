"""Packages whose modules register what they define, so that a new file needs no entry in any list."""

from importlib import import_module
from pathlib import Path


def modules_of(package: str) -> list[Path]:
    """The files of a package's own modules, in the order of their names."""
    files = Path(import_module(package).__path__[0]).glob("[!_]*.py")
    return sorted(file for file in files if file.stem.isidentifier())  # not an editor's copy


def import_all(package: str) -> None:
    """Import each module of a package."""
    for file in modules_of(package):
        import_module(f"{package}.{file.stem}")
