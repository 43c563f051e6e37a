"""One name, several meanings: the evidence chooses, the summary says which, and nothing is guessed."""

import numpy as np
import pytest

from tests.nets import assert_refused, layer, load, outputs, source
from tests.tables import BY_NAME

X = np.random.default_rng(0).uniform(-2, 2, (2, 3, 4, 5)).astype("f4")
MEAN, VARIANCE, GAIN, OFFSET = np.random.default_rng(1).uniform(0.5, 2, (4, 3))


def run(folder, kind, more="", blobs=(), **options):
    graph = load(folder, source(*X.shape) + layer("y", kind, "x", more=more), {"y": blobs}, **options)
    return outputs(graph, {"x": X})["y"], " ".join(graph.notes)


def normalized(factor):
    mean, variance, gain, offset = (values[:, None, None] for values in (MEAN, VARIANCE, GAIN, OFFSET))
    return gain * (X - mean / factor) / np.sqrt(variance / factor + 1e-5) + offset


@pytest.mark.parametrize(
    ("more", "blobs", "options", "dialect", "factor"),
    [
        ("batch_norm_param { scale_bias: true }", [MEAN, VARIANCE, [4], GAIN, OFFSET], {}, "nvcaffe", 1),
        ("", [GAIN, OFFSET, MEAN, VARIANCE, [4]], {}, "nvcaffe", 1),
        ("", [MEAN, VARIANCE, [1], GAIN, OFFSET], {}, "nvcaffe", 1),
        ("batch_norm_param { engine: MKLDNN }", [MEAN, VARIANCE, [4], GAIN, OFFSET], {}, "intel", 4),
        ("", [MEAN, VARIANCE, [4], GAIN, OFFSET], {"set": "BatchNorm.dialect=intel"}, "intel", 4),
    ],
)
def test_batch_norm_with_five_blobs(tmp_path, more, blobs, options, dialect, factor):
    y, notes = run(tmp_path, "BatchNorm", more, blobs, **options)
    np.testing.assert_allclose(y, normalized(factor), atol=1e-5)
    assert f"dialect {dialect}" in notes


def test_five_blobs_whose_meanings_differ_are_not_guessed(tmp_path):
    net, weights = source(*X.shape) + layer("y", "BatchNorm", "x"), {"y": [MEAN, VARIANCE, [4], GAIN, OFFSET]}
    assert_refused(tmp_path, "ambiguous-dialect", ["--set y.dialect", "nvcaffe", "intel"], net, weights)
    assert_refused(tmp_path, "ambiguous-dialect", ["no dialect `amd`"], net, weights, set="y.dialect=amd")


@pytest.mark.parametrize(("dialect", "fourth"), [("pspnet", VARIANCE), ("happynear", (VARIANCE + 1e-5) ** -0.5)])
def test_bn_with_four_blobs_must_be_chosen(tmp_path, dialect, fourth):
    blobs = [values[None] for values in (GAIN, OFFSET, MEAN, fourth)]
    net = source(*X.shape) + layer("y", "BN", "x")
    assert_refused(tmp_path, "ambiguous-dialect", [dialect, "bn_layer.cpp"], net, {"y": blobs})
    for options in ({"fork": dialect}, {"set": f"BN.dialect={dialect}"}):
        y, notes = run(tmp_path, "BN", blobs=blobs, **options)
        np.testing.assert_allclose(y, normalized(1), atol=1e-5)
        assert f"dialect {dialect}" in notes


def test_without_weights_bn_is_any_forks(tmp_path):
    net = source(*X.shape) + layer("y", "BN", "x")
    assert_refused(tmp_path, "ambiguous-dialect", ["segnet"], net, fill_missing=True)


@pytest.mark.parametrize(
    ("kind", "dialect", "expected"),
    [
        ("Normalize", "tsn", X / np.sqrt((X**2).sum((1, 2, 3), keepdims=True))),
        ("Normalize", "happynear", X / np.sqrt((X**2).sum(1, keepdims=True))),
        ("Upsample", "darknet", X),
        ("Upsample", "ascend", X.repeat(2, 2).repeat(2, 3)),
    ],
)
def test_a_layer_with_no_field_and_no_blob_must_be_chosen(tmp_path, kind, dialect, expected):
    assert_refused(tmp_path, "ambiguous-dialect", [dialect, "note: "], source(*X.shape) + layer("y", kind, "x"))
    np.testing.assert_allclose(run(tmp_path, kind, set=f"y.dialect={dialect}")[0], expected, atol=1e-5)


def test_normalize_of_a_vector_is_the_same_in_every_fork(tmp_path):
    y = outputs(load(tmp_path, source(1, 2) + layer("y", "Normalize", "x")), {"x": np.float32([[3, 4]])})["y"]
    np.testing.assert_allclose(y.ravel(), [0.6, 0.8], rtol=1e-6)


