"""Whether a file has changed. Its contents decide, but as in Git it is not read again while its stamp is the same."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec

from caffe_parser.stamps import stamp

_CHUNK = 1 << 20


class Fingerprint(msgspec.Struct, frozen=True):
    sha256: str
    stamp: str = ""  # empty where a further change could leave it the same, as with a very new file


class Fingerprints:
    """Reads a file once, however many jobs name it."""

    def __init__(self) -> None:
        self._seen: dict[Path, Fingerprint] = {}

    def of(self, path: Path, earlier: Fingerprint | None = None) -> Fingerprint | None:
        """None unless `path` is a file that can be read."""
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                return None
            for known in (earlier, self._seen.get(path)):
                if known and known.stamp == stamp(status):
                    return known
            changed = max(status.st_mtime_ns, status.st_ctime_ns)
            tick = 0.02 if changed % 10**9 else 2  # of the file system's clock
            if status.st_size > 16 * _CHUNK and time.time() - changed / 1e9 < tick:
                time.sleep(tick)  # cheaper than reading it again in the next run
            # On Windows, a stamp stays the same if a file is copied over another of its size and time.
            is_reliable = os.name != "nt" and time.time() - changed / 1e9 >= tick
            self._seen[path] = Fingerprint(_sha256(path), stamp(status) if is_reliable else "")
            return self._seen[path]
        except (OSError, ValueError):
            return None


def stamps_of(paths: Iterable[Path]) -> list[str] | None:
    """None if any of the files is missing."""
    try:
        return [stamp(path.stat()) for path in paths]
    except OSError:
        return None


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()
