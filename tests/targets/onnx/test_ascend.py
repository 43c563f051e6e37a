"""--target ascend, in a reader that departs from ONNX as atc does."""

import pytest

import caffe_parser
from tests.padded import as_caffes
from tests.tables import CASES
from tests.targets.onnx.atc_reading import run_as_atc

UNBOUNDED = ("filter", "yolo-v3-any-size", *(case.name for case in CASES if case.row.get("unbounded")))


@pytest.mark.parametrize("case", [case for case in CASES if case.name not in UNBOUNDED], ids=repr)
def test_every_case_gives_caffes_outputs(case, tmp_path):
    model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path), **case.options), target="ascend")
    for run in case.runs:
        case.check(as_caffes(run_as_atc(model, case.inputs(run)), case.inputs(run)), run)
