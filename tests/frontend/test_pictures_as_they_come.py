"""--input-type, --input-layout, and a --scale for each channel."""

import numpy as np
import pytest
from PIL import Image

import caffe_parser
from caffe_parser.verify import verify_model
from tests.nets import assert_refused, layer, load, outputs, source, write

NET = source(1, 3, 6, 8) + layer(
    "y", "Convolution", "x", more="convolution_param { num_output: 2 kernel_size: 3 pad: 1 }"
)
WEIGHTS = {"y": [np.random.default_rng(0).normal(size=(2, 3, 3, 3)), np.ones(2)]}
PIXELS = np.random.default_rng(1).integers(0, 256, (1, 6, 8, 3), np.uint8)
AS_THEY_COME = {"input_type": "uint8", "input_layout": "NHWC", "swap_rb": True, "mean": "9,99,199", "scale": "1/2,2,-3"}


@pytest.mark.parametrize("more", [{}, {"input_shape": "x:N,3,H,W"}])
def test_the_model_takes_a_decoders_bytes(tmp_path, more):
    blob = (PIXELS[..., ::-1] - np.float32([9, 99, 199])) * np.float32([0.5, 2, -3])
    expected = outputs(load(tmp_path, NET, WEIGHTS), {"x": blob.transpose(0, 3, 1, 2)})["y"]
    actual = outputs(load(tmp_path, NET, WEIGHTS, **AS_THEY_COME, **more), {"x": PIXELS})["y"]
    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_int8_is_calibrated_on_bytes(tmp_path):
    np.save(tmp_path / "pictures.npy", np.random.default_rng(2).integers(0, 256, (8, 6, 8, 3), np.uint8))
    int8 = {"int8": True, "calibrate": tmp_path / "pictures.npy", "verify": True}
    summary = caffe_parser.convert(*write(tmp_path, NET, WEIGHTS), tmp_path / "m.onnx", **int8, **AS_THEY_COME)
    assert summary.verification.passed


@pytest.mark.parametrize("more", [{}, {"fp16": True}, {"target": "opencv"}])
def test_verify_feeds_it_so(tmp_path, more):
    summary = caffe_parser.convert(
        *write(tmp_path, NET, WEIGHTS), tmp_path / "m.onnx", verify=True, **AS_THEY_COME, **more
    )
    assert summary.inputs["x"][3] == 3
    Image.fromarray(PIXELS[0]).save(tmp_path / "cat.png")
    graph = load(tmp_path, NET, WEIGHTS, **AS_THEY_COME)
    for given in (tmp_path / "cat.png", PIXELS):
        assert verify_model(graph, tmp_path / "m.onnx", {"x": given}).passed
    other = load(tmp_path, NET, WEIGHTS, **AS_THEY_COME | {"swap_rb": False})
    assert not verify_model(other, tmp_path / "m.onnx").passed
    with pytest.raises(caffe_parser.ConversionError, match="whole numbers from 0 to 255"):
        verify_model(graph, tmp_path / "m.onnx", {"x": PIXELS / 255})


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"input_shape": "x:1,224,224,3"}, "input-shape", ["NHWC", "x:1,3,224,224"]),
        ({"input_shape": "x:N,H,W,3", "input_layout": "nhwc"}, "input-shape", ["x:N,3,H,W"]),
        ({"input_shape": "x:1,4,6,3"}, "weights-mismatch", ["needs shape"]),
        ({"scale": "1,2"}, "bad-preprocessing", ["2 numbers"]),
        ({"scale": "0,017"}, "bad-option", ["decimal"]),
        ({"input_type": "int8"}, "bad-option", ["float32, uint8"]),
    ],
)
def test_mistakes(tmp_path, options, code, words):
    assert_refused(tmp_path, code, words, NET, WEIGHTS, **options)
