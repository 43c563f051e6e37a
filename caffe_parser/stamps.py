"""Noticing that a file has changed, without reading it."""

import os


def stamp(status: os.stat_result) -> str:
    """Text that differs once a file has been written to or replaced.

    A copy can keep the size and the time of writing. But another file has another inode, and no program can set the
    time of the last change, `st_ctime`. Windows gives the time of creation there.
    """
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
