"""No false alarms: every row of tests/cases passes, however it is saved."""

import pytest

import caffe_parser
from caffe_parser.verify import verify_model
from tests.tables import CASES


@pytest.mark.parametrize("options", [{}, {"no_optimize": True}, {"fp16": True}], ids=["plain", "unoptimized", "fp16"])
@pytest.mark.parametrize("case", CASES, ids=repr)
def test_converted_case_passes_on_noise(case, options, tmp_path):
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    caffe_parser.save(graph, tmp_path / "net.onnx", **options)
    report = verify_model(graph, tmp_path / "net.onnx")
    assert report.passed, "\n".join([*report.lines(), *map(str, report.diagnostics())])