def cropping(pad, between="", more=""):
    fields = f"convolution_param {{ num_output: 1 kernel_size: 1 pad: {pad} bias_term: false }}"
    activation = layer("act", between, "c", "c") if between else ""
    start = source(1, 1, 4, 4) + layer("c", "Convolution", "x", more=fields)
    return start + activation + layer("y", "Crop", "c x", more=more), {"c": [np.ones((1, 1, 1, 1))]}


@pytest.mark.parametrize("between", ["", "ReLU", "ReLU6", "Swish", "Mish"])
def test_a_crop_without_offsets_must_be_chosen_where_aligning_would_differ(tmp_path, between):
    assert_refused(tmp_path, "ambiguous-dialect", ["bvlc for", "fcn for", "HED"], *cropping(2, between))
    assert load(tmp_path, *cropping(0, between)).notes == []


@pytest.mark.parametrize(
    ("more", "options", "shift"),
    [("crop_param { axis: 2 }", {}, 2), ("", {"fork": "bvlc"}, 2), ("", {"fork": "fcn"}, 0)],
)
def test_a_crop_starts_at_the_corner_or_aligns(tmp_path, more, options, shift):
    x = np.arange(16, dtype="f4").reshape(1, 1, 4, 4)
    y = outputs(load(tmp_path, *cropping(2, more=more), **options), {"x": x})["y"]
    np.testing.assert_array_equal(y[0, 0], np.pad(x[0, 0], shift)[:4, :4])


@pytest.mark.parametrize("is_older", [False, True])
def test_the_nets_other_batch_norms_tell_the_order_of_one_with_one_channel(tmp_path, is_older):
    def blobs(count):
        statistics, affine = [MEAN[:count], VARIANCE[:count], [1]], [GAIN[:count], OFFSET[:count]]
        return [*affine, *statistics] if is_older else [*statistics, *affine]

    narrow = source(2, 1, 4, 5, name="one") + layer("y", "BatchNorm", "one")
    graph = load(tmp_path, narrow + source(*X.shape) + layer("z", "BatchNorm", "x"), {"y": blobs(1), "z": blobs(3)})
    np.testing.assert_allclose(outputs(graph, {"one": X[:, :1], "x": X})["y"], normalized(1)[:, :1], atol=1e-5)
    assert_refused(tmp_path, "ambiguous-dialect", ["nvcaffe-0.15"], narrow, {"y": blobs(1)})


def test_nvcaffe_takes_no_epsilon_below_its_least(tmp_path):
    blobs = [np.zeros(3), np.zeros(3), [1], np.ones(3), np.zeros(3)]
    y, _ = run(tmp_path, "BatchNorm", "batch_norm_param { scale_bias: true eps: 1e-9 }", blobs)
    np.testing.assert_allclose(y, X / np.sqrt(1e-5), rtol=1e-5)


def test_set_wins_over_fork_and_an_unknown_fork_is_named(tmp_path):
    assert run(tmp_path, "Upsample", fork="ascend", set="y.dialect=darknet")[0].shape == X.shape
    assert_refused(tmp_path, "bad-option", ["did you mean `nvcaffe`", "segnet"], fork="nvcafe")


def test_a_forks_layer_must_read_every_message_that_it_carries(tmp_path):
    more = "upsample_param { scale: 2 } dropout_param { dropout_ratio: 0.5 }"
    net = source(*X.shape) + layer("y", "Upsample", "x", more=more)
    assert_refused(tmp_path, "unread-field", ["dropout_param.dropout_ratio"], net)
    net = source(*X.shape) + layer("y", "Upsample", "x", more="interp_param { zoom_factor: 2 }")
    assert_refused(tmp_path, "unknown-field", ["interp_param"], net)
    np.testing.assert_array_equal(run(tmp_path, "AbsVal", "dropout_param { dropout_ratio: 0.5 }")[0], abs(X))


@pytest.mark.parametrize(
    ("kind", "more", "expected"),
    [
        ("Upsample", "upsample_param { stride: 3 scale: 0.5 }", 0.5 * X.repeat(3, 2).repeat(3, 3)),
        ("ELU", "elu_param { alpha: 2 lambda: 3 }", 3 * np.where(X > 0, X, 2 * np.expm1(X))),
        ("ReLU6", "relu6_param { negative_slope: 0.1 threshold: 1 }", np.minimum(np.maximum(X, 0.1 * X), 1)),
        ("Reverse", "reverse_param { axis: [1, 3] }", X[:, ::-1, :, ::-1]),
    ],
)
def test_fork_fields_against_their_formulas(tmp_path, kind, more, expected):
    np.testing.assert_allclose(run(tmp_path, kind, more)[0], expected, atol=1e-5)


def test_interp_takes_its_size_from_a_second_bottom(tmp_path):
    net = source(1, 1, 2, 2) + source(1, 5, 3, 5, name="like") + layer("y", "Interp", "x like")
    inputs = {"x": np.array([[[[0, 4], [8, 12]]]], "f4"), "like": np.zeros((1, 5, 3, 5), "f4")}
    expected = np.arange(5) + 4 * np.arange(3)[:, None]
    np.testing.assert_allclose(outputs(load(tmp_path, net), inputs)["y"][0, 0], expected, atol=1e-6)


