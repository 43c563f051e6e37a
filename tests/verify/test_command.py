"""`verify` and `convert --verify`, from the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from caffe_parser.cli import cli
from tests.verify.nets import CLASSIFIER, Net, data, layer

PLUGIN = """
from caffe_parser import Shape, defines, maps, parses

@defines("Twice")
def shape(x: Shape) -> Shape:
    return x

@parses("Twice")
def parse(layer, op):
    return op.add("Twice", op.bottom)

@maps("Twice")
def mapper(g, x):
    return g.node("Add", x, x)
"""
KERNEL = """
from caffe_parser import computes

computes("Twice")(lambda x: {} * x)
"""


def invoke(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_report(tmp_path):
    np.save(tmp_path / "x.npy", np.ones((2, 3, 8, 8)))
    files = (*CLASSIFIER.write(tmp_path), CLASSIFIER.convert(tmp_path, opset=11))
    for source in (tmp_path / "x.npy", f"data={tmp_path / 'x.npy'}"):
        result = invoke("verify", *files, "--opset=11", "--input", source)
        assert (result.exit_code, result.stderr) == (0, "")
        for words in ("verification passed", "x.npy", "prob: error ", "cosine 1.000000"):
            assert words in result.stdout


def test_failure_as_json(tmp_path):
    model = CLASSIFIER.reweighted("fc", 0, np.negative).convert(tmp_path)
    result = invoke("verify", *CLASSIFIER.write(tmp_path), model, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["verdict"], report["first_difference"]["layer"]) == (1, "failed", "fc")
    assert "net.prototxt:8, layer `fc`" in result.stderr


def test_net_without_weights_and_with_an_odd_name(tmp_path):
    net = Net(data(1, 4) + layer(r"y\033[2J", "TanH", "data"))
    result = invoke("verify", net.write(tmp_path)[0], net.convert(tmp_path))
    assert result.exit_code == 0
    assert r"y\x1b[2J" in result.stdout


@pytest.mark.parametrize("arguments", [["extra.onnx"], ["--input=data="], ["--input=a.npy", "--input=b.npy"]])
def test_wrong_command_line(arguments, tmp_path):
    assert invoke("verify", *CLASSIFIER.write(tmp_path), CLASSIFIER.convert(tmp_path), *arguments).exit_code == 2


@pytest.mark.parametrize(
    ("kernel", "error"), [(KERNEL.format(2), ""), (KERNEL.format(3), "error[model-differs]"), ("", "error[no-kernel]")]
)
def test_convert_keeps_only_a_verified_model(kernel, error, tmp_path):
    net, _ = Net(data(1, 4) + layer("y", "Twice", "data")).write(tmp_path)
    (tmp_path / "twice.py").write_text(PLUGIN + kernel)
    (out := tmp_path / "out").mkdir()
    arguments = ["convert", net, "-o", out / "net.onnx", "--verify", "--plugin", tmp_path / "twice.py"]
    result = subprocess.run([sys.executable, "-m", "caffe_parser", *arguments], capture_output=True, text=True)
    assert result.stderr.partition(":")[0] == error
    assert (result.returncode, [path.name for path in out.iterdir()]) == ((1, []) if error else (0, ["net.onnx"]))
