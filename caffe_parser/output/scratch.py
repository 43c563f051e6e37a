"""Hidden folders for unfinished files, and the removal of those that a killed process left behind.

A folder's owner holds the lock file beside it. The system frees a lock however its process ends, so a folder whose
lock is free has been abandoned.
"""

import os
import platform
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = ".caffe-parser-"
_POLL_SECONDS = 0.05
# Some shared file systems show a lock only to the machine that holds it, so another machine's folder must also be old.
_OTHER_MACHINE_SECONDS = 24 * 3600


def hidden_name(key: str) -> str:
    """A short name for a file of ours, which is always the same for one `key`."""
    return f"{_PREFIX}{zlib.crc32(ascii(key).encode()):08x}"


def lock_of(target: Path) -> Path:
    """The file that exists while `target` is published with side files, or if a kill ended that."""
    return target.with_name(f"{hidden_name(target.name.casefold())}.publishing")


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """A private folder in `home`, which is removed at the end."""
    import shutil

    folder = home / f"{hidden_name(platform.node())}-{os.urandom(6).hex()}"
    with locked(folder.with_suffix(".lock")):
        try:
            folder.mkdir(0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def temporary_folder() -> AbstractContextManager[Path]:
    """A private folder. If the process is killed, the next call removes it."""
    import tempfile

    remove_abandoned(home := Path(tempfile.gettempdir()))
    return scratch_folder(home)


def remove_abandoned(home: Path) -> None:
    """Remove the scratch folders in `home` whose processes have ended, as far as we are allowed to."""
    names: list[str] = []
    with suppress(OSError):
        names = os.listdir(home)  # noqa: PTH208 - several times faster than pathlib, in a folder of many models
    for lock in (home / name for name in names if name.startswith(_PREFIX) and name.endswith(".lock")):
        import shutil

        with suppress(OSError):
            is_local = lock.name.startswith(hidden_name(platform.node()))
            if is_local or time.time() - lock.stat().st_mtime > _OTHER_MACHINE_SECONDS:
                with _open_lock(lock) as file:
                    if _try_lock(file) and _is_named(file, lock):
                        shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                        _remove_lock(lock, file)


@contextmanager
def locked(lock: Path) -> Iterator[None]:
    """Wait for the file `lock` and hold it. It is removed afterwards. A file system without locks makes no one wait."""
    while True:
        with _open_lock(lock) as file:
            while _try_lock(file) is False:
                time.sleep(_POLL_SECONDS)
            if _is_named(file, lock):  # else the last holder removed it while we waited
                try:
                    yield
                finally:
                    _remove_lock(lock, file)
                return


def descriptor_path(file: BinaryIO) -> Path | None:
    """On Linux, a path by which this process can open `file` again, even if it has no name."""
    path = Path(f"/proc/self/fd/{file.fileno()}")
    return path if path.exists() else None


def _open_lock(lock: Path) -> BinaryIO:
    return os.fdopen(os.open(lock, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666), "r+b")


def _try_lock(file: BinaryIO) -> bool | None:
    """False if another holds the lock, and None if the file system has no locks."""
    import portalocker

    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    except portalocker.LockException:
        return None
    return True


def _is_named(file: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False


def _remove_lock(lock: Path, file: BinaryIO) -> None:
    if os.name == "nt":
        file.close()  # Windows removes no open file
    with suppress(OSError):
        lock.unlink()
