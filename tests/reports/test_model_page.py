import html
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from caffe_parser import convert
from caffe_parser.check import check_net
from caffe_parser.cli import cli
from caffe_parser.reports.layout import BOX_WIDTH, laid_out
from caffe_parser.reports.page import rounded
from tests.nets import TINY, layer, source, write
from tests.reports.pages import MARKUP, column, words

NET = (
    source(1, 3, 32, 32, name="data")
    + layer("conv1", "Convolution", "data", more="convolution_param { num_output: 8 kernel_size: 3 stride: 2 pad: 1 }")
    + layer("relu1", "ReLU", "conv1", "conv1")
    + layer("pool1", "Pooling", "conv1", more="pooling_param { pool: AVE kernel_h: 4 kernel_w: 6 stride: 4 }")
    + layer("score", "InnerProduct", "pool1", more="inner_product_param { num_output: 10 }")
)


@pytest.fixture
def page(tmp_path):
    def page(net, *flags, status=0):
        path = tmp_path / "page.html"
        result = CliRunner().invoke(cli, ["check", str(write(tmp_path, net)[0]), "--report", str(path), *flags])
        assert result.exit_code == status and not isinstance(result.exception, Exception), result.output
        return path

    return page


def test_a_valid_net_is_shown_in_caffes_words(page):
    path = page(NET, "--scale", "0.5")
    assert "This net converts for the target onnx No weights were given" in words(path)
    assert "Layers 5 Parameters 1.51 k Weights in float32 6.06 kB Multiply-adds in a run 56.6 k" in words(path)
    assert "input data [1, 3, 32, 32] output score [1, 10]" in words(path, "ends")
    assert "The option scale is 0.5" in words(path, "choices")
    assert "conv1 Convolution 3\u00d73 stride 2 pad 1 ReLU relu1 [1, 8, 16, 16]" in words(path, "graph")
    assert "Pooling AVE 4\u00d76 stride 4" in words(path, "graph")
    assert "2 conv1 Convolution [1, 8, 16, 16] 224 55,296" in words(path, "costs")
    assert "LeakyRelu" not in path.read_text("utf-8") and "conv1@" not in path.read_text("utf-8")


def test_a_target_that_refuses_the_net_says_why(page):
    text = words(page(source(1, 2, 8, 8) + layer("y", "ReLU", "x")), "targets")
    assert "✓ onnxruntime" in text and "✕ ncnn" in text and "ncnn tells the batch axis by" in text


def test_the_targets_own_choices_are_listed(page, tmp_path):
    net = (Path(__file__).parents[2] / "examples/spots/deploy.prototxt").read_text()
    usual, choices = (words(page(net, *flags), "choices") for flags in ([], ["--target", "ascend"]))
    notes = convert(tmp_path / "net.prototxt", None, tmp_path / "net.onnx", target="ascend").notes
    bare = [re.sub("[` ]", "", note) for note in notes]
    assert all(note in choices.replace(" ", "") for note in bare)
    assert not all(note in usual.replace(" ", "") for note in bare)


def test_each_fault_is_at_its_line(page):
    net = NET + layer("a", "Wobble", "score") + layer("b", "Wobble", "a") + layer("c", "ReLU", "b", more="slop: 1")
    path = page(net, status=1)
    assert "does not convert yet It has 3 faults" in words(path)
    assert "net.prototxt:8, layer c (ReLU)" in words(path, "faults")
    assert "a (line 6), b (line 7)" in words(path, "faults")
    assert "<mark>slop</mark>" in path.read_text("utf-8")
    assert "caffe_parser.convert" not in words(path)


def test_a_net_that_cannot_be_read_replaces_an_earlier_page(page):
    page(NET)
    assert "this { has no }" in words(page("layer {", status=1), "faults")


def test_the_code_on_the_page_runs(tmp_path):
    folder = tmp_path / "it's here"
    folder.mkdir()
    options = {"input_shape": "data:N,3,8,8", "mean": "1,2,3", "outputs": "pool1,score", "input_type": "uint8"}
    assert not check_net(*TINY.write(folder), report=tmp_path / "page.html", **options).problems
    code = re.search(r'id="code".*?<pre>(.*?)</pre>', (tmp_path / "page.html").read_text("utf-8"), re.DOTALL)[1]
    done = subprocess.run([sys.executable, "-c", html.unescape(code)], cwd=tmp_path, capture_output=True, text=True)
    assert re.fullmatch(r"pool1 \(2, .*\)\nscore \(2, 5\)\n", done.stdout), done.stderr


