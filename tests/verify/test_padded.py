"""Models for Ascend's chips, whose rows are padded."""

import pytest

import caffe_parser
from caffe_parser.verify import verify_model
from tests.tables import BY_NAME, CASES
from tests.targets.onnx.test_ascend import UNBOUNDED
from tests.verify.nets import Net

FORMED = ("detection", "yolo", "proposal")


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.name.startswith(FORMED) and case.name not in UNBOUNDED], ids=repr
)
def test_converted_case_passes(case, tmp_path):
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    caffe_parser.save(graph, tmp_path / "net.onnx", target="ascend")
    report = verify_model(graph, tmp_path / "net.onnx")
    assert report.passed, "\n".join([*report.lines(), *map(str, report.diagnostics())])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("detection-batch", "nms_threshold: 0.", "nms_threshold: 0.0"),
        ("yolo-v3", "nms_threshold: 0.3", "nms_threshold: 0.1"),
        ("proposal-cpp", "nms_thresh: 0.7", "nms_thresh: 0.3"),
    ],
)
def test_another_threshold_fails(name, old, new, tmp_path):
    net = Net(BY_NAME[name].row["net"])
    report = net.verify(net.edited(old, new).convert(tmp_path, target="ascend"))
    assert report.verdict == "failed"
    assert report.model.mismatch.nodes[0].place.layer == "y"
