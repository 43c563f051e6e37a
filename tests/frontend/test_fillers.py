import numpy as np
import pytest

import caffe_parser
from tests.nets import TINY, assert_refused, layer, load, source, write

SHAPE = (64, 32, 3, 3)


def weights_of(folder, filler, shape):
    fields = f"num_output: {shape[0]} kernel_size: 3 bias_term: false weight_filler {{ {filler} }}"
    net = source(1, *shape[1:]) + layer("y", "Convolution", "x", more=f"convolution_param {{ {fields} }}")
    return load(folder, net, fill_missing=True).nodes[-1].inputs["filter"].constant


@pytest.mark.parametrize(
    ("filler", "mean", "deviation"),
    [
        ('type: "uniform" min: 2 max: 5', 3.5, 3 / 12**0.5),
        ('type: "gaussian" mean: 1 std: 2', 1, 2),
        ('type: "gaussian" sparse: 16', 0, 0.5),
        ('type: "xavier"', 0, (1 / 288) ** 0.5),
        ('type: "msra" variance_norm: FAN_OUT', 0, (2 / 576) ** 0.5),
        ('type: "positive_unitball"', 1 / 288, 2 / 288 / 12**0.5),
    ],
)
def test_random_fillers_have_caffes_moments_and_can_be_read_in_parts(tmp_path, filler, mean, deviation):
    tensor = weights_of(tmp_path, filler, SHAPE)
    values = tensor.numpy().ravel()
    assert values.mean() == pytest.approx(mean, abs=0.03 * deviation)
    assert values.std() == pytest.approx(deviation, rel=0.04)
    np.testing.assert_array_equal(tensor.read(1000, 1500), values[1000:1500])


def test_the_later_bilinear_filler(tmp_path):
    kernel = weights_of(tmp_path, 'type: "bilinear"', (1, 1, 3, 3)).numpy()
    np.testing.assert_allclose(kernel[0, 0], np.outer([0.5, 1, 0.5], [0.5, 1, 0.5]))


def test_a_bilinear_kernel_on_which_releases_differ_is_not_guessed(tmp_path):
    param = 'convolution_param { num_output: 1 kernel_size: 3 bias_term: false weight_filler { type: "bilinear" } }'
    net = source(1, 1, 4, 4) + layer("up", "Deconvolution", "x", more=param)
    assert_refused(tmp_path, "ambiguous-dialect", ["--set up.dialect", "bvlc-1.0"], net)


@pytest.mark.parametrize("written", ["", "param { lr_mult: 0 }", "scale_param { filler { value: 2 } }"])
def test_a_filler_that_was_only_a_start_does_not_count(tmp_path, written):
    assert_refused(tmp_path, "missing-weights", ["`s`"], source(2, 3) + layer("s", "Scale", "x", more=written))


def test_a_net_with_no_weights_and_no_fillers_can_be_verified(tmp_path):
    fields = "convolution_param { num_output: 4 kernel_size: 3 }"
    net = source(1, 3, 6, 6) + layer("c", "Convolution", "x", more=fields) + layer("y", "BatchNorm", "c")
    caffe_parser.convert(*write(tmp_path, net), tmp_path / "net.onnx", fill_missing=True, verify=True)
    assert "made-up values" in " ".join(load(tmp_path, net, fill_missing=True).notes)
    partly = load(tmp_path, net, {"y": [np.ones(4), np.ones(4), [1]]}, fill_missing=True)
    assert not partly.nodes[-1].operands[0].producer.inputs["filter"].constant.numpy().any()


def test_fill_missing_lists_the_layers_that_it_filled(tmp_path):
    graph = load(tmp_path, weights={"conv1": TINY.weights()["conv1"]}, fill_missing=True)
    assert [note.split(":")[0] for note in graph.notes] == ["BatchNorm `norm1`", "InnerProduct `score`"]


def test_a_huge_filler_is_refused(tmp_path):
    net = source(1, 30_000) + layer("fc", "InnerProduct", "x", more="inner_product_param { num_output: 30000 }")
    assert_refused(tmp_path, "too-large", ["filler"], net, fill_missing=True)


def test_a_fillers_unknown_field_counts_only_once_the_filler_is_used(tmp_path):
    fields = "inner_product_param { num_output: 1 bias_term: false weight_filler { type: 'gabor' waves: 3 } }"
    net = source(1, 2) + layer("y", "InnerProduct", "x", more=fields)
    assert load(tmp_path, net, {"y": [[[1, 2]]]}).outputs["y"].shape == (1, 1)
    assert_refused(tmp_path, "unknown-field", ["waves"], net, fill_missing=True)


def test_a_filler_of_an_unknown_name_is_refused_where_values_come_from_fillers(tmp_path):
    net = source(1, 2) + layer("y", "Scale", "x", more="scale_param { scale_filler { value: 3 } }")
    assert load(tmp_path, net, {"y": [[1, 2]]}).outputs["y"].shape == (1, 2)
    assert_refused(tmp_path, "unknown-field", ["scale_filler"], net, fill_missing=True)
    net = layer("y", "DummyData", "", more="dummy_data_param { shape { dim: 2 } filler { value: 1 } }")
    assert_refused(tmp_path, "unknown-field", ["filler"], net + layer("z", "TanH", "y"))
