"""Which files a folder of samples stands for."""

import os
from pathlib import Path

_SUFFIXES = {".npy", ".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".gif"}


def sample_files(path: Path) -> list[Path]:
    """The pictures and arrays in a folder and those below it, by name. Any other path stands for itself.

    Hidden files are left out, and so are others, such as a list of labels. It raises OSError.
    """
    if not path.is_dir():
        return [path]

    def refuse(error: OSError) -> None:
        raise error

    files = []
    for folder, below, names in os.walk(path, onerror=refuse):
        below[:] = [name for name in below if not name.startswith(".")]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted((file for file in files if file.suffix.lower() in _SUFFIXES), key=lambda file: file.parts)
