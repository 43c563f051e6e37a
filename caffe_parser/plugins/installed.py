"""The plugins that installed packages declare as entry points."""

import os
import sys
from contextlib import suppress
from pathlib import Path

GROUP = "caffe_parser.plugins"


def installed_plugins() -> list[str]:
    """Their modules' names."""
    if not any(map(_may_declare_one, sys.path)):
        return []
    from importlib.metadata import entry_points

    return sorted({entry.value.partition(":")[0].strip() for entry in entry_points(group=GROUP)})


def _may_declare_one(folder: str) -> bool:
    """A glance that spares most conversions importlib.metadata, which takes ten times as long."""
    try:
        names = os.listdir(folder or ".")  # noqa: PTH208 - makes no Path for each of thousands of files
    except OSError:
        return os.path.isfile(folder)  # noqa: PTH113 - an archive; unlike Path.is_file, this never raises
    for name in names:
        if name.lower().endswith(("dist-info", "egg-info")):
            with suppress(OSError):
                if GROUP.encode() in Path(folder, name, "entry_points.txt").read_bytes():
                    return True
    return False
