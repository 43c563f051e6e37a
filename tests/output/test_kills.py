"""Whenever a writer is killed, and whoever else writes, a whole model is there and nothing stays hidden for ever."""

import errno
import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import caffe_parser
from caffe_parser import wire
from caffe_parser.output import scratch, writing
from tests.nets import TINY, layer, load, source
from tests.output.pairs import contents, names, read_model, write_pair, write_single
from tests.runtime import run_onnx
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL and nameless files")

# It kills itself before its n-th change of a name on disk.
KILLED = """
import itertools, os, pathlib, sys
from tests.output import pairs
path, writer, way, last = sys.argv[1:]
if way == "portable":
    del os.O_TMPFILE
steps = itertools.count()
def watch(event, _):
    if event in ("os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir") and next(steps) == int(last):
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
getattr(pairs, writer)(pathlib.Path(path), "new")
"""


def is_killed(program, *arguments):
    done = subprocess.run([sys.executable, "-B", "-c", program, *map(str, arguments)], cwd=Path(__file__).parents[2])
    assert done.returncode in (0, -signal.SIGKILL)
    return bool(done.returncode)


@pytest.mark.parametrize("write", [write_single, write_pair])
def test_a_kill_at_any_step_leaves_a_whole_model_and_the_next_run_tidies(tmp_path, either_way, write):
    path, found = tmp_path / "model", set()
    write_pair(path, "old")
    for step in itertools.count():
        if not is_killed(KILLED, path, write.__name__, either_way, step):
            break
        found.add(read_model(path))
        (write_single, write_pair)[step % 2](path, "next")
        assert (read_model(path), names(tmp_path)) == ("next", ["data", "model"])
        write_pair(path, "old")
    assert found == {"old", "new"}


@pytest.mark.parametrize("suffix", [".onnx", ".air"])
def test_a_real_model_loads_after_each_rename(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(wire, "MESSAGE_LIMIT", 5000)
    net = source(1, 100) + layer("y", "InnerProduct", "x", more="inner_product_param { num_output: 20 }")
    path, inputs, seen, replace = tmp_path / f"out{suffix}", {"x": np.ones((1, 100), "f4")}, [], Path.replace

    def save(number):
        graph = load(tmp_path, net, {"y": [np.full((20, 100), number), np.full(20, number)]})
        return caffe_parser.save(graph, path)

    def replace_and_run(*arguments):
        replace(*arguments)
        if suffix == ".onnx":
            onnx.load(path)
        outputs = run_onnx(path, inputs) if suffix == ".onnx" else run_air(ge_file.read(path), summary, inputs)
        seen.append(outputs["y"][0, 0])

    summary = save(1)
    monkeypatch.setattr(Path, "replace", replace_and_run)
    save(2)
    assert (seen, set(seen)) == (sorted(seen), {101, 202})


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("failing", range(4))
def test_a_rename_that_fails_brings_the_earlier_model_back(tmp_path, monkeypatch, failing, has_links):
    def refuse(*_):
        raise PermissionError

    def replace_or_fail(*arguments):
        (refuse if next(steps) == failing else replace)(*arguments)
        assert read_model(tmp_path / "model") in ("old", "new")

    write_pair(tmp_path / "model", "old")
    before, steps, replace = contents(tmp_path), itertools.count(), Path.replace
    monkeypatch.setattr(Path, "replace", replace_or_fail)
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    with pytest.raises(caffe_parser.ConversionError, match="cannot-write"):
        write_pair(tmp_path / "model", "new")
    assert contents(tmp_path) == before


def test_two_writers_take_turns(tmp_path, monkeypatch, either_way):
    """The second starts when the first has only its main file left to move, and is given time to overtake."""
    path, replace, second = tmp_path / "model", Path.replace, []

    def replace_and_wait(source, destination):
        replace(source, destination)
        if destination.name == "data" and not second:
            second.append(threading.Thread(target=write_pair, args=(path, "second")))
            second[0].start()
            second[0].join(0.3)

    monkeypatch.setattr(Path, "replace", replace_and_wait)
    write_pair(path, "first")
    second[0].join()
    assert (read_model(path), names(tmp_path)) == ("second", ["data", "model"])


def test_many_writers_leave_each_others_files_alone(tmp_path, either_way):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: (write_single, write_pair)[n % 2](tmp_path / "model", str(n)), range(60)))
    assert int(read_model(tmp_path / "model")) in range(60)
    assert names(tmp_path) == ["data", "model"]


def test_a_kill_during_verification_leaves_nothing(tmp_path):
    program = (
        "import os, sys, caffe_parser\n"
        "sys.addaudithook(lambda event, a: event == 'import' and a[0] == 'onnxruntime' and os.kill(os.getpid(), 9))\n"
        "caffe_parser.convert(*sys.argv[1:], verify=True)"
    )
    files = TINY.write(tmp_path)
    before = names(tmp_path)
    assert is_killed(program, *files, tmp_path / "out.onnx")
    assert names(tmp_path) == before


def test_another_machines_folder_is_removed_only_once_it_is_old(tmp_path, monkeypatch):
    assert is_killed(KILLED, tmp_path / "model", "write_single", "portable", 2)
    left = names(tmp_path)
    monkeypatch.setattr(scratch.platform, "node", lambda: "another machine")
    write_single(tmp_path / "other", "")
    assert names(tmp_path) == [*left, "other"] != ["other"]
    os.utime(tmp_path / left[-1], (0, 0))
    write_single(tmp_path / "other", "")
    assert names(tmp_path) == ["other"]


def test_a_file_system_without_locks_is_written_to_and_never_tidied(tmp_path, monkeypatch, either_way):
    import portalocker

    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(portalocker.portalocker, "LOCKER", no_locks)
    with writing(tmp_path / "first") as first:
        first.file.write(b"whole")
        write_pair(tmp_path / "model", "new")
    assert contents(tmp_path) == {"first": b"whole", "model": b"new data", "data": b"new"}
