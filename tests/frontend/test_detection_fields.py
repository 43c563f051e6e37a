"""What OpenCV and TensorRT add to SSD's layers. The rows were recorded with OpenCV 4.14."""

import numpy as np
import pytest

import caffe_parser
from tests.nets import layer, load, outputs, source

PRIORS = [-0.21, -0.06, 0.24, 0.44, 0.5, 0.28, 0.97, 0.82, -0.21, 0.13, 0.39, 0.82, 0.18, -0.14, 0.59, 0.42]
PRIORS += [0.43, -0.19, 1.01, 0.23]
OFFSETS = [-1, 0.9, -0.4, -0.4, 0.8, 0.2, -0.1, 0.5, -0.9, 0.4, -0.3, -0.8, 0.3, 0.9, -0.6, 0.3, -0.4, 0.5, 0.4, -0.6]
SCORES = np.float32([0.88, 0.76, 0.78, 0.87, 0.6])
FIELDS = "num_classes: 2 nms_param { nms_threshold: 0.3 } code_type: CENTER_SIZE confidence_threshold: 0.1"

ROWS = {
    "clip: true": """0.88 0 0.049 0.133 0.511  0.87 0.228 0 0.591 0.538  0.78 0 0.236 0.265 0.824
        0.76 0.58 0.273 1 0.87  0.6 0.359 0 0.988 0.248""",
    "normalized_bbox: false": """0.88 -11.47 2.187 6.07 21.573  0.87 9.228 -2.111 24.66 22.735
        0.76 23.364 10.916 42.772 35.892  0.6 14.256 -4.814 40.472 10.974""",
    "normalized_bbox: false clip: true": """0.88 0 2.187 6.07 21.573  0.87 9.228 0 24.66 22.735
        0.76 23.364 10.916 39 29  0.6 14.256 0 39 10.974""",
}


def detect(folder, fields, scores, tops="y"):
    """The outputs of the model and of the reference."""
    inputs = {
        "loc": np.float32([OFFSETS] * len(scores)),
        "conf": np.stack([1 - scores, scores], -1).reshape(len(scores), -1),
        "priors": np.float32([[np.multiply(PRIORS, 40 if "false" in fields else 1), [0.2] * 20]]),
        **({"data": np.zeros((1, 1, 30, 40), "f4")} if "false clip" in fields else {}),
    }
    net = "".join(source(*x.shape, name=name) for name, x in inputs.items())
    net += layer("y", "DetectionOutput", " ".join(inputs), tops, f"detection_output_param {{ {FIELDS} {fields} }}")
    graph = load(folder, net)
    return outputs(graph, inputs), caffe_parser.run(graph, inputs)


@pytest.mark.parametrize("fields", ROWS)
def test_opencvs_fields_give_its_rows(tmp_path, fields):
    for found in detect(tmp_path, fields, SCORES[None]):
        np.testing.assert_allclose(found["y"][0, 0, :, 2:].ravel(), np.float32(ROWS[fields].split()), atol=1e-3)


def test_tensorrts_second_top_counts_each_images_rows(tmp_path):
    for found in detect(tmp_path, "", SCORES * np.float32([[1, 1, 0, 0, 0], [0] * 5, [0, 0, 0, 0, 1]]), "y count"):
        assert found["count"].tolist() == [[[[2]]], [[[0]]], [[[1]]]]


@pytest.mark.parametrize(("fork", "right"), [("ssd", 0.035), ("opencv", 0.875)])
def test_opencv_takes_the_pictures_size_from_the_bottom(tmp_path, fork, right):
    net = source(1, 1, 4, 4) + layer(
        "y", "PriorBox", "x x", more="prior_box_param { min_size: 6 step: 1 img_size: 100 }"
    )
    priors = outputs(load(tmp_path, net, fork=fork), {"x": np.zeros((1, 1, 4, 4), "f4")})["y"]
    assert priors[0, 0, 2] == pytest.approx(right)
