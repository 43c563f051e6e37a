"""The NumPy reference, held to what Caffe computed for every row of tests/cases."""

import pytest

import caffe_parser
from caffe_parser.graph import Trait
from caffe_parser.ops import convolution, every_op
from caffe_parser.ops.of_forks import FORK_OPS
from caffe_parser.targets.forms.detectors import DETECTORS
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
    monkeypatch.setattr(convolution, "_COLUMN_ELEMENTS", 500)
    check(case, tmp_path)


def test_the_trait_of_a_detector_leads_to_its_form():
    marked = {op.type for op in every_op().values() if not callable(op.traits) and Trait.DETECTS in op.traits}
    assert marked == set(DETECTORS)


def test_each_op_has_a_kernel():
    assert "Conv2D" in every_op()
    assert [op.type for op in every_op().values() if not op.kernel] == []


def test_each_composite_is_held_by_a_recorded_case(tmp_path):
    """`verify` cannot tell a wrong composite, since the model is made from the same code as the reference."""
    used = {node.type for case in CASES for node in caffe_parser.load(*case.write(tmp_path), **case.options).nodes}
    assert [op.type for op in (every_op() | FORK_OPS).values() if op.is_composite and op.type not in used] == []