@pytest.mark.parametrize("name", ["net.prototxt", "link.html", "net.prototxt/page.html"])
def test_a_bad_path_is_refused_and_no_input_is_lost(tmp_path, name):
    net, _ = write(tmp_path, NET)
    (tmp_path / "link.html").symlink_to(net)
    result = CliRunner().invoke(cli, ["check", str(net), "--report", str(tmp_path / name)])
    assert (result.exit_code, net.read_text()) == (1, NET)
    assert "error[cannot-write]" in result.stderr


def test_figures_are_rounded_to_three_digits():
    numbers = [0, 999, 1000, 999_499, 999_500, 25_610_000, 4 * 10**15, None]
    assert list(map(rounded, numbers)) == ["0", "999", "1 k", "999 k", "1 M", "25.6 M", "4000 T", "?"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(st.integers(0, 30), max_size=3), min_size=1, max_size=30))
def test_no_box_covers_another_or_a_line(picks):
    sources = [sorted({pick % box for pick in picked}) if box else [] for box, picked in enumerate(picks)]
    layout = laid_out(sources, [50] * len(sources))
    for (x, y), (other_x, other_y) in combinations(layout.corners, 2):
        assert abs(x - other_x) > BOX_WIDTH or abs(y - other_y) > 50
    for start, end in layout.lines:
        (left, top), (_, bottom) = layout.corners[start], layout.corners[end]
        assert top < bottom and not [y for x, y in layout.corners if x == left and top < y < bottom]
    assert all(0 < x < layout.width - BOX_WIDTH and 0 < y < layout.height - 50 for x, y in layout.corners)


def test_the_graph_can_be_zoomed_and_a_layer_opened(visit, page):
    tab = visit(page(NET))
    width = tab.locator("#b1").bounding_box()["width"]
    tab.get_by_label("Zoom in").click()
    assert tab.locator("#b1").bounding_box()["width"] == pytest.approx(width * 1.25)
    tab.locator("#layer-1").click()
    assert "convolution_param.stride: 2" in tab.locator("aside").inner_text()
    tab.locator("#costs").get_by_text("score").click()
    assert tab.locator("aside h3").inner_text() == "score (InnerProduct)"
    tab.get_by_role("button", name="Parameters").click()
    assert column(tab, "costs", 5)[:3] == ["1,290", "224", "0"]


def test_names_stay_text(visit, page):
    net = f'name: "{MARKUP}"\n' + source(1, 2, name=MARKUP) + layer(f"{MARKUP}\\033", "ReLU", MARKUP, "y")
    for more, status in (("", 0), (layer(f"{MARKUP}2", MARKUP, "y", more=f'note: "{MARKUP}"'), 1)):
        tab = visit(page(net + more, status=status))
        assert tab.locator("h1").inner_text() == MARKUP
        assert column(tab, "costs", 2) == [MARKUP, f"{MARKUP}\\x1b"]
        tab.locator("#layer-1").click()
        assert f"bottom: {MARKUP}" in tab.locator("aside").inner_text()
        assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 1)


def test_a_layer_is_found_among_ten_thousand(visit, page):
    chain = "".join(layer(f"n{n + 1}", "TanH", f"n{n}") for n in range(10_000))
    tab = visit(page(source(1, 2, name="n0") + chain + layer("end", "Wobble", "n10000"), status=1))
    tab.locator("#graph input").fill("n987")
    assert tab.locator("#graph output").inner_text().startswith("1 of 13")
    tab.locator("#graph input").press("Enter")
    box, view = (tab.locator(name).bounding_box() for name in ("#layer-9870.chosen", ".view"))
    assert view["y"] < box["y"] < view["y"] + view["height"]
    assert tab.locator("#costs output").inner_text() == "500 of 10,001"
    tab.locator("#costs input").fill("n10000")
    assert column(tab, "costs", 2) == ["n10000"]
