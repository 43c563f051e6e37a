"""What people download in a model's place, told by its first bytes so that the error can name it."""

import re

_ARCHIVE = "unpack it, and give the file that is inside"
_KINDS = [
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the real file with `git lfs pull`"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)", "an HTML page", "download the file, not its page"),
    (rb"PK\x03\x04", "a zip archive", _ARCHIVE),
    (rb"\x1f\x8b\x08|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "a compressed archive", _ARCHIVE),
    (rb"(?s).{257}ustar(\x0000|  \x00)", "a tar archive", _ARCHIVE),
    (
        rb"([\t\n\r -~]\x00){8}|(\x00[\t\n\r -~]){8}",
        "UTF-16 text without a byte order mark",
        "save a prototxt as UTF-8",
    ),
    (rb"\x93NUMPY", "a NumPy array", "give it with --layer-weights or --mean"),
    (
        rb"(?s)\x08[\x80-\xff]{0,4}[\x00-\x7f]\x12.{1,500}?\.caffemodel",
        "a solverstate, which holds no weights",
        "give the .caffemodel that was saved beside it",
    ),
]

HEAD_BYTES = 1024
HDF5 = b"\x89HDF"  # how such a file begins


def wrong_kind(head: bytes) -> tuple[str, str] | None:
    """What a file that begins with `head` is, and the remedy, if it is known to be no model."""
    return next(((kind, help) for pattern, kind, help in _KINDS if re.match(pattern, head)), None)
