"""Whether a file has changed. Its contents decide; its times only spare reading it again, as in Git."""

from __future__ import annotations

import hashlib
import stat
import time
from pathlib import Path

import msgspec

_CHUNK = 1 << 20


class Fingerprint(msgspec.Struct, frozen=True):
    sha256: str
    stamp: str = ""  # empty where the file was so new that a further change could have left it the same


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
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            for known in (earlier, self._seen.get(path)):
                if known and known.stamp == stamp:
                    return known
            changed = max(status.st_mtime_ns, status.st_ctime_ns)
            tick = 0.02 if changed % 10**9 else 2  # of the file system's clock
            if status.st_size > 16 * _CHUNK and time.time() - changed / 1e9 < tick:
                time.sleep(tick)  # cheaper than reading it again in the next run
            is_settled = time.time() - changed / 1e9 >= tick
            self._seen[path] = Fingerprint(_sha256(path), stamp if is_settled else "")
            return self._seen[path]
        except (OSError, ValueError):
            return None


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()
