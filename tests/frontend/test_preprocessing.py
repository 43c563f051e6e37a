"""A model with preprocessing built in equals the plain model on preprocessed input, at the borders too."""

import numpy as np
import pytest

from tests import caffemodel
from tests.nets import assert_refused, layer, load, outputs, source

CONV = "convolution_param { num_output: 2 kernel_size: 3 pad: 1 bias_term: false }"
NET = source(2, 3, 4, 5) + layer("y", "Convolution", "x", more=CONV)
RANDOM = np.random.default_rng(0)
WEIGHTS = {"y": [RANDOM.uniform(-1, 1, (2, 3, 3, 3))]}
PIXELS = RANDOM.uniform(0, 255, (2, 3, 4, 5)).astype("f4")
PICTURE = RANDOM.uniform(90, 130, (3, 7, 8)).astype("f4")
CHANNELS = np.array([104, 117, 123], "f4")[:, None, None]


def assert_preprocesses(folder, prepared, **options):
    expected = outputs(load(folder, NET, WEIGHTS), {"x": prepared.astype("f4")})["y"]
    actual = outputs(load(folder, NET, WEIGHTS, **options), {"x": PIXELS})["y"]
    np.testing.assert_allclose(actual, expected, atol=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize(
    ("options", "prepared"),
    [
        ({"mean": "104,117,123"}, PIXELS - CHANNELS),
        ({"mean": 127.5, "scale": "1/128"}, (PIXELS - 127.5) / 128),
        ({"mean": CHANNELS.ravel(), "scale": 0.017, "swap_rb": True}, (PIXELS[:, ::-1] - CHANNELS) * 0.017),
        ({"swap_rb": True}, PIXELS[:, ::-1]),
    ],
)
def test_numbers(tmp_path, options, prepared):
    assert_preprocesses(tmp_path, prepared, **options)


def test_a_larger_mean_picture_is_cropped_at_the_centre(tmp_path):
    np.save(tmp_path / "mean.npy", PICTURE)
    (tmp_path / "mean.binaryproto").write_bytes(caffemodel.legacy_blob(PICTURE))
    for name in ("mean.npy", "mean.binaryproto"):
        assert_preprocesses(tmp_path, PIXELS - PICTURE[:, 1:5, 1:6], mean=str(tmp_path / name))


def test_a_mean_that_does_not_fit(tmp_path):
    np.save(tmp_path / "mean.npy", PICTURE)
    assert_refused(tmp_path, "bad-preprocessing", ["[2]"], NET, WEIGHTS, mean="1,2")
    for shape in ("x:1,3,9,9", "x:1,3,H,W"):
        assert_refused(
            tmp_path, "bad-preprocessing", ["--mean 1"], NET, WEIGHTS, mean=tmp_path / "mean.npy", input_shape=shape
        )


def test_of_several_pictures_the_user_chooses(tmp_path):
    net = source(*PIXELS.shape) + source(*PIXELS.shape, name="z") + layer("y", "Eltwise", "x z")
    assert_refused(tmp_path, "bad-preprocessing", ["`x`, `z`", "preprocess=true"], net, scale=2)
    graph = load(tmp_path, net, scale=2, set="z.preprocess=true")
    np.testing.assert_allclose(outputs(graph, {"x": PIXELS, "z": PIXELS})["y"], 3 * PIXELS, rtol=1e-6)


@pytest.mark.parametrize("choice", ["z.preprocess=yes", "z.preprocess=True", "x.preprocess=false"])
def test_any_spelling_of_a_truth_value_chooses(tmp_path, choice):
    net = source(*PIXELS.shape) + source(*PIXELS.shape, name="z") + layer("y", "Eltwise", "x z")
    graph = load(tmp_path, net, scale=2, set=choice)
    np.testing.assert_allclose(outputs(graph, {"x": 0 * PIXELS, "z": PIXELS})["y"], 2 * PIXELS, rtol=1e-6)
    assert_refused(tmp_path, "bad-setting", ["maybe"], net, scale=2, set="z.preprocess=maybe")
