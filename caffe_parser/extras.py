"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from caffe_parser.diagnostics import failure


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around an import: name the extra that supplies it, should it fail."""
    try:
        yield
    except ImportError as error:
        message = f"{purpose} needs `{error.name}`, from the extra `{extra}`"
        help = f'in your clone of caffe-parser, run: pip install ".[{extra}]"'
        raise failure("missing-extra", message, help) from None
