"""The version follows the source, and nothing else."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import caffe_parser
from tests.batch.zoo import Zoo


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(caffe_parser.__file__).parent, tmp_path / "caffe_parser", ignore=ignored)


def run(copy, *words):
    return subprocess.check_output([sys.executable, "-m", "caffe_parser", *words], cwd=copy.parent, text=True)


def test_another_checkout_of_the_same_source_has_the_same_version(copy):
    (copy / "api.py").write_bytes((copy / "api.py").read_text("utf-8").replace("\n", "\r\n").encode())
    (copy / ".#api.py").write_text("an editor's lock")
    assert run(copy, "--version") == f"caffe-parser, version {caffe_parser.__version__}\n"


def test_batch_redoes_what_other_code_made(copy, tmp_path):
    with (copy / "passes" / "__init__.py").open("a") as file:
        file.write("# changed\n")
    zoo = Zoo(tmp_path / "zoo")
    zoo.jobs(zoo.job("a"))
    assert "1 converted" in run(copy, "batch", zoo.file)
    assert "1 skipped" in run(copy, "batch", zoo.file)
    assert zoo.run() == ["converted"]
