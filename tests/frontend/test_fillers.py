import numpy as np
import pytest

from caffe_parser._generated.caffe_pb2 import FillerParameter
from caffe_parser.frontend.fillers import filled
from tests.nets import TINY, assert_refused, layer, load, source

SHAPE = (64, 32, 3, 3)


@pytest.mark.parametrize(
    ("filler", "mean", "deviation"),
    [
        (FillerParameter(type="uniform", min=2, max=5), 3.5, 3 / 12**0.5),
        (FillerParameter(type="gaussian", mean=1, std=2), 1, 2),
        (FillerParameter(type="gaussian", sparse=16), 0, 0.5),
        (FillerParameter(type="xavier"), 0, (1 / 288) ** 0.5),
        (FillerParameter(type="msra", variance_norm="FAN_OUT"), 0, (2 / 576) ** 0.5),
        (FillerParameter(type="positive_unitball"), 1 / 288, 2 / 288 / 12**0.5),
    ],
)
def test_random_fillers_have_caffes_moments_and_can_be_read_in_parts(filler, mean, deviation):
    tensor = filled(filler, SHAPE, seed=1)
    values = tensor.numpy().ravel()
    assert values.mean() == pytest.approx(mean, abs=0.03 * deviation)
    assert values.std() == pytest.approx(deviation, rel=0.04)
    np.testing.assert_array_equal(tensor.read(1000, 1500), values[1000:1500])


def test_the_later_bilinear_filler():
    kernel = filled(FillerParameter(type="bilinear"), (1, 1, 3, 3), 0, "bvlc-master").numpy()
    np.testing.assert_allclose(kernel[0, 0], np.outer([0.5, 1, 0.5], [0.5, 1, 0.5]))


def test_a_bilinear_kernel_on_which_releases_differ_is_not_guessed(tmp_path):
    param = 'convolution_param { num_output: 1 kernel_size: 3 bias_term: false weight_filler { type: "bilinear" } }'
    net = source(1, 1, 4, 4) + layer("up", "Deconvolution", "x", more=param)
    assert_refused(tmp_path, "ambiguous-dialect", ["--set up.dialect", "bvlc-1.0"], net)


@pytest.mark.parametrize("written", ["", "param { lr_mult: 0 }", "scale_param { filler { value: 2 } }"])
def test_a_filler_that_was_only_a_start_does_not_count(tmp_path, written):
    assert_refused(tmp_path, "missing-weights", ["`s`"], source(2, 3) + layer("s", "Scale", "x", more=written))


def test_fill_missing_lists_the_layers_that_it_filled(tmp_path):
    graph = load(tmp_path, weights={"conv1": TINY.weights()["conv1"]}, fill_missing=True)
    assert [note.split(":")[0] for note in graph.notes] == ["BatchNorm `norm1`", "InnerProduct `score`"]


def test_a_huge_filler_is_refused(tmp_path):
    net = source(1, 30_000) + layer("fc", "InnerProduct", "x", more="inner_product_param { num_output: 30000 }")
    assert_refused(tmp_path, "too-large", ["filler"], net, fill_missing=True)
