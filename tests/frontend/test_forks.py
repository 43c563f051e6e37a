"""Forks are found by the words in their source, and loaded only when a net needs them."""

import subprocess
import sys

import pytest

from caffe_parser.check import check_net
from caffe_parser.forks import BUILT_IN
from tests.nets import TINY, assert_refused, layer, source, write


@pytest.mark.parametrize("fork", BUILT_IN.forks()[1:], ids=lambda fork: fork.name)
def test_each_type_mark_and_name_leads_to_its_fork(fork):
    assert [word for word in (fork.name, *fork.marks, *fork.parsers) if fork not in BUILT_IN.forks_naming(word)] == []


def test_a_stock_net_loads_no_fork(tmp_path):
    code = "import sys, caffe_parser; caffe_parser.load(*sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, *TINY.write(tmp_path)], capture_output=True, text=True)
    assert {name.split(".")[2] for name in done.stdout.split() if name.startswith("caffe_parser.forks.")} == {"bvlc"}
    assert "of_forks" not in done.stdout


def test_a_classifier_converts_without_the_detectors_ops(tmp_path):
    code = "import sys, caffe_parser; caffe_parser.convert(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, *TINY.write(tmp_path), tmp_path / "net.onnx"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"caffe_parser.ops.detection", "caffe_parser.targets.forms.detectors"} & set(modules)


@pytest.mark.parametrize("kind", ["BN", "Normalize", "BatchNorm"])
def test_check_without_weights_leaves_to_them_what_they_would_settle(tmp_path, kind):
    report = check_net(*write(tmp_path, source(1, 3, 4, 4) + layer("y", kind, "x")))
    assert report.problems == []
    assert "not in the weights" not in " ".join(report.notes)


def test_many_layers_within_their_limits_meet_the_nets_budget(tmp_path):
    fields = "prior_box_param { min_size: 2 aspect_ratio: [2, 3] }"
    net = source(1, 1, 600, 600) + "".join(layer(f"p{n}", "PriorBox", "x x", more=fields) for n in range(60))
    assert_refused(tmp_path, "too-large", ["the net is past the limit"], net)
    assert [problem.code for problem in check_net(*write(tmp_path, net), target="air").problems] == ["too-large"]
