"""Queues, deadlines, cancels and the server's end, with a compiler that waits to be released."""

import itertools
import socket
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.service.models import saved
from tests.service.servers import (
    Server,
    eventually,
    posix_only,
    processes_in,
    refusal,
    send,
    wait_until_ended,
)

pytestmark = posix_only


class Job:
    """A client in the background."""

    def __init__(self, server, model, **options):
        self.events, pool = Queue(), ThreadPoolExecutor(1)
        self._future = pool.submit(send, server.address, model, watch=self.events.put, **options)
        pool.shutdown(wait=False)

    def result(self):
        return self._future.result(60)

    def next(self, kind):
        while (event := self.events.get(timeout=60)).kind != kind:
            pass
        return event.text

    def processes(self):
        while not (found := processes_in(self.next("log"))):
            pass
        return found


def test_jobs_wait_their_turn_and_a_full_queue_says_so(tmp_path):
    model = saved(tmp_path, "hold")
    with Server(tmp_path, "atc", workers=1, queue=2) as server:
        running = Job(server, model)
        running.processes()
        first = Job(server, model)
        assert "number 1" in first.next("queued")
        second = Job(server, model)
        assert "number 2" in second.next("queued")
        assert refusal(send, server.address, model, retries=0).code == "server-busy"
        patient = Job(server, model, retries=20)
        assert "the server is busy" in patient.next("retrying")
        server.release()
        assert "number 1" in second.next("queued")
        assert all(job.result().startswith(b"IMOD") for job in (running, first, second, patient))


def test_a_cancel_ends_the_whole_process_group(atc_server, tmp_path):
    processes = []

    def interrupt(event):
        processes.extend(processes_in(event.text))
        if processes:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        send(atc_server.address, saved(tmp_path, "hold"), watch=interrupt)
    wait_until_ended(processes)
    atc_server.wait_until_clean()


def test_no_cancel_is_lost_whenever_it_comes(atc_server, tmp_path):
    def interrupting_at(step):
        count = itertools.count()

        def watch(_):
            if next(count) == step:
                raise KeyboardInterrupt

        return watch

    model = saved(tmp_path, "hold")
    for step in [0, 1, 2] * 40:  # accepted, received and started
        with pytest.raises(KeyboardInterrupt):
            send(atc_server.address, model, watch=interrupting_at(step))
    atc_server.wait_until_clean()


def test_the_clients_deadline_ends_the_job(atc_server, tmp_path):
    assert refusal(send, atc_server.address, saved(tmp_path, "hold"), deadline=1).code == "deadline-exceeded"
    atc_server.wait_until_clean()


def test_the_servers_time_limit_ends_the_job(tmp_path):
    with Server(tmp_path, "atc", compile_seconds=0.3) as server:
        assert refusal(send, server.address, saved(tmp_path, "hold")).code == "compile-timeout"
        assert not list(server.jobs.iterdir())


def test_a_server_killed_mid_job_is_not_retried_and_leaves_nothing(tmp_path):
    with Server(tmp_path, "atc") as server:
        job = Job(server, saved(tmp_path, "hold"))
        processes = job.processes()
        server.process.kill()
        assert refusal(job.result).code == "server-lost"
        assert "retrying" not in [event.kind for event in job.events.queue]
        wait_until_ended(processes)
        server.wait_until_clean()


def test_sigterm_finishes_accepted_jobs_and_takes_no_more(tmp_path):
    model = saved(tmp_path, "hold")
    with Server(tmp_path, "atc", workers=1) as server, server.channel() as channel:
        running = Job(server, model)
        running.processes()
        waiting = Job(server, model)
        waiting.next("queued")
        server.process.terminate()
        health = health_pb2_grpc.HealthStub(channel)
        not_serving = health_pb2.HealthCheckResponse.NOT_SERVING
        eventually(lambda: health.Check(health_pb2.HealthCheckRequest()).status == not_serving)
        assert refusal(send, server.address, model, retries=0).code == "server-stopping"
        server.release()
        assert running.result().startswith(b"IMOD")
        assert waiting.result().startswith(b"IMOD")
        assert server.process.wait(60) == 0


@pytest.mark.parametrize(("signals", "drain_seconds"), [(2, 600), (1, 0.1)])
def test_a_drain_can_be_cut_short(tmp_path, signals, drain_seconds):
    with Server(tmp_path, "atc", drain_seconds=drain_seconds) as server:
        job = Job(server, saved(tmp_path, "hold"))
        processes = job.processes()
        for _ in range(signals):
            server.process.terminate()
            eventually(lambda: "stopping" in server.log())
        assert server.process.wait(60) == 0
        assert refusal(job.result).code == "server-lost"
        wait_until_ended(processes)
        assert not list(server.jobs.iterdir())


def test_an_unreachable_server_is_not_tried_for_long(tmp_path):
    events = []
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        problem = refusal(send, address, saved(tmp_path), watch=events.append, retries=1000)
    assert (problem.code, problem.message) == ("server-unreachable", f"cannot reach a server at {address}")
    assert [event.kind for event in events] == ["retrying"] * 2
