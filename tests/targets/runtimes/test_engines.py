"""A few models in each runtime that is installed, through `verify --target`. CI installs them all."""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import caffe_parser
from caffe_parser.verify import verify_model
from tests.nets import TINY, layer, source, write
from tests.tables import BY_NAME

SPOTS = Path(__file__).parents[3] / "examples/spots/deploy.prototxt"
CONVOLUTION = 'convolution_param { num_output: 4 kernel_size: 1 pad: 1 weight_filler { type: "xavier" } }'
PACKAGES = {"opencv": "cv2", "openvino": "openvino", "tract": "tract", "mnn": "_mnncengine", "ncnn": "pnnx"}


def installed(target):
    return pytest.mark.skipif(not find_spec(PACKAGES[target]), reason=f"{target} is not installed")


each_runtime = pytest.mark.parametrize("target", [pytest.param(name, marks=installed(name)) for name in PACKAGES])


def converted(files, folder, target, inputs=None, **options):
    caffe_parser.convert(*files, folder / "m.onnx", target=target, **options)
    loading = {name: value for name, value in options.items() if name != "detections"}
    return verify_model(caffe_parser.load(*files, **loading), folder / "m.onnx", inputs, target=target)


@each_runtime
def test_the_forms_that_some_runtime_got_wrong(tmp_path, target):
    net = source(1, 3, 10, 12) + layer("c", "Convolution", "x", more=CONVOLUTION)
    net += layer("n", "Normalize", "c", more="norm_param { across_spatial: false scale_filler { value: 2 } }")
    net += layer("a", "Pooling", "n", more="pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 }")
    net += layer("b", "Pooling", "a", more="pooling_param { pool: AVE kernel_size: 3 stride: 2 }")
    net += layer("y", "PReLU", "b")
    summary = caffe_parser.convert(
        *write(tmp_path, net), tmp_path / "m.onnx", target=target, fill_missing=True, verify=True
    )
    assert summary.verification.runtime.outputs["y"].error < 1e-4


@each_runtime
def test_a_whole_detector(tmp_path, target):
    picture = np.zeros((1, 1, 32, 32), np.float32)
    picture[..., 8:16, 8:24] = 1
    report = converted((SPOTS, None), tmp_path, target, {"picture": picture})
    assert report.passed and report.runtime.outputs and not report.runtime.notes


@pytest.mark.parametrize(
    ("target", "name", "options"),
    [
        pytest.param(target, name, options, marks=installed(target))
        for target, name, options in [
            ("mnn", "lstm-junhyuk", {}),
            ("mnn", "unpool-scale", {}),
            ("opencv", "roi-pooling", {}),
            ("opencv", "detection-defaults", {}),
            ("tract", "reverse-time", {}),
            ("openvino", "detection-batch", {"detections": "padded"}),
        ]
    ],
)
def test_what_a_target_works_round(tmp_path, target, name, options):
    case = BY_NAME[name]
    report = converted(case.write(tmp_path), tmp_path, target, case.inputs(), **case.options, **options)
    assert report.passed and report.runtime.outputs


@installed("opencv")
@pytest.mark.parametrize(
    ("name", "code"), [("detection-defaults", "runtime-differs"), ("roi-pooling", "runtime-failed")]
)
def test_a_model_for_another_target_fails_there(tmp_path, name, code):
    case = BY_NAME[name]
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    caffe_parser.save(graph, tmp_path / "m.onnx")
    try:
        problems = verify_model(graph, tmp_path / "m.onnx", case.inputs(), target="opencv").diagnostics()
    except caffe_parser.ConversionError as error:
        problems = error.diagnostics
    assert [problem.code for problem in problems] == [code]


@installed("opencv")
def test_opencv_refuses_a_picture_of_the_same_area_and_another_size(tmp_path):
    import cv2

    caffe_parser.convert(SPOTS, None, tmp_path / "m.onnx", target="opencv", input_shape="picture:1,1,32,32")
    net = cv2.dnn.readNetFromONNX(str(tmp_path / "m.onnx"))
    with pytest.raises(cv2.error):
        net.setInput(np.ones((1, 1, 16, 64), np.float32))
        net.forward()


@pytest.mark.parametrize(("target", "words"), [("tract", "is not installed"), ("tensorrt", "cannot be run from here")])
def test_a_runtime_that_did_not_run_is_named(tmp_path, monkeypatch, target, words):
    (tmp_path / "tract.py").write_text("import a_package_that_is_not_there")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    report = converted(TINY.write(tmp_path), tmp_path, target)
    assert report.runtime is None and any(words in line for line in report.lines())
