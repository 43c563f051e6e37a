"""Who may read and write a file, carried over to the file that replaces it."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_ACL = "system.posix_acl_access"


def copy_access(source: Path, destination: Path) -> None:
    """Give `destination` the mode and access list of `source` and, as far as we may, its group and owner."""
    if sys.platform == "win32":  # there a file has the access list of its folder, and no mode
        return
    wanted, now = source.stat(), destination.stat()
    mode = wanted.st_mode & 0o777
    if now.st_gid != wanted.st_gid:
        try:
            os.chown(destination, -1, wanted.st_gid)
        except OSError:  # the file stays in our own group, which must get no more than everyone has
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    if sys.platform == "linux":
        with suppress(OSError):  # most files have no list
            os.removexattr(destination, _ACL)
        with suppress(OSError):
            os.setxattr(destination, _ACL, os.getxattr(source, _ACL))
    if stat.S_IMODE(destination.stat().st_mode) != mode:  # a file system without modes may refuse even this
        destination.chmod(mode)
    with suppress(OSError):  # only root may give a file away
        os.chown(destination, wanted.st_uid, -1)
