"""Outputs appear whole or not at all, and harm nothing on the way."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import caffe_parser
from caffe_parser.output import writing
from tests.nets import TINY
from tests.output.pairs import contents, write_pair

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")


@pytest.mark.usefixtures("either_way")
def test_a_failure_leaves_the_earlier_files_and_no_litter(tmp_path):
    write_pair(tmp_path / "model", "old")
    for path in (tmp_path / "model", tmp_path / "new" / "folder" / "model"):
        with pytest.raises(KeyboardInterrupt):
            write_pair(path, "new", fail=True)
    assert contents(tmp_path) == {"model": b"old data", "data": b"old"}


@pytest.mark.usefixtures("either_way")
def test_a_folder_in_a_side_files_place_is_refused(tmp_path):
    (tmp_path / "model").write_bytes(b"old")
    (tmp_path / "data" / "mine").mkdir(parents=True)
    with pytest.raises(caffe_parser.ConversionError, match="cannot-write"):
        write_pair(tmp_path / "model", "new")
    assert (tmp_path / "model").read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["data", "mine", "model"]


@pytest.mark.usefixtures("either_way")
def test_a_failure_leaves_a_new_folder_to_another_writer(tmp_path):
    with ExitStack() as later, pytest.raises(KeyboardInterrupt), writing(tmp_path / "new" / "first"):
        later.enter_context(writing(tmp_path / "new" / "second")).file.write(b"whole")
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["new"]
    assert contents(tmp_path / "new") == {"second": b"whole"}


def test_an_input_is_never_replaced_under_any_name(tmp_path):
    net, weights = TINY.write(tmp_path)
    (tmp_path / "alias.onnx").hardlink_to(weights)
    before = contents(tmp_path)
    for target in (weights, tmp_path / "alias.onnx"):
        with pytest.raises(caffe_parser.ConversionError, match="one of the inputs"):
            caffe_parser.convert(net, weights, target)
    with pytest.raises(caffe_parser.ConversionError, match="one of the inputs"):
        caffe_parser.save(caffe_parser.load(net, weights), tmp_path / "alias.onnx")
    assert contents(tmp_path) == before


def test_a_side_file_never_replaces_an_input(tmp_path):
    (tmp_path / "data").write_text("weights")
    with (
        pytest.raises(caffe_parser.ConversionError, match="one of the inputs"),
        writing(tmp_path / "model", [tmp_path / "data"]) as output,
    ):
        output.side_files(["data"], print)
    assert contents(tmp_path) == {"data": b"weights"}


@pytest.mark.parametrize(
    ("name", "words"), [(".", "folder"), ("net.om", "compile"), ("net.prototxt/a.onnx", "cannot write")]
)
def test_a_name_that_cannot_be_the_output(tmp_path, name, words):
    with pytest.raises(caffe_parser.ConversionError, match=words):
        caffe_parser.convert(*TINY.write(tmp_path), tmp_path / name)


@linux
def test_a_write_that_the_system_cuts_short(tmp_path):
    """A limit on file size fails a write as a full disk does."""
    import resource

    files = TINY.write(tmp_path)
    (tmp_path / "out.onnx").write_bytes(b"old")
    before = contents(tmp_path)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "caffe_parser", "convert", *files, "-o", tmp_path / "out.onnx"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        capture_output=True,
        text=True,
        cwd=Path(caffe_parser.__file__).parent.parent,
    )
    assert (done.returncode, done.stderr.partition(":")[0]) == (1, "error[cannot-write]")
    assert contents(tmp_path) == before
