"""Worker processes that are reused from job to job, and can each be stopped alone.

They are plain subprocesses. A Dask worker may not start `multiprocessing` ones, and those would also run the
caller's script again.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

from caffe_parser.batch.job import Job
from caffe_parser.batch.results import Outcome
from caffe_parser.batch.state import Record

Finished = tuple[Outcome, Record | None]
Plugins = tuple[Path | str, ...]

GRACE_SECONDS = 2  # for a worker to remove what it half wrote

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from caffe_parser.batch.worker import serve; serve()"
_LOST = (EOFError, OSError, ValueError, pickle.UnpicklingError)


def run_locally(jobs: Sequence[Job], workers: int | None) -> Generator[Finished, None, None]:
    """Start the jobs in their order, and yield each as it ends."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool, threads = Pool(), ThreadPoolExecutor(workers or cores or 1)
    try:
        for future in as_completed([threads.submit(pool.run, job) for job in jobs]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
        threads.shutdown()


class Pool:
    """It has as many workers as threads have called `run` at once.

    A worker serves one list of plugins, since what they import or patch stays in the process.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._is_closed = False

    def run(self, job: Job) -> Finished:
        """A job whose worker dies gets a second try: the cause may have been another's use of memory."""
        start, ending = time.monotonic(), ""
        for is_retry in (False, True):
            try:
                worker = self._take(job.options.get("plugin", ()), fresh=is_retry)
            except OSError as error:
                ending = f"it could not be started: {error}"
                continue
            finished = worker.perform(job)
            self._give_back(worker)
            # Being stopped can itself come out as some other failure.
            if finished and not (worker.is_late and finished[0].status == "failed"):
                return finished
            if worker.is_late:
                message = f"the job was stopped after its timeout of {job.timeout:g} s"
                problem = job.problem("timeout", message, "raise `timeout`, or run the job alone to see where it hangs")
                return Outcome(job, "failed", time.monotonic() - start, [problem]), None
            ending = worker.ending()
        help = "look for a plugin that crashes or, if memory ran out, use fewer --workers"
        problem = job.problem("worker-died", f"the job's worker died twice: {ending}", help)
        return Outcome(job, "failed", time.monotonic() - start, [problem]), None

    def close(self) -> None:
        """Stop all workers, busy ones too, and start no more."""
        with self._lock:
            self._is_closed = True
            workers, self._all, self._idle = self._all, set(), []
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.stop()

    def _take(self, plugins: Plugins, *, fresh: bool) -> _Worker:
        with self._lock:
            if self._is_closed:
                raise OSError("the run has ended")
            if self._idle:
                worker = max(self._idle, key=lambda idle: idle.plugins == plugins)
                self._idle.remove(worker)
                if worker.plugins == plugins and not fresh:
                    return worker
                self._all.remove(worker)
                worker.stop()
            self._all.add(worker := _Worker(plugins))
            return worker

    def _give_back(self, worker: _Worker) -> None:
        with self._lock:
            if worker.is_usable and not self._is_closed:
                self._idle.append(worker)
                return
            self._all.discard(worker)
        worker.stop()


class _Worker:
    def __init__(self, plugins: Plugins) -> None:
        self.plugins = plugins
        command = [sys.executable, "-c", _PROGRAM, *(str(Path(entry).absolute()) for entry in sys.path)]
        # In a session of its own, Ctrl-C reaches it only through us.
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._is_ready = False
        self.is_usable, self.is_late = True, False

    def perform(self, job: Job) -> Finished | None:
        """None if the process ends first. The timeout does not count its start."""
        alarm = threading.Timer(job.timeout or 0, self._expire)
        try:
            self._is_ready = self._is_ready or pickle.load(self._replies) == "ready"
            self._requests.write(pickle.dumps(job))
            self._requests.flush()
            if job.timeout:
                alarm.start()
            finished: Finished = pickle.load(self._replies)
            return finished
        except _LOST:
            self.is_usable = False
            return None
        finally:
            alarm.cancel()
            if alarm.is_alive():
                alarm.join()

    def dismiss(self) -> None:
        self.is_usable = False
        with suppress(OSError):
            self._requests.close()

    def stop(self) -> None:
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        self._process.kill()
        self._process.wait()
        self._replies.close()

    def ending(self) -> str:
        status = self._process.wait()
        return f"signal {-status} ended it" if status < 0 else f"it left with status {status}"

    def _expire(self) -> None:
        self.is_late = True
        self.stop()
