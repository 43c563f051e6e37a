"""Moving a finished model and its side files into place, so that a whole model is there at every moment.

No system renames two files at once, and the side files' names are fixed. So an earlier model is first replaced by an
interim one: the new model, with copies of its side files under names that nothing else uses. Then the side files can
be replaced unseen, and last the main file. The copies cannot be hard links, since `onnx.load` refuses such a file.
"""

import glob
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from caffe_parser.output.access import copy_access
from caffe_parser.output.scratch import lock_of, locked

MainWriter = Callable[[BinaryIO, Sequence[str]], None]  # writes a main file that refers to these side files

_Move = tuple[Path, Path]  # from, and to


def publish(main: Path, target: Path) -> None:
    """Move a model of one file to `target`."""
    _keep_access(main, target)
    if not lock_of(target).exists():
        main.replace(target)
        return
    with locked(lock_of(target)):
        main.replace(target)
        _remove_interim_files(target)


def publish_with_side_files(main: Path, sides: Sequence[Path], target: Path, write_main: MainWriter) -> None:
    """Move `main` to `target`, and `sides` beside it. Their folder serves for further temporary files."""
    import tempfile

    spare = Path(tempfile.mkdtemp(dir=main.parent))
    with locked(lock_of(target)):
        moves = [(file, target.with_name(file.name)) for file in (*sides, main)]
        for source, destination in moves:
            _keep_access(source, destination, target)
        if target.exists():
            moves = _interim_model(main, sides, target, write_main, spare) + moves
        _move_all_or_none(moves, spare)
        _remove_interim_files(target)


def _keep_access(file: Path, *earlier: Path) -> None:
    if found := next(filter(Path.exists, earlier), None):
        copy_access(found, file)


def _interim_model(main: Path, sides: Sequence[Path], target: Path, write_main: MainWriter, spare: Path) -> list[_Move]:
    """Write it into `spare`, and return the moves that put it in place."""
    names = [f"{target.name}.{os.urandom(4).hex()}.interim" for _ in sides]
    for side, name in zip(sides, names, strict=True):
        copy_access(side, shutil.copyfile(side, spare / name))
    with (spare / target.name).open("xb") as file:
        write_main(file, names)
    copy_access(main, spare / target.name)
    return [(spare / name, target.with_name(name)) for name in (*names, target.name)]


def _remove_interim_files(target: Path) -> None:
    for file in target.parent.glob(f"{glob.escape(target.name)}.{'[0-9a-f]' * 8}.interim"):
        with suppress(OSError):  # the model is in place, so this is no failure
            file.unlink()


def _move_all_or_none(moves: Sequence[_Move], spare: Path) -> None:
    """After a failure the moves are undone in reverse, which passes through the same whole models."""
    begun: list[_Move] = []
    try:
        for source, destination in moves:
            backup = spare / f"{len(begun)}.earlier"
            if destination.exists():
                _back_up(destination, backup)
            begun.append((backup, destination))
            source.replace(destination)
    except BaseException:
        for backup, destination in reversed(begun):
            if os.path.lexists(backup):
                backup.replace(destination)
            else:
                destination.unlink(missing_ok=True)
        raise


def _back_up(file: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(file)
    except OSError:  # some file systems have no hard links
        copy_access(file, shutil.copyfile(file, backup))