def test_roi_align_without_sampling_ratio_must_be_chosen(tmp_path):
    case = BY_NAME["roi-align-adaptive"]
    net = case.row["net"].replace("sampling_ratio: 0", "")
    assert_refused(tmp_path, "ambiguous-dialect", ["caffe2", "maxima"], net)
    case.check(outputs(load(tmp_path, net, set="y.dialect=caffe2"), case.inputs()))


def test_faster_rcnn_settings_are_shown_and_can_be_set(tmp_path):
    case = BY_NAME["proposal-python"]
    usual, fewer = (load(tmp_path, case.row["net"], set=given) for given in ({}, {"y.post_nms_topn": 10}))
    assert "pre_nms_topn=6000 post_nms_topn=300 nms_thresh=0.7 min_size=16" in usual.notes[0]
    np.testing.assert_array_equal(outputs(fewer, case.inputs())["y"], outputs(usual, case.inputs())["y"][:10])
    assert_refused(tmp_path, "bad-setting", ["many"], case.row["net"], set="y.post_nms_topn=many")
    assert_refused(tmp_path, "bad-setting", ["`post_nms_topn`"], case.row["net"], set="y.post_nms=1")


def test_ratios_in_param_str_are_not_ignored(tmp_path):
    net = BY_NAME["proposal-python"].row["net"].replace('16"', "16\\n'ratios': [1, 2, 3]\"")
    assert_refused(tmp_path, "ambiguous-dialect", ["--set y.ratios="], net)


TORCH_POOLING = "pooling_param { kernel_size: 2 stride: 2 torch_pooling: true }"


@pytest.mark.parametrize(("dialect", "width"), [("torch", 2), ("nvcaffe", 3)])
def test_torch_pooling_rounds_as_chosen(tmp_path, dialect, width):
    y, _ = run(tmp_path, "Pooling", TORCH_POOLING, set=f"Pooling.dialect={dialect}")
    assert y.shape == (2, 3, 2, width)


def test_torch_pooling_is_not_guessed(tmp_path):
    net = source(*X.shape) + layer("y", "Pooling", "x", more=TORCH_POOLING)
    assert_refused(tmp_path, "ambiguous-dialect", ["torch for", "nvcaffe for"], net)


def test_a_v1_crop_aligns_its_bottoms(tmp_path):
    net = """input: "x" input_dim: [1, 1, 4, 5]
        layers { name: "c" type: CONVOLUTION bottom: "x" top: "c"
                 convolution_param { num_output: 1 kernel_size: 1 pad: 2 bias_term: false } }
        layers { name: "y" type: CROP bottom: "c" bottom: "x" top: "y" }"""
    graph = load(tmp_path, net, {"c": [np.ones((1, 1, 1, 1))]})
    np.testing.assert_array_equal(outputs(graph, {"x": X[:1, :1]})["y"], X[:1, :1])


@pytest.mark.parametrize("fields", ["use_blob_size: true", "use_blob_size: true zoom_factor: 2"])
def test_use_blob_size_takes_the_second_bottoms_size(tmp_path, fields):
    net = source(1, 1, 1, 2) + source(1, 1, 1, 5, name="like")
    graph = load(tmp_path, net + layer("y", "Interp", "x like", more=f"interp_param {{ {fields} }}"))
    y = outputs(graph, {"x": np.array([[[[0, 4]]]], "f4"), "like": X[:1, :1, :1]})["y"]
    np.testing.assert_allclose(y, [[[[0, 1, 2, 3, 4]]]], atol=1e-6)


@pytest.mark.parametrize("other_blobs", [[], [MEAN, VARIANCE, [1]]], ids=["unused", "stock"])
def test_a_batch_norm_that_stock_caffe_reads_speaks_for_no_fork(tmp_path, other_blobs):
    weights = {"y": [MEAN, VARIANCE, [4], GAIN, OFFSET], "z": other_blobs}
    net = source(*X.shape) + layer("y", "BatchNorm", "x") + layer("z", "BatchNorm", "x")
    wanted = "y,z" if other_blobs else "y"
    assert_refused(tmp_path, "ambiguous-dialect", ["intel"], net, weights, outputs=wanted)
    for text, options in (('engine: "MKLDNN"\n' + net, {}), (net, {"set": "BatchNorm.dialect=intel"})):
        graph = load(tmp_path, text, weights, outputs=wanted, **options)
        np.testing.assert_allclose(outputs(graph, {"x": X})["y"], normalized(4), atol=1e-5)


def test_torch_pooling_is_asked_about_only_where_it_changes_the_rounding(tmp_path):
    for fields in ("kernel_size: 2 torch_pooling: false", "global_pooling: true torch_pooling: true"):
        net = source(*X.shape) + layer("z", "Pooling", "x", more=f"pooling_param {{ {fields} }}")
        assert list(load(tmp_path, net).outputs) == ["z"]
        assert_refused(tmp_path, "ambiguous-dialect", ["`y`"], net + layer("y", "Pooling", "x", more=TORCH_POOLING))
