import runpy
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["generate_layer_table.py", "generate_plugin_reference.py"])
def test_the_page_follows_the_code(name):
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / name))
    assert script["PAGE"].read_text("utf-8") == script["page"](), f"run scripts/{name}"
