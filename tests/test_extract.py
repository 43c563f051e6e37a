"""`extract` writes a prototxt that protobuf reads by Caffe's schema, and that converts as its source does."""

import numpy as np
import pytest
from google.protobuf import text_format

import caffe_parser
from caffe_parser._generated import caffe_pb2
from tests.caffemodel import chunk
from tests.frontend.test_prototxt import SAME_NET
from tests.frontend.test_saved_net import CLASH, GAIN, SAME_SAVED_NET
from tests.frontend.test_training_nets import BODY, DATA, LOSS, TRAINING_NETS, data
from tests.nets import TINY, TINY_NET, assert_is_tiny, layer, load, outputs, source, write
from tests.saved import PICTURES, SCORES, STRIPES, saved


def extracted(folder, net, weights=None, **options):
    caffe_parser.extract(*write(folder, net, weights), folder / "deploy.prototxt", **options)
    return (folder / "deploy.prototxt").read_text("utf-8")


def parsed(text):
    return text_format.Parse(text, caffe_pb2.NetParameter())


SOURCES = {**SAME_NET, **TRAINING_NETS, **SAME_SAVED_NET}


@pytest.mark.parametrize("form", SOURCES)
def test_each_form_gives_a_clean_deploy_net(tmp_path, form):
    text = extracted(tmp_path, SOURCES[form], None if form in SAME_SAVED_NET else TINY.weights())
    assert_is_tiny(tmp_path, text)
    assert not [word for word in ("include", "phase", "filler", "lr", "CUDNN", "Split", "label") if word in text]
    if form not in ("gbk name", "truth values and enums as any number"):  # Python's protobuf is stricter than Caffe's
        assert parsed(text).layer[0].type == "Input"


def test_a_real_snapshot(tmp_path):
    text = extracted(tmp_path, STRIPES.read_bytes(), input_shape="data:2,1,16,16")
    assert "\n# The data layer `data` had transform_param { scale: 0.00390625" in text
    np.testing.assert_allclose(outputs(load(tmp_path, text, STRIPES), {"data": PICTURES})["score"], SCORES, rtol=1e-4)


def test_answers_are_written_into_it(tmp_path):
    assert "round_mode: FLOOR" in extracted(tmp_path, CLASH, fork="bvlc")
    net = DATA + BODY.replace("eps: 0.001", "eps: 0.001 use_global_stats: false") + LOSS
    assert_is_tiny(tmp_path, extracted(tmp_path, net, TINY.weights(), set="BatchNorm.statistics=stored"))


def test_a_layer_that_is_not_known_here_is_copied(tmp_path):
    net = source(1, 3, 8, 8) + layer("y", "Wobble", "x", more="wobble_param { rate: 2 } loss_weight: 0")
    summary = caffe_parser.extract(*write(tmp_path, net), tmp_path / "deploy.prototxt")
    assert "it needs a Caffe that has `Wobble`" in summary.notes
    assert " ".join((tmp_path / "deploy.prototxt").read_text().partition("\n")[2].split()) == (
        'input: "x" input_dim: 1 input_dim: 3 input_dim: 8 input_dim: 8 '
        'layer { name: "y" type: "Wobble" bottom: "x" top: "y" wobble_param { rate: 2 } }'
    )


@pytest.mark.parametrize(("kind", "written"), [("RELU", 'type: "ReLU"'), ("WOBBLE", "layers {")])
def test_the_older_form_stays_only_for_a_fork(tmp_path, kind, written):
    net = f'input: "x" input_dim: [1, 1, 2, 2] layers {{ name: "y" type: {kind} bottom: "x" top: "y" }}'
    assert written in extracted(tmp_path, net)


def test_shared_blobs_and_fixed_fillers_stay(tmp_path):
    fixed = 'num_output: 2 bias_term: false weight_filler { type: "constant" value: 3 }'
    more = f'param {{ name: "w" lr_mult: 0 }} inner_product_param {{ {fixed} }}'
    net = source(1, 2) + layer("a", "InnerProduct", "x", more=more) + layer("y", "InnerProduct", "a", more=more)
    text = extracted(tmp_path, net)
    assert [each.param[0].name for each in parsed(text).layer[1:]] == ["w", "w"]
    assert outputs(load(tmp_path, text), {"x": np.ones((1, 2), "f4")})["y"].tolist() == [[36, 36]]


def test_a_top_that_is_not_wanted_is_no_output(tmp_path):
    text = extracted(tmp_path, source(1, 4) + layer("cut", "Slice", "x", "a b") + layer("y", "ReLU", "a"), outputs="y")
    assert (parsed(text).layer[-1].type, list(load(tmp_path, text).outputs)) == ("Silence", ["y"])


def test_dummy_data_may_give_an_input_and_a_constant(tmp_path):
    fillers = 'dummy_data_param { shape { dim: 2 } data_filler { type: "gaussian" } data_filler { value: 5 } }'
    text = extracted(tmp_path, data("DummyData", fillers, "x c") + layer("y", "Eltwise", "x c"))
    assert outputs(load(tmp_path, text), {"x": np.float32([1, 2])})["y"].tolist() == [6, 7]


def test_names_stay_text(tmp_path):
    net = saved((source(1) + layer("y", "ReLU", "x")).replace('"x"', '"a\\" } #\\n"'), {})
    assert parsed(extracted(tmp_path, net)).layer[1].bottom == ['a" } #\n']


REFUSED = {
    "no shape": (data("HDF5Data") + BODY + LOSS, {}, "input-shape"),
    "a dynamic size": (TINY_NET, {"input_shape": "data:N,3,8,8"}, "bad-option"),
    "an option that a prototxt cannot hold": (TINY_NET, {"mean": "1,2,3"}, "bad-option"),
    "statistics after an unknown layer": (
        DATA
        + layer("odd", "Wobble", "data")
        + layer("y", "BatchNorm", "odd", more="batch_norm_param { use_global_stats: false }"),
        {"input_shape": "data:1,3,8,8"},
        "ambiguous-net",
    ),
    "two meanings": (CLASH, {}, "ambiguous-field"),
    "no name for a field of an unknown layer": (GAIN, {}, "unknown-field"),
    "or of a known one": (saved(TINY_NET, TINY.weights(), more={"pool1": chunk(4321, b"")}), {}, "unknown-field"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_nothing_is_written_that_could_be_wrong(tmp_path, case):
    net, options, code = REFUSED[case]
    with pytest.raises(caffe_parser.ConversionError) as caught:
        extracted(tmp_path, net, **options)
    assert [problem.code for problem in caught.value.diagnostics] == [code]
    assert not (tmp_path / "deploy.prototxt").exists()


@pytest.mark.parametrize("name", ["net.prototxt", "other.caffemodel", "net.onnx"])
def test_no_model_is_overwritten(tmp_path, name):
    with pytest.raises(caffe_parser.ConversionError, match="cannot-write"):
        caffe_parser.extract(*write(tmp_path), tmp_path / name)


def test_only_its_own_unedited_prototxt_is_replaced(tmp_path):
    first = extracted(tmp_path, TINY_NET)
    second = extracted(tmp_path, TINY_NET, outputs="conv1")
    assert first != second
    for work in (TINY_NET, second + layer("mine", "Softmax", "conv1")):
        (tmp_path / "deploy.prototxt").write_text(work)
        with pytest.raises(caffe_parser.ConversionError, match="the file exists"):
            extracted(tmp_path, TINY_NET)
        assert (tmp_path / "deploy.prototxt").read_text() == work
