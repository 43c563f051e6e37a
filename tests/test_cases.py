"""Every row of tests/cases, converted, run in ONNX Runtime and held to what Caffe computed."""

import re

import pytest

import caffe_parser
from caffe_parser.passes import optimized
from tests.invariants import violations
from tests.runtime import run_onnx
from tests.tables import CASES

pytestmark = pytest.mark.parametrize("case", CASES, ids=repr)


@pytest.fixture
def graph(case, tmp_path):
    return caffe_parser.load(*case.write(tmp_path), **case.options)


def check(case, model):
    assert {node.domain for node in model.graph.node} <= {""}
    for run in case.runs:
        case.check(run_onnx(model, case.inputs(run)), run)


def test_saved_file_gives_caffes_outputs(case, graph, tmp_path):
    caffe_parser.save(graph, tmp_path / "net.onnx")
    for run in case.runs:
        case.check(run_onnx(tmp_path / "net.onnx", case.inputs(run)), run)


def test_without_passes(case, graph):
    check(case, caffe_parser.to_onnx(graph, no_optimize=True))


def test_each_opset_is_right_or_refused_with_the_lowest_that_serves(case, graph):
    advised = set()
    for opset in (7, 8, 9, 10, 11, 12, 14, 16, 18, 21):
        try:
            model = caffe_parser.to_onnx(graph, opset=opset)
        except caffe_parser.ConversionError as error:
            (problem,) = error.diagnostics
            assert problem.code == "opset-too-low"
            advised.add(int(re.search(r"--opset (\d+)", problem.help)[1]))
            assert opset < min(advised) <= 11
        else:
            assert advised <= {opset}
            advised.clear()
            check(case, model)


def test_invariants_hold_on_import_and_after_each_pass(case, graph):
    broken = {"import": list(violations(graph))}
    optimized(graph, lambda name, result: broken.setdefault(name, []).extend(violations(result)))
    assert not any(broken.values()), broken
