"""Reading a page without a browser."""

import html
import re

# No spaces or double quotes, so that it can be a layer's name and a blob's.
MARKUP = "</script><img/src='x'/onerror=alert(1)>&amp;`x`"


def words(path, section=""):
    """The text that a page, or one of its sections, shows."""
    text = path.read_text("utf-8").partition("<body>")[2].rpartition("<script>")[0]
    if section:
        text = re.search(rf'<section id="{section}".*?>(.*?)</section>', text, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def column(tab, section, number):
    """The cells of a table, as the browser shows them. Columns count from 1."""
    return tab.locator(f"#{section} tbody td:nth-child({number})").all_inner_texts()
