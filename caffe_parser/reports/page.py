"""Filling in a template. Every value is escaped, and the page may load nothing and run no script but its own."""

import base64
import hashlib
import re
from datetime import datetime
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from caffe_parser.columns import counted
from caffe_parser.diagnostics import printable
from caffe_parser.graph.shape import show
from caffe_parser.version import __version__


def rendered(template: str, **values: Any) -> bytes:
    """The whole page, with its style and script inside it."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    environment.filters |= {"count": counted, "rounded": rounded, "prose": _prose, "shape": show}
    style, script = (
        Markup((files(__package__) / "templates" / name).read_text("utf-8")) for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    made = f"caffe-parser {__version__}, {datetime.now().astimezone():%Y-%m-%d %H:%M %z}"
    page = environment.get_template(template)
    return page.render(values, style=style, script=script, script_digest=digest, made=made).encode()


def rounded(number: int | None, unit: str = "") -> str:
    """To three figures, as in `25.6 M` or `1.2 kB`."""
    if number is None:
        return "?"
    value = float(f"{number:.3g}")
    power = min((len(f"{value:.0f}") - 1) // 3, 4)
    return f"{value / 1000**power:g} {('', *'kMGT')[power]}{unit}".rstrip()


def _prose(text: str) -> Markup:
    """A message, with its options and what it has between backticks set as code."""
    parts = re.split(r"(`[^`]*`|(?<!\S)--[a-z][a-z\d-]*)", printable(text))
    code = Markup("<code>%s</code>")
    return Markup().join(code % part.strip("`") if n % 2 else part for n, part in enumerate(parts))
