import runpy
from pathlib import Path


def test_the_page_lists_the_registry():
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "generate_layer_table.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/generate_layer_table.py"
