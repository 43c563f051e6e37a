"""The files that `--report` writes. They only show what `check`, `verify` and `batch` found, and find nothing out.

Each page is a module here and a template in `templates/`. Nothing imports them until a report is asked for.
"""

from os import PathLike
from pathlib import Path

from caffe_parser.diagnostics import file_error


def page_path(name: str | PathLike[str]) -> Path:
    """Where to write a page. Insisting on the suffix keeps a slip from replacing a file of another kind."""
    if Path(name).suffix.lower() != ".html":
        raise file_error("cannot-write", "the report is a web page", name, "end the name with .html")
    return Path(name)
