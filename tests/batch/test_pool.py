import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from caffe_parser import convert
from tests.batch.zoo import COMMAND, SCALING_PLUGIN
from tests.service.servers import interruptible, posix_only, wait_until_ended


def test_outputs_have_the_bytes_of_single_conversions(zoo, tmp_path):
    zoo.jobs(zoo.job("a", "opset: 11, mean: [1, 2, 3]"), zoo.job("b", "fp16: on"), zoo.job("a").replace("onnx", "air"))
    assert zoo.run(workers=2) == ["converted"] * 3
    for name, options in {"a.onnx": {"opset": 11, "mean": "1,2,3"}, "b.onnx": {"fp16": True}, "a.air": {}}.items():
        convert(zoo.folder / f"{name[0]}.prototxt", zoo.folder / f"{name[0]}.caffemodel", tmp_path / name, **options)
        assert (zoo.folder / "out" / name).read_bytes() == (tmp_path / name).read_bytes()


def test_big_models_go_first(zoo):
    zoo.model("big", outputs=99)
    zoo.jobs(zoo.job("a"), zoo.job("big"), zoo.job("b"))
    seen = []
    zoo.run(watch=seen.append)
    assert [(each.done, each.total, each.outcome.job.name) for each in seen[1:]] == [
        (1, 3, "big"),
        (2, 3, "b"),
        (3, 3, "a"),
    ]


def test_a_failure_a_hang_and_a_crash_each_cost_one_job(zoo):
    zoo.net_of("plain", "TanH")
    last = "- {net: plain.prototxt, output: out/plain.onnx}\n"
    zoo.jobs(zoo.job("absent"), zoo.cue("hang", "timeout: 0.5"), zoo.cue("die"), zoo.cue("fine"), zoo.job("a"), last)
    assert zoo.run() == ["cannot-read", "timeout", "worker-died", "converted", "converted", "converted"]
    assert zoo.made() == ["a.onnx", "fine.onnx", "plain.onnx"]


def test_a_job_that_turns_its_stop_into_an_error_still_ran_out_of_time(zoo):
    """On a busy machine the stop can arrive anywhere, also in code that catches everything."""
    zoo.jobs(zoo.cue("catch", "timeout: 0.5"))
    assert zoo.run() == ["timeout"]


def test_a_plugin_meets_nothing_that_another_imported(zoo):
    zoo.net_of("gain", "Gain")
    for gain in (2, 3):
        zoo.write(f"{gain}/lib/config.py", f"GAIN = {gain}.0")
        plugin = SCALING_PLUGIN.format(helper="config", type="Gain")
        zoo.write(f"{gain}/layers.py", f"import sys; sys.path.insert(0, '{gain}/lib')\n{plugin}")
    zoo.jobs(*(f"- {{net: gain.prototxt, plugin: {gain}/layers.py, output: {gain}.onnx}}\n" for gain in (2, 3)))
    assert zoo.run() == ["converted"] * 2
    assert np.float32(3).tobytes() in (zoo.folder / "3.onnx").read_bytes()


def test_a_killed_worker_loses_nothing(zoo):
    zoo.jobs(zoo.cue("hold"), zoo.job("a"), zoo.job("b"))
    with ThreadPoolExecutor() as thread:
        statuses = thread.submit(zoo.run)
        psutil.Process(zoo.held()[0]).kill()
    assert statuses.result() == ["converted"] * 3
    assert zoo.run() == ["skipped"] * 3


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_whole_outputs_and_no_worker_and_the_next_goes_on(zoo, name):
    zoo.model("big", outputs=99)
    zoo.jobs(zoo.job("big"), zoo.cue("hold"), zoo.job("a"))
    with interruptible([*COMMAND, zoo.file, "--workers=1"]) as process:
        assert "[1/3] converted big\n" in process.stderr
        worker, _ = zoo.held()
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    wait_until_ended([worker])
    assert zoo.made() == ["big.onnx"]
    assert zoo.run() == ["skipped", "converted", "converted"]
