"""The net for inference within a training net, and its input's shape."""

import numpy as np
import pytest

from caffe_parser.check import check_net
from tests.nets import TINY, TINY_NET, assert_is_tiny, assert_refused, layer, load, source, write

BODY = TINY_NET[TINY_NET.index('layer {\n  name: "conv1"') :]
LOSS = layer("loss", "SoftmaxWithLoss", "score label")
TRAIN = "include { phase: TRAIN }"
CROP = "transform_param { crop_size: 8 }"


def data(kind, more="", tops="data label"):
    return layer("in", kind, "", tops, more)


def python(name, kind, bottoms, tops=None, more=""):
    return layer(name, "Python", bottoms, tops, f'python_param {{ module: "mine" layer: "{kind}" }} {more}')


def ones(**shapes):
    return {name: [np.ones(shape), np.ones(shape[0])] for name, shape in shapes.items()}


def conv(more=""):
    return layer("conv", "Convolution", "data", more=f"convolution_param {{ num_output: 2 kernel_size: 3 {more} }}")


SCORE = layer("score", "InnerProduct", "conv", more="inner_product_param { num_output: 5 }") + LOSS
DATA = data("Data", f"{CROP} {TRAIN} data_param {{ batch_size: 64 }}")
RESIZE = "transform_param { resize_param { prob: 1 height: 8 width: 8 } }"
TRAINING_NETS = {
    "data that only TRAIN has": DATA + BODY + LOSS,
    "a resize": data("ImageData", f"{TRAIN} image_data_param {{ new_height: 8 new_width: 8 }}") + BODY + LOSS,
    "a fork's data layer": data("AnnotatedData", f"{TRAIN} {RESIZE}") + BODY + LOSS,
    "a python loss": DATA + BODY + python("loss", "FocalLossLayer", "score label"),
    "a loss by its weight": DATA + BODY + layer("loss", "Margin", "score label", more="loss_weight: 1"),
    "layers that only feed a loss": DATA
    + BODY
    + python("target", "OneHot", "label")
    + layer("gap", "Eltwise", "score target")
    + layer("loss", "EuclideanLoss", "gap target"),
    "weights that only TRAIN has": DATA + BODY.replace('type: "BatchNorm"', f'type: "BatchNorm" {TRAIN}') + LOSS,
}


@pytest.mark.parametrize("form", TRAINING_NETS)
def test_the_deploy_net_is_found(tmp_path, form):
    graph = assert_is_tiny(tmp_path, TRAINING_NETS[form])
    assert (list(graph.inputs), list(graph.outputs)) == (["data"], ["score"])
    assert any("`data` is taken to be [1, 3, 8, 8]" in note for note in graph.notes)


def test_a_python_loss_is_left_out_though_its_source_is_there(tmp_path):
    (tmp_path / "mine.py").write_text("raise RuntimeError('this needs the data set')")
    graph = assert_is_tiny(tmp_path, TRAINING_NETS["a python loss"], python_path=tmp_path)
    assert (list(graph.inputs), list(graph.outputs)) == (["data"], ["score"])


def test_a_data_layer_for_test_wins(tmp_path):
    both = DATA.replace("crop_size: 8", "crop_size: 7") + data("Data", f"{CROP} include {{ phase: TEST }}")
    assert_is_tiny(tmp_path, both + BODY + LOSS)


def test_weights_that_fit_one_square_give_the_shape(tmp_path):
    net = python("in", "Reader", "", "data label") + conv() + SCORE
    graph = load(tmp_path, net, ones(conv=(2, 4, 3, 3), score=(5, 2 * 9 * 9)))
    assert graph.inputs["data"].shape == (1, 4, 11, 11)
    assert any("what its code does to the data is not applied" in note for note in graph.notes)


def test_weights_give_a_vector_s_length(tmp_path):
    net = data("HDF5Data") + SCORE.replace('"conv"', '"data"')
    assert load(tmp_path, net, ones(score=(5, 13))).inputs["data"].shape == (1, 13)


SIZED_BY_CODE = python("in", "Reader", "", "data label").replace(" }", " param_str: \"{'crop_size': (40, 24)}\" }", 1)
QUESTIONS = {  # the net, the shape of its InnerProduct's weights, and the words of the question
    "a range of sizes": (data("HDF5Data") + conv("stride: 4") + SCORE, 98, ["27 to 30", "data:1,1,28,28"]),
    "no square": (data("HDF5Data") + conv() + SCORE, 2 * 6 * 7, ["no square", "data:1,1,8,9"]),
    "any size": (data("HDF5Data") + conv() + layer("loss", "EuclideanLoss", "conv label"), 1, ["data:1,1,224,224"]),
    "a crop that the weights deny": (DATA + conv() + SCORE, 2 * 81, ["does not settle", "data:1,1,11,11"]),
    "python's settings": (SIZED_BY_CODE + conv() + layer("loss", "EuclideanLoss", "conv label"), 1, ["1,1,40,24"]),
    "a crop of an unknown kind": (
        data("VideoData", "video_data_param { new_height: 9 new_width: 9 crop_ratio: 0.8 }") + conv(),
        1,
        ["does not settle", "data:1,1,9,9"],
    ),
    "a resize that keeps the ratio": (
        data("AnnotatedData", RESIZE.replace("prob: 1", "resize_mode: FIT_SMALL_SIZE")) + conv(),
        1,
        ["does not settle", "data:1,1,8,8"],
    ),
}


