"""--target."""

import pytest

import caffe_parser
from caffe_parser.check import check_net
from tests.nets import TINY, assert_refused
from tests.runtime import run_onnx
from tests.tables import BY_NAME, CASES


@pytest.mark.parametrize("case", [case for case in CASES if case.family in ("activation", "convolution")], ids=repr)
def test_the_plain_forms_give_caffes_outputs(case, tmp_path):
    model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path), **case.options), target="onnxruntime")
    assert not {"Pad", "Neg"} & {node.op_type for node in model.graph.node}
    case.check(run_onnx(model, case.inputs()))


@pytest.mark.parametrize(("name", "op"), [("roi-pooling", "MaxRoiPool"), ("reverse-time", "ReverseSequence")])
def test_what_a_runtime_lacks_is_refused_at_its_layer(tmp_path, name, op):
    case = BY_NAME[name]
    assert_refused(tmp_path, "target-unsupported", [op, "OpenCV 5", "layer `y`"], case.row["net"], target="opencv")


def test_check_asks_the_target(tmp_path):
    files = BY_NAME["filter"].write(tmp_path)
    assert check_net(*files).problems == []
    assert [problem.code for problem in check_net(*files, target="air").problems] == ["air-unsupported"]
    report = check_net(*TINY.write(tmp_path), target="air")
    assert (report.problems, report.lowest_opset) == ([], None)


@pytest.mark.parametrize(("target", "words"), [("opncv", "did you mean `opencv`"), ("air", "end the name with .air")])
def test_a_wrong_target(tmp_path, target, words):
    assert_refused(tmp_path, "bad-option", [words], target=target)
