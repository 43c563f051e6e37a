"""The version: the release's number and a digest of the source, so that any change of the code gives another.

Importing this reads every source file, which takes a few milliseconds. The build reads the version from here too.
"""
# ruff: noqa: PTH118, PTH120, PTH123 - with pathlib it takes twice as long, and every conversion waits for it

import os
import zlib


def _source_digest() -> str:
    """The same for every copy of this source, whatever its folder, its times and its line endings."""
    digest = 0  # a CRC, since importing hashlib would take half as long again
    for folder, subfolders, names in os.walk(os.path.dirname(__file__)):
        subfolders[:] = sorted(name for name in subfolders if name.isidentifier() and name != "__pycache__")
        for name in sorted(names):
            if name.endswith(".py") and name[:-3].isidentifier():  # not an editor's `.#api.py`
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    digest = zlib.crc32(name.encode() + b"\0" + file.read().replace(b"\r", b""), digest)
    return f"{digest:08x}"


__version__ = f"0.1.0+src{_source_digest()}"
