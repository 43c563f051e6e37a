import base64
import io
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from caffe_parser import ConversionError
from caffe_parser.cli import cli
from caffe_parser.verify import run, verify_model
from tests.reports.pages import MARKUP, column, words
from tests.verify.nets import CLASSIFIER, Net, conv, data, detector, layer, seeded

X = np.random.default_rng(0).uniform(-1, 1, (4, 3, 12, 12)).astype(np.float32)


def pictures_in(path):
    found = re.findall(r'src="data:image/\w+;base64,([^"]*)"', path.read_text("utf-8"))
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(text)))) for text in found]


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


def test_a_right_model_has_no_mark_and_noise_is_no_picture(tmp_path, page):
    assert CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), report=page).passed
    assert "Verification passed" in words(page) and "seeded noise" in words(page, "inputs")
    assert "First difference" not in words(page, "plot") and not pictures_in(page)


def test_the_plot_jumps_at_the_layer_that_is_wrong(visit, tmp_path, page):
    text = CLASSIFIER.text.replace('name: "conv2"', f'name: "{MARKUP}"')
    net = Net(text, CLASSIFIER.weights | {MARKUP: CLASSIFIER.weights["conv2"]})
    files = [*net.write(tmp_path), net.reweighted(MARKUP, 0, lambda x: x * 1.5).convert(tmp_path)]
    result = CliRunner().invoke(cli, ["verify", *map(str, files), "--report", str(page)])
    assert result.exit_code == 1 and "Verification failed" in words(page)

    tab = visit(page)
    assert tab.locator(".flag").inner_text() == f"First difference: {MARKUP}"
    at = column(tab, "layers", 2).index(MARKUP)
    before, here = (tab.locator(".plot > i").nth(n).bounding_box() for n in (at - 1, at))
    assert before["y"] - here["y"] > tab.locator(".plot").bounding_box()["height"] / 2
    assert tab.locator(".marker").bounding_box()["x"] == pytest.approx(here["x"], abs=5)


def test_caffes_own_results_are_shown_too(tmp_path, page):
    inputs = {"data": X[:2, :, :8, :8]}
    np.savez(tmp_path / "caffe.npz", **inputs, **run(CLASSIFIER.load(tmp_path), inputs))
    CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), expected=tmp_path / "caffe.npz", report=page)
    assert "The reference also agrees with Caffe's results." in words(page)
    assert "from Caffe's results: error 0.0e+00" in words(page, "outputs")


def test_a_model_with_a_wrong_shape_gets_a_page(tmp_path, page):
    assert not CLASSIFIER.verify(CLASSIFIER.edited("pad: 1", "pad: 0").convert(tmp_path), report=page).passed
    assert "first differ at layer conv1" in words(page, "faults")


@pytest.mark.parametrize("options", [{}, {"swap_rb": True}, {"input_type": "uint8", "input_layout": "nhwc"}])
def test_the_worst_picture_is_shown_in_its_own_colours(tmp_path, page, options):
    (folder := tmp_path / "pictures").mkdir()
    for name, colour in {"a": (0, 0, 0), "b": (0, 0, 0), "red": (9, 3, 0)}.items():
        Image.new("RGB", (8, 8), colour).save(folder / f"{name}.png")
    model = CLASSIFIER.reweighted("conv1", 0, lambda x: x * 1.5).convert(tmp_path, **options)
    verify_model(CLASSIFIER.load(tmp_path, **options), model, {"data": folder}, report=page)
    assert words(page, "samples").startswith("The worst samples red.png in prob")
    assert (pictures_in(page)[0] == (9, 3, 0)).all()


def test_both_sides_boxes_are_drawn(visit, tmp_path, page):
    net = detector(0.5)
    report = net.verify(net.reweighted("conf", 1, lambda x: x - 9).convert(tmp_path), inputs={"data": X}, report=page)
    worst = report.accuracy.scores["found"].worst[0]
    tab = visit(page)
    ours, theirs = (tab.locator(".picture").nth(n) for n in (0, 1))
    assert (ours.locator("span").count(), theirs.locator("span").count()) == (min(worst.boxes.lost, 100), 0)
    frame, box = ours.locator("img").bounding_box(), ours.locator("span").first.bounding_box()
    left, top = np.clip(max(worst.rows[0], key=lambda row: row[2])[3:5], 0, 1) * frame["width"]
    assert (box["x"] - frame["x"], box["y"] - frame["y"]) == pytest.approx((left, top), abs=1.5)


@pytest.mark.parametrize(
    ("channels", "end", "caption"),
    [
        (1, "", "The difference, up to"),
        (5, "", "the strongest channel"),
        (5, layer("labels", "ArgMax", "map", "argmax_param { axis: 1 }"), "of the labels differ"),
    ],
)
def test_both_sides_maps_are_drawn(tmp_path, page, channels, end, caption):
    net = Net(data(1, 3, 12, 12) + conv("map", "data", channels) + end, seeded(map=[(channels, 3, 3, 3), channels]))
    net.verify(net.reweighted("map", 0, np.negative).convert(tmp_path), inputs={"data": X[:1]}, report=page)
    _, ours, theirs, gaps = pictures_in(page)
    assert caption in words(page, "samples")
    assert (ours != theirs).any() and (gaps == (194, 42, 42)).all(-1).any()


def test_without_pillow_the_page_says_what_is_missing(tmp_path, page, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    monkeypatch.delitem(sys.modules, "caffe_parser.reports.pictures", raising=False)
    CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), inputs={"data": X[..., :8, :8]}, report=page)
    assert "install the extra pictures" in words(page, "samples")


def test_the_model_is_not_taken_for_the_page(tmp_path):
    model = CLASSIFIER.convert(tmp_path)
    with pytest.raises(ConversionError, match=r"end the name with \.html"):
        CLASSIFIER.verify(model, report=model)
