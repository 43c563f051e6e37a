"""The same jobs on Dask. Each Dask worker hands them to a pool of its own, so a crash or hang never reaches it."""

import uuid
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from caffe_parser.batch.job import Job
from caffe_parser.batch.pool import Finished, Pool
from caffe_parser.batch.results import Outcome
from caffe_parser.diagnostics import failure
from caffe_parser.extras import needing_extra
from caffe_parser.version import __version__

# On a Dask worker. A pool serves one run, so that a later run never sees the plugins that it imported.
_pools: dict[str, Pool] = {}


def run_on_cluster(jobs: Sequence[Job], address: str, tell: Callable[[str], None]) -> Generator[Finished, None, None]:
    """Start the jobs in their order, and yield each as it ends."""
    with needing_extra("cluster", "--scheduler"):
        import distributed
    dask: Any = distributed  # few of its calls are typed
    try:
        client = dask.Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        help = "start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786"
        raise failure("cluster", f"cannot reach the scheduler: {error}", help) from None
    run = uuid.uuid4().hex
    with client:
        if not client.nthreads():
            tell("the cluster has no workers yet: waiting for one")
        waiting = {
            client.submit(_perform, run, __version__, job, key=f"convert-{run}-{index}", priority=-index): job
            for index, job in enumerate(jobs)
        }
        try:
            for future in dask.as_completed(waiting, loop=client.loop):
                yield _result(future, waiting.pop(future))
                future.release()  # or Dask would run it again, should the worker that holds the result die
        finally:
            with suppress(Exception):  # the cluster may be gone
                client.run(_close, run, on_error="ignore")


def _result(future: Any, job: Job) -> Finished:
    try:
        finished: Finished = future.result()
        return finished
    except (Exception, CancelledError) as error:
        message = f"the cluster did not finish the job: {type(error).__name__}: {error}"
        help = "check that the scheduler and its workers are up, with this version of caffe-parser, and run again"
        return Outcome(job, "failed", diagnostics=[job.problem("cluster", message, help)]), None


def _perform(run: str, version: str, job: Job) -> Finished:
    if version != __version__:
        raise RuntimeError(f"the worker has caffe-parser {__version__}, not {version}")
    return _pools.setdefault(run, Pool()).run(job)


def _close(run: str) -> None:
    _pools.setdefault(run, Pool()).close()  # it stays, to turn away jobs that were already on their way
