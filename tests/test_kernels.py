"""The NumPy reference, held to what Caffe computed for every row of tests/cases."""

import pytest

import caffe_parser
from caffe_parser import kernels
from caffe_parser.graph.definition import definitions
from tests.tables import CASES


def check(case, folder):
    graph = caffe_parser.load(*case.write(folder), **case.options)
    for run in case.runs:
        case.check(caffe_parser.run(graph, case.inputs(run)), run)


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_reference_gives_caffes_outputs(case, tmp_path):
    check(case, tmp_path)


@pytest.mark.parametrize("case", [case for case in CASES if case.family == "convolution"], ids=repr)
def test_convolution_in_many_slabs(case, tmp_path, monkeypatch):
    monkeypatch.setattr(kernels.convolution, "_COLUMN_ELEMENTS", 500)
    check(case, tmp_path)


def test_each_op_has_a_kernel():
    ours = [op.type for op in definitions() if op.rule.__module__.startswith("caffe_parser.ops.")]
    assert "Conv2D" in ours
    assert [op_type for op_type in ours if not kernels.has_kernel(op_type)] == []
