import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import dask
import psutil
import pytest
from distributed import LocalCluster

from caffe_parser import ConversionError
from caffe_parser.batch import cluster
from tests.service.servers import wait_until_ended


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("dask"),
    ) as local:
        yield local.scheduler_address


def test_jobs_fare_as_they_do_locally(zoo, scheduler):
    zoo.jobs(zoo.job("a"), zoo.job("absent"), zoo.cue("hang", "timeout: 0.5"), zoo.cue("die"))
    assert zoo.run(scheduler=scheduler) == ["converted", "cannot-read", "timeout", "worker-died"]
    made = (zoo.folder / "out/a.onnx").read_bytes()
    zoo.jobs(zoo.job("a"))
    assert zoo.run() == ["skipped"]
    assert zoo.run(force=True) == ["converted"]
    assert (zoo.folder / "out/a.onnx").read_bytes() == made


def test_a_killed_dask_worker_loses_nothing(zoo, scheduler):
    zoo.jobs(zoo.cue("hold"), zoo.job("a"), zoo.job("b"))
    with ThreadPoolExecutor() as thread:
        statuses = thread.submit(zoo.run, scheduler=scheduler)
        converter, dask_worker = zoo.held()
        assert psutil.Process(dask_worker) in psutil.Process().children(recursive=True)
        psutil.Process(dask_worker).kill()
    assert statuses.result() == ["converted"] * 3
    wait_until_ended([converter])
    assert zoo.made() == ["a.onnx", "b.onnx", "hold.onnx"]
    assert zoo.run() == ["skipped"] * 3


def test_an_interrupt_stops_the_jobs_on_the_cluster(zoo, scheduler):
    def interrupt(progress):
        if progress.outcome:
            zoo.held()
            raise KeyboardInterrupt

    zoo.jobs(zoo.cue("hold"), zoo.job("a"))
    with pytest.raises(KeyboardInterrupt):
        zoo.run(scheduler=scheduler, watch=interrupt)
    wait_until_ended(zoo.held()[:1])
    assert zoo.made() == ["a.onnx"]


def test_a_worker_of_another_release_converts_nothing(zoo, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99")
    zoo.jobs(zoo.job("a"))
    assert zoo.run(scheduler=scheduler) == ["cluster"]


def test_a_scheduler_that_is_not_there_is_named(zoo):
    zoo.jobs(zoo.job("a"))
    with socket.socket() as deaf, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ConversionError, match="cannot reach the scheduler"):
            zoo.run(scheduler=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_the_missing_extra_is_named(zoo, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    zoo.jobs(zoo.job("a"))
    with pytest.raises(ConversionError, match="extra `cluster`"):
        zoo.run(scheduler="unused")
