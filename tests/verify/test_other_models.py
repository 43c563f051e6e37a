"""Models with other converters' names, external data and dynamic sizes."""

import numpy as np
import onnx
import pytest

from caffe_parser import ConversionError
from caffe_parser.verify import verify_model
from tests.verify.nets import CLASSIFIER, Net, as_foreign, blamed, data, detector, edit, layer, seeded

# The blob's name goes to its first version, and the later ones are named after their layers.
FIRST_VERSION = {"conv1@conv1": "conv1", "conv1@scale1": "scale1", "conv1": "relu1", "data": "in", "prob": "out"}


@pytest.mark.parametrize("names", [None, FIRST_VERSION, {"conv2": "sum", "sum": "t"}], ids=["none", "first", "misused"])
def test_other_names_pass(names, tmp_path):
    assert CLASSIFIER.verify(as_foreign(CLASSIFIER.convert(tmp_path, no_optimize=True), names)).passed


@pytest.mark.parametrize("name", ["conv1", "scale1", "conv2"])
def test_layer_is_found_by_other_names(name, tmp_path):
    model = CLASSIFIER.reweighted(name, 0, lambda blob: blob * 2).convert(tmp_path, no_optimize=True)
    assert blamed(CLASSIFIER.verify(as_foreign(model, FIRST_VERSION))) == name


def test_batch_norm_and_scale_may_share_the_name_of_the_first(tmp_path):
    steps = (("bn", "BatchNorm"), ("scale", "Scale"), ("relu", "ReLU"))
    text = data(2, 3) + layer("x", "TanH", "data") + "".join(layer(*step, "x", tops="x") for step in steps)
    net = Net(text, seeded(scale=[3]) | {"bn": [np.zeros(3), np.full(3, 2.0), np.ones(1)]})
    report = net.verify(as_foreign(net.convert(tmp_path), {"x@scale": "bn"}))
    assert (report.passed, report.model.compared, report.model.notes) == (True, 3, [])


def test_without_names_every_possible_layer_is_listed(tmp_path):
    model = as_foreign(CLASSIFIER.reweighted("conv2", 0, np.negative).convert(tmp_path))
    (problem,) = CLASSIFIER.verify(model).diagnostics()
    assert "`conv2`" in problem.notes[1]


@pytest.mark.parametrize(
    "net",
    [detector(threshold=1), CLASSIFIER.reweighted("fc", 1, lambda bias: np.array([0, 900, 0, 0, 0]))],
    ids=["empty", "saturated"],
)
def test_empty_or_saturated_output_passes_only_if_what_feeds_it_can_be_seen(net, tmp_path):
    assert net.verify(as_foreign(net.convert(tmp_path), {})).passed
    assert net.verify(as_foreign(net.convert(tmp_path))).verdict == "inconclusive"
    ours_but_renamed = edit(tmp_path / "net.onnx", lambda model: setattr(model, "producer_name", "caffe-parser"))
    assert net.verify(ours_but_renamed).verdict == "inconclusive"


def test_external_data(tmp_path):
    path = CLASSIFIER.convert(tmp_path)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights.data", size_threshold=64)
    assert CLASSIFIER.verify(path).passed
    (tmp_path / "weights.data").unlink()
    with pytest.raises(ConversionError, match=r"bad-model.*weights\.data"):
        CLASSIFIER.verify(path)


def test_dynamic_sizes_are_chosen_unless_the_model_or_the_input_settles_them(tmp_path):
    dynamic = {"input_shape": "data:N,3,H,W"}
    graph = CLASSIFIER.load(tmp_path, **dynamic)
    reports = {
        "[2, 3, 8, 8]": verify_model(graph, CLASSIFIER.convert(tmp_path)),
        "[2, 3, 96, 128]": verify_model(graph, CLASSIFIER.convert(tmp_path, **dynamic)),
        "[1, 3, 5, 6]": verify_model(graph, tmp_path / "net.onnx", {"data": np.ones((1, 3, 5, 6))}),
    }
    for shape, report in reports.items():
        assert report.passed
        assert shape in report.inputs[0]


def test_model_of_another_shape_is_refused(tmp_path):
    with pytest.raises(ConversionError, match=r"wrong-model.*\[1, 3, 8, 8\]"):
        CLASSIFIER.verify(CLASSIFIER.convert(tmp_path, input_shape="data:1,3,8,8"))


def test_the_real_outputs_are_judged_though_inner_values_have_their_names(tmp_path):
    def negate(model):
        model.graph.node.append(onnx.helper.make_node("Neg", ["prob"], ["out"]))
        model.graph.output[0].name = "out"

    model = edit(as_foreign(CLASSIFIER.convert(tmp_path), {}), negate)
    assert blamed(CLASSIFIER.verify(model)) == "prob"
    assert verify_model(CLASSIFIER.load(tmp_path, outputs="prob"), model).passed


def test_outputs_may_bear_the_names_of_their_layers(tmp_path):
    branches = (layer(x, "AbsVal", "data") + layer(f"last_{x}", "TanH", x, tops=x) for x in "ab")
    net = Net(data(2, 3) + "".join(branches))
    names = {"a@a": "a", "a": "last_a", "b@b": "b", "b": "last_b"}
    assert net.verify(as_foreign(net.convert(tmp_path), names)).passed
