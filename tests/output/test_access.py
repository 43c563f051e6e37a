"""A file that is replaced stays as private as it was."""

import os
import struct
import sys
from pathlib import Path

import pytest

import caffe_parser
from tests.batch.zoo import Zoo
from tests.nets import TINY
from tests.output.pairs import write_pair, write_single

pytestmark = [pytest.mark.skipif(os.name != "posix", reason="needs modes"), pytest.mark.usefixtures("either_way")]
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")


def mode(path):
    return path.stat().st_mode & 0o7777


@pytest.mark.parametrize("kept", [0o600, 0o444, 0o666])
def test_a_model_and_its_dumps_keep_their_modes(tmp_path, kept):
    files, out = TINY.write(tmp_path), tmp_path / "out"
    caffe_parser.convert(*files, out / "net.onnx", dump_passes=out)
    assert {mode(file) for file in out.iterdir()} == {mode(files[0])}
    for file in out.iterdir():
        file.chmod(kept)
    caffe_parser.convert(*files, out / "net.onnx", dump_passes=out)
    assert {mode(file) for file in out.iterdir()} == {kept}


def test_a_batch_keeps_the_modes_of_its_report_and_state(tmp_path):
    zoo = Zoo(tmp_path)
    zoo.jobs(zoo.job("a"))
    files = [zoo.write(name, "torn") for name in ("report.xml", ".jobs.yaml.state", "out/a.onnx")]
    for file in files:
        file.chmod(0o600)
    zoo.run(report=files[0])
    assert [(mode(file), b"torn" in file.read_bytes()) for file in files] == [(0o600, False)] * 3


def test_a_side_file_keeps_its_mode_or_takes_the_models(tmp_path, monkeypatch):
    def replace_privately(source, destination):
        assert mode(source) & 0o007 == 0
        replace(source, destination)

    model, data, replace = tmp_path / "model", tmp_path / "data", Path.replace
    write_single(model, "old")
    model.chmod(0o640)
    monkeypatch.setattr(Path, "replace", replace_privately)
    write_pair(model, "new")
    assert (mode(model), mode(data)) == (0o640, 0o640)
    data.chmod(0o600)
    write_pair(model, "newer")
    assert (mode(model), mode(data)) == (0o640, 0o600)


@as_root
def test_the_owner_and_the_group_are_kept_or_else_no_group_gains(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    write_single(model := tmp_path / "model", "old")
    os.chown(model, 1234, 5678)
    model.chmod(0o664)
    write_single(model, "new")
    assert (model.stat().st_uid, model.stat().st_gid, mode(model)) == (1234, 5678, 0o664)
    monkeypatch.setattr(os, "chown", refuse)
    write_single(model, "newer")
    assert mode(model) == 0o644


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's access lists")
def test_an_access_list_is_kept_and_none_is_gained(tmp_path):
    # The owner writes, user 1234 reads, and the group may do nothing, although the mode shows 0640.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl, key = struct.pack("<I" + "HHi" * 5, 2, *sum(entries, ())), "system.posix_acl_access"
    listed, plain = tmp_path / "listed", tmp_path / "plain"
    listed.touch()
    plain.touch(0o640)
    try:
        os.setxattr(listed, key, acl)
    except OSError:
        pytest.skip("this file system has no access lists")
    write_single(listed, "new")
    assert os.getxattr(listed, key) == acl
    os.setxattr(tmp_path, "system.posix_acl_default", acl)
    write_single(plain, "new")
    assert key not in os.listxattr(plain)
