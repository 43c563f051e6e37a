"""How many jobs a server holds, and whose turn it is."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from caffe_parser.diagnostics import failure


class JobQueue:
    """A job has a place from its upload to its download, but a worker only while it compiles."""

    def __init__(self, workers: int, queue: int) -> None:
        self._workers, self._places = workers, workers + queue
        self.jobs = 0
        self.is_closed = False
        self._line: list[object] = []  # those that compile, then those that wait
        self._moved = asyncio.Event()

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold a place for one job, or refuse it if the server is full or stopping."""
        if self.is_closed:
            raise failure("server-stopping", "the server is shutting down", "try again once it is back")
        if self.jobs >= self._places:
            message = f"the server is busy: its queue is full, with {self.jobs} in all"
            raise failure("server-busy", message, "try later or with more --retries, or raise its `queue`")
        self.jobs += 1
        try:
            yield
        finally:
            self.jobs -= 1
            self._move()

    @asynccontextmanager
    async def worker(self, tell_position: Callable[[int], Awaitable[None]]) -> AsyncIterator[None]:
        """Wait for a free worker and hold it. `tell_position` gets each new place in the line."""
        ticket, told = object(), 0
        self._line.append(ticket)
        try:
            while (position := self._line.index(ticket) + 1 - self._workers) > 0:
                if position == told:
                    await self._moved.wait()
                else:
                    await tell_position(told := position)
            yield
        finally:
            self._line.remove(ticket)
            self._move()

    async def emptied(self) -> None:
        """Wait until no job is left."""
        while self.jobs:
            await self._moved.wait()

    def _move(self) -> None:
        self._moved.set()
        self._moved = asyncio.Event()
