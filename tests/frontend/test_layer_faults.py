"""What Caffe refuses, or computes wrongly, is refused with the layer's name."""

import pytest

from caffe_parser import limits
from tests.nets import assert_refused, layer, source

X = source(2, 6, 9, 11)
FAULTS = [
    ("Convolution", "convolution_param { num_output: 4 kernel_size: 3 group: 4 }", "invalid-layer", "group"),
    ("Convolution", "convolution_param { num_output: 4 kernel_h: 3 }", "invalid-layer", "kernel_w"),
    ("Convolution", "convolution_param { num_output: 4 kernel_size: 3 kernel_h: 3 }", "invalid-layer", "together"),
    ("Convolution", "convolution_param { num_output: 4 kernel_size: 13 }", "shape-mismatch", "holds nothing"),
    ("Convolution", "convolution_param { num_output: 4 kernel_size: 3 tf_pad: SAME }", "unknown-field", "tf_pad"),
    ("Pooling", "pooling_param { kernel_size: 2 pad: 2 }", "invalid-layer", "smaller"),
    ("Pooling", "pooling_param { kernel_size: 2 pool: STOCHASTIC }", "unsupported", "stochastic"),
    ("Pooling", "pooling_param { kernel_size: 1 stride: 3 pool: AVE }", "unsupported", "NaN"),
    ("Pooling", "pooling_param { global_pooling: true kernel_size: 2 }", "invalid-layer", "global"),
    ("SPP", "spp_param { pyramid_height: 4 }", "shape-mismatch", "8 bins"),
    ("Reshape", "", "invalid-reshape", "no shape"),
    ("Reshape", "reshape_param { shape { dim: [5, -1] } }", "shape-mismatch", "cannot be reshaped"),
    ("Reshape", "reshape_param { shape { dim: 0 } axis: -1 }", "shape-mismatch", "lacks"),
    ("Reshape", f"reshape_param {{ shape {{ dim: {[1] * 40} }} num_axes: 0 }}", "too-large", "axes"),
    ("Tile", "tile_param { tiles: 2000000000 }", "too-large", "elements"),
    ("Softmax", "softmax_param { axis: 4 }", "shape-mismatch", "axis 4"),
    ("LRN", "lrn_param { local_size: 4 }", "invalid-layer", "odd"),
    ("Dropout", "dropout_param { sample_weights_test: true }", "ambiguous-dialect", "random"),
    ("Dropout", "phase: TRAIN", "ambiguous-dialect", "random"),
    ("Permute", "permute_param { order: [0, 0] }", "invalid-layer", "once"),
    ("Interp", "", "invalid-layer", "no size"),
    ("Interp", "interp_param { use_blob_size: true zoom_factor: 2 }", "invalid-layer", "use_blob_size"),
    ("Eltwise", "eltwise_param { operation: PROD }", "invalid-layer", "one bottom"),
]


@pytest.mark.parametrize(("kind", "param", "code", "word"), FAULTS)
def test_bad_parameters(tmp_path, kind, param, code, word):
    assert_refused(tmp_path, code, [word, "`y`", ":2"], X + layer("y", kind, "x", more=param), fill_missing=True)


@pytest.mark.parametrize(
    ("layers", "code", "word"),
    [
        (source(2, 6, 9, 1, name="b") + layer("y", "Eltwise", "x b"), "shape-mismatch", "[2, 6, 9, 1]"),
        (
            source(2, 1, name="b") + layer("y", "Scale", "x b", more="scale_param { axis: 0 }"),
            "shape-mismatch",
            "operand",
        ),
        (layer("a", "TanH", "x") + layer("y", "Eltwise", "a x", "a"), "invalid-layer", "in place"),
        (layer("y", "Flatten", "x", "x"), "invalid-layer", "in place"),
        (layer("a", "TanH", "x") + layer("y", "ReLU", "x", "x"), "invalid-layer", "after another layer"),
        (layer("a", "TanH", "x") + layer("y", "ReLU", "x", "a"), "invalid-layer", "already a blob"),
    ],
)
def test_bad_wiring(tmp_path, layers, code, word):
    assert_refused(tmp_path, code, [word, "`y`"], X + layers)


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"input_shape": "image:1,3,8,8"}, "unknown-blob", ["image", "`x`"]),
        ({"outputs": "yy"}, "unknown-blob", ["yy", "`y`"]),
        ({"set": "z.dialect=ssd"}, "bad-setting", ["no layer `z`"]),
        ({"set": "y.dialect=ssd"}, "bad-setting", ["no setting `dialect`"]),
        ({"input_shape": "x:N,6,9,11"}, "size-pinned", ["`y`"]),
        ({"opsett": 11}, "bad-option", ["`opset`"]),
    ],
)
def test_options_that_do_not_fit_the_net(tmp_path, options, code, words):
    net = X + layer("y", "Reshape", "x", more="reshape_param { shape { dim: [2, 594] } }")
    assert_refused(tmp_path, code, words, net, **options)


def test_priors_that_do_not_add_up_point_to_the_forks(tmp_path):
    net = (
        X
        + source(2, 800, name="loc")
        + source(2, 400, name="conf")
        + layer("p", "PriorBox", "x x", more="prior_box_param { min_size: 3 }")
        + layer("y", "DetectionOutput", "loc conf p", more="detection_output_param { num_classes: 2 }")
    )
    assert_refused(tmp_path, "priors-mismatch", ["99 priors", "800", "--fork"], net)


def test_statistics_past_the_limit_are_not_folded_in_memory(tmp_path):
    net = source(1, limits.FOLDED_ELEMENTS + 1) + layer("a", "BatchNorm", "x") + layer("y", "Scale", "a")
    assert_refused(tmp_path, "too-large", ["`a`", "16,777,216"], net, {"other": [[1]]}, fill_missing=True)