@pytest.mark.parametrize("case", QUESTIONS)
def test_a_shape_that_the_files_leave_open_is_asked_for_with_one_that_fits(tmp_path, case):
    net, values, words = QUESTIONS[case]
    weights = ones(conv=(2, 1, 3, 3), score=(5, values))
    assert_refused(tmp_path, "input-shape", words, net, weights)
    (question,) = check_net(*write(tmp_path, net, weights)).problems
    assert load(tmp_path, net, weights, input_shape=question.help.split()[-1]).outputs


def test_a_fault_of_the_weights_is_not_hidden_by_a_stated_size(tmp_path):
    net = data("Data", f"{TRAIN} transform_param {{ crop_size: 8 mean_value: [1, 2, 3] }}") + BODY + LOSS
    assert_refused(tmp_path, "weights-mismatch", ["`score`"], net.replace("output: 5", "output: 7"), TINY.weights())


@pytest.mark.parametrize("options", [{}, {"input_shape": "data:1,3,8,8"}])
def test_a_net_for_train_alone_does_not_say_which_statistics_inference_takes(tmp_path, options):
    net = DATA + BODY.replace("eps: 0.001", "eps: 0.001 use_global_stats: false") + LOSS
    assert_refused(tmp_path, "ambiguous-net", ["BatchNorm.statistics=stored"], net, TINY.weights(), **options)
    assert_is_tiny(tmp_path, net, set="BatchNorm.statistics=stored", **options)
    graph = load(tmp_path, net, TINY.weights(), set="norm1.statistics=batch", **options)
    assert "BatchStandardize" in {node.type for node in graph.nodes}


def test_a_step_that_only_train_has_is_a_question(tmp_path):
    net = DATA + layer("gain", "Power", "data", "data", f"{TRAIN} power_param {{ scale: 2 }}") + BODY + LOSS
    assert_refused(tmp_path, "ambiguous-net", ["gain.keep=true"], net, TINY.weights())
    assert_is_tiny(tmp_path, net, set="gain.keep=false")
    assert "Power" in {node.type for node in load(tmp_path, net, TINY.weights(), set="gain.keep=true").nodes}


def test_weights_that_only_train_has_are_not_dropped_for_a_given_shape(tmp_path):
    net, shape = TRAINING_NETS["weights that only TRAIN has"], "data:1,3,8,8"
    assert_refused(tmp_path, "ambiguous-net", ["norm1.keep=true"], net, TINY.weights(), input_shape=shape)
    assert_is_tiny(tmp_path, net, input_shape=shape, set="norm1.keep=true")


def test_an_unknown_layer_that_is_no_loss_is_not_left_out(tmp_path):
    net = DATA + BODY + layer("odd", "Wobble", "score") + layer("loss", "SoftmaxWithLoss", "odd label")
    assert_refused(tmp_path, "unknown-layer", ["Wobble"], net, TINY.weights())


def test_an_unknown_layer_with_no_bottoms_may_be_a_constant(tmp_path):
    net = source(1, 3) + python("anchors", "Grid", "") + layer("y", "Eltwise", "x anchors")
    assert_refused(tmp_path, "unknown-layer", ["Grid"], net)


@pytest.mark.parametrize("bottoms", ["sum truth", "truth sum"])
def test_an_input_that_is_added_at_the_end_is_no_label(tmp_path, bottoms):
    net = data("HDF5Data", tops="data base truth") + conv() + layer("sum", "Eltwise", "conv base")
    net += layer("loss", "EuclideanLoss", bottoms)
    assert_refused(tmp_path, "input-shape", ["base:1,2,3,3"], net, ones(conv=(2, 1, 3, 3)), input_shape="data:1,1,5,5")


def test_every_prediction_that_a_loss_reads_is_an_output(tmp_path):
    boxes = layer("boxes", "Flatten", "pool1")
    graph = load(tmp_path, DATA + BODY + boxes + layer("loss", "MultiBoxLoss", "boxes score label"), TINY.weights())
    assert list(graph.outputs) == ["boxes", "score"]


def test_a_second_stage_takes_all_regions_and_not_training_s_sample(tmp_path):
    net = (
        source(1, 2, 8, 8, name="data")
        + source(3, 5, name="all_rois")
        + source(1, 5, name="gt_boxes")
        + python("sample", "ProposalTargetLayer", "all_rois gt_boxes", "rois labels")
        + layer("pool", "ROIPooling", "data rois", more="roi_pooling_param { pooled_h: 2 pooled_w: 2 }")
        + layer("score", "InnerProduct", "pool", more="inner_product_param { num_output: 5 }")
        + layer("loss", "SoftmaxWithLoss", "score labels")
    )
    graph = load(tmp_path, net, ones(score=(5, 8)))
    assert (list(graph.inputs), graph.outputs["score"].shape) == (["data", "all_rois"], (3, 5))


@pytest.mark.parametrize("filler", ["", 'data_filler { type: "constant" value: 0.01 }'])
def test_constant_data_does_not_make_a_model_with_no_input(tmp_path, filler):
    shapes = "shape { dim: 1 dim: 3 dim: 8 dim: 8 } shape { dim: 1 }"
    net = data("DummyData", f"dummy_data_param {{ {shapes} {filler} }}") + BODY + LOSS
    (problem,) = check_net(*write(tmp_path, net)).problems
    assert (problem.code, problem.help.split()[-1]) == ("input-shape", "data:1,3,8,8")
    assert list(load(tmp_path, net, fill_missing=True, input_shape="data:1,3,8,8").inputs) == ["data"]
