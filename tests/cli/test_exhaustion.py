"""A machine that runs out of disk or memory gets a diagnostic, and no traceback."""

import os
import subprocess
import sys

import pytest

from tests.nets import TINY, layer, source, write
from tests.runtime import run_onnx

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and resource limits")


def problems(folder, words, program=("-m", "caffe_parser"), **how):
    """The first line of each diagnostic."""
    command = [sys.executable, *program, *words.split()]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True, timeout=60, **how)
    assert (done.returncode, "Traceback" in done.stderr, "Exception" in done.stderr) == (1, False, False), done.stderr
    return [line for line in done.stderr.splitlines() if line.startswith("error")]


@pytest.mark.parametrize(
    "words",
    [
        "--help",
        "--version",
        "layers",
        "check net.prototxt --json",
        "batch --init .",
        "serve --compiler onnxruntime --listen 127.0.0.1:0",
    ],
)
def test_a_full_disk_on_standard_output(tmp_path, words):
    write(tmp_path, weights=TINY.weights())
    with open("/dev/full", "w") as full:  # noqa: PTH123
        found = problems(tmp_path, words, stdout=full)
    assert found == ["error[cannot-write]: cannot write to standard output: no space left on device"]


def test_a_closed_pipe_costs_the_summary_and_not_the_model(tmp_path):
    write(tmp_path, weights=TINY.weights())
    reader, writer = os.pipe()
    os.close(reader)
    found = problems(tmp_path, "convert net.prototxt net.caffemodel -o out.onnx", stdout=writer)
    os.close(writer)
    assert found == []  # as after `| head`
    TINY.check(run_onnx(tmp_path / "out.onnx", TINY.inputs()))


@pytest.mark.parametrize("words", ["convert net.prototxt -o out.onnx --verify", "batch jobs.yaml"])
def test_too_little_memory(tmp_path, words):
    """The input alone takes all that the process may have."""
    write(tmp_path, source(1, 256, 1024, 1024) + layer("y", "TanH", "x"))
    (tmp_path / "jobs.yaml").write_text("jobs: [{net: net.prototxt, output: out.onnx, verify: true}]")
    program = (
        "import os, resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))\n"
        "os.environ['OPENBLAS_NUM_THREADS'] = '1'; from caffe_parser.cli import main; main()"
    )
    [found] = problems(tmp_path, words, ("-c", program), stdout=subprocess.DEVNULL)
    assert found.startswith("error[out-of-memory]")
    assert not (tmp_path / "out.onnx").exists()
