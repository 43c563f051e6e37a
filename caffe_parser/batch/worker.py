"""A worker process: it takes jobs from standard input, one at a time, and ends when that is closed."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from io import TextIOWrapper
from queue import Empty, SimpleQueue
from typing import BinaryIO, cast

from caffe_parser.batch.job import Job
from caffe_parser.batch.perform import Performer
from caffe_parser.batch.pool import GRACE_SECONDS

_IDLE_SECONDS = 120  # on a cluster, a run that was killed cannot tell its workers to end


def serve() -> None:
    """Be a worker, until standard input is closed or stays silent for long."""
    # The pipes move out of the way of plugins that print or read.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):  # whole lines, or the progress could land in the middle of one
        cast(TextIOWrapper, stream).reconfigure(line_buffering=True, write_through=False)
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    jobs: SimpleQueue[Job] = SimpleQueue()
    performer = Performer()
    with suppress(Empty, BrokenPipeError, _Stopped):
        threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
        replies.write(pickle.dumps("ready"))
        replies.flush()
        while True:
            replies.write(pickle.dumps(performer.perform(jobs.get(timeout=_IDLE_SECONDS))))
            replies.flush()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.stdout.flush()
    os._exit(0)  # a plugin's threads must not keep the process


class _Stopped(BaseException):
    """Leaving by an exception lets half-written files be removed."""


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Stopped


def _listen(requests: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """The pipe also closes when the parent is killed, so that no worker outlives it."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(requests))
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)
