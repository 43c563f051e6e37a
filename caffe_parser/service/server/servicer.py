"""The server's side of the protocol: a job from its upload to its download."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Awaitable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.message import DecodeError

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic, failure, printable, reason
from caffe_parser.service.protocol.job_rules import FORMAT_NAMES, check_job
from caffe_parser.service.protocol.transfer import Incoming, damaged, outgoing
from caffe_parser.service.server.compilers import Compiler
from caffe_parser.service.server.job_queue import JobQueue
from caffe_parser.service.server.model_paths import check_model
from caffe_parser.service.server.workspace import Workspace

logger = logging.getLogger(__name__)
T = TypeVar("T")

# Uploads stay out of the compiler's working folder, from which it might load a library or a module. The hyphen
# keeps Python from importing this folder.
_UPLOADS = "from-client"
_STALL_BYTES = 64 << 10
_REPORT_SECONDS = 0.1
_LOG_LINES = 10_000  # sent to the client
_LOG_TAIL = 1000  # searched for errors
# The status that ends a call, by the error's code. Any other code is the compiler's, and has FAILED_PRECONDITION.
_STATUSES = {
    "bad-aipp": grpc.StatusCode.INVALID_ARGUMENT,
    "bad-job": grpc.StatusCode.INVALID_ARGUMENT,
    "bad-option": grpc.StatusCode.INVALID_ARGUMENT,
    "model-refused": grpc.StatusCode.INVALID_ARGUMENT,
    "not-offered": grpc.StatusCode.INVALID_ARGUMENT,
    "model-too-large": grpc.StatusCode.OUT_OF_RANGE,
    "server-busy": grpc.StatusCode.RESOURCE_EXHAUSTED,
    "server-stopping": grpc.StatusCode.UNAVAILABLE,
    "transfer-damaged": grpc.StatusCode.DATA_LOSS,
    "transfer-stalled": grpc.StatusCode.DEADLINE_EXCEEDED,
    "compile-timeout": grpc.StatusCode.DEADLINE_EXCEEDED,
    "server-error": grpc.StatusCode.INTERNAL,
}


class Servicer:
    """The methods of CompileService, which proto/compile_service.proto describes."""

    def __init__(self, compiler: Compiler, offer: pb.Capabilities, queue: JobQueue, workspace: Workspace):
        self._compiler, self._offer, self._queue, self._workspace = compiler, offer, queue, workspace

    async def GetCapabilities(self, _request: pb.GetCapabilitiesRequest, _context: Any) -> pb.Capabilities:
        return self._offer

    async def Compile(self, _requests: Any, context: Any) -> None:
        call = _Call(context, self._offer.limits.stall_seconds)
        try:
            try:
                await self._serve(call)
            except ConversionError as error:
                await call.fail(*error.diagnostics)
            except MemoryError:
                await call.fail(Diagnostic("server-error", "the server is out of memory", help="lower its `workers`"))
            except OSError as error:
                message = f"the server failed: {reason(error)}"
                await call.fail(Diagnostic("server-error", message, help="check its compiler and `work_dir`"))
        except (asyncio.CancelledError, grpc.aio.InternalError):  # the second is a write to a client that left
            call.log("cancelled")
            raise asyncio.CancelledError from None

    async def _serve(self, call: "_Call") -> None:
        request = await call.read()
        if not request.HasField("job"):
            raise failure("bad-job", "the first message is not a job", "see proto/compile_service.proto")
        job = request.job
        check_job(job, self._offer)
        with self._queue.place(), self._workspace.folder() as folder:
            call.log(f"accepted {sum(file.size for file in job.files):,} bytes from {call.peer}")
            await call.send(accepted=pb.Accepted(job_id=call.id))
            model = await self._receive(call, job, folder)
            async with self._queue.worker(lambda position: call.send(queue_position=position)):
                side_files = {file.name for file in job.files[1:]}
                await asyncio.to_thread(check_model, folder / model, job.format, side_files, for_atc=self._offer.ascend)
                await call.send(started=pb.Started())
                await self._compile(call, job, model, folder)
            for path, notes, tag in self._compiler.results(job, folder):
                await call.send(result=pb.Result(suffix=path.suffix, size=path.stat().st_size, notes=notes, tag=tag))
                with closing(outgoing(path, pb.CompileResponse)) as responses:
                    for response in responses:
                        await call.write(response)
        call.log("done")

    async def _receive(self, call: "_Call", job: pb.Job, folder: Path) -> str:
        """Store the files, and return the model's path within `folder`."""
        # The model's own name does not reach the command line. No client's file can begin with `_`.
        names = [f"_model.{FORMAT_NAMES[job.format]}", *(file.name for file in job.files[1:])]
        (folder / _UPLOADS).mkdir()
        received, reported = 0, time.monotonic()
        for name, file in zip(names, job.files, strict=True):
            with (folder / _UPLOADS / name).open("xb") as target:
                incoming = Incoming(target, file.size)
                while chunk := (request := await call.read()).chunk:
                    if len(chunk) > self._offer.limits.chunk_bytes:
                        raise failure("bad-job", "a chunk is too large", "keep to the server's `chunk_bytes`")
                    await asyncio.to_thread(incoming.add, chunk)
                    call.advance(len(chunk))
                    received += len(chunk)
                    if time.monotonic() > reported + _REPORT_SECONDS:
                        await call.send(received_bytes=received)
                        reported = time.monotonic()
                if not request.HasField("sha256"):
                    raise damaged("it ends without a SHA-256")
                incoming.finish(request.sha256)
        await call.send(received_bytes=received)
        return f"{_UPLOADS}/{names[0]}"

    async def _compile(self, call: "_Call", job: pb.Job, model: str, folder: Path) -> None:
        name, seconds = self._offer.compiler, self._offer.limits.compile_seconds
        tail: deque[str] = deque(maxlen=_LOG_TAIL)
        count = 0

        async def on_line(line: str) -> None:
            nonlocal count
            count += 1
            tail.append(line)
            if count <= _LOG_LINES:
                await call.send(log_line=line if count < _LOG_LINES else "(the rest of the log is left out)")

        command, variables = self._compiler.prepare(job, model, folder)
        call.log(f"running {command}")
        status = await self._workspace.run(command, folder, variables, seconds, on_line)
        if status is None:
            message = f"{name} was stopped after the server's limit of {seconds:g} s"
            raise failure("compile-timeout", message, "raise `compile_seconds` in its settings")
        if status == 0:
            return
        if problems := self._compiler.problems(tail):
            raise ConversionError(*problems)
        how = f"was killed by signal {-status}" if status < 0 else f"failed with exit status {status}"
        help = "check the compiler's installation and the free memory on the server"
        raise failure("compile-failed", f"{name} {how}", help, *[line for line in tail if line][-5:])


class _Call:
    """One client's stream. Every read and write has a time limit."""

    def __init__(self, context: Any, stall_seconds: float) -> None:
        self.id, self.peer = secrets.token_hex(4), context.peer()
        self._context, self._stall_seconds = context, stall_seconds
        # The limit is renewed for every 64 KiB, so that a trickle of bytes cannot hold a place for ever.
        self._due, self._bytes = time.monotonic() + stall_seconds, 0
        self._can_write = True

    def log(self, text: str) -> None:
        logger.info("job %s: %s", self.id, printable(text))

    def advance(self, size: int) -> None:
        self._bytes += size
        if self._bytes >= _STALL_BYTES:
            self._due, self._bytes = time.monotonic() + self._stall_seconds, 0

    async def read(self) -> pb.CompileRequest:
        """The next request, which is empty at the end of the stream."""
        try:
            request = await self._within(self._due - time.monotonic(), self._context.read(), "upload")
        except DecodeError:
            raise damaged("a message cannot be parsed") from None
        return request if isinstance(request, pb.CompileRequest) else pb.CompileRequest()

    async def send(self, **kind: Any) -> None:
        await self.write(pb.CompileResponse(**kind))

    async def write(self, response: pb.CompileResponse) -> None:
        self._can_write = False  # gRPC allows no write while one is pending
        await self._within(self._stall_seconds, self._context.write(response), "download")
        self._can_write = True

    async def fail(self, first: Diagnostic, *others: Diagnostic) -> None:
        self.log(f"failed with {first.code}: {first.message}")
        with suppress(ConversionError):  # the client may have stopped reading
            for each in (first, *others) if self._can_write else ():
                notes = [*each.notes, *([f"at {each.place}"] if str(each.place) else [])]
                await self.send(problem=pb.Problem(code=each.code, message=each.message, help=each.help, notes=notes))
        status = _STATUSES.get(first.code, grpc.StatusCode.FAILED_PRECONDITION)
        await self._context.abort(status, printable(first.message)[:500])

    async def _within(self, seconds: float, step: Awaitable[T], direction: str) -> T:
        # Not wait_for: before Python 3.12 it loses a cancel that comes just as the step ends.
        task = asyncio.ensure_future(step)
        try:
            await asyncio.wait([task], timeout=seconds)
            if task.done():
                return task.result()
        finally:
            task.cancel()
        message = f"the {direction} stalled for {self._stall_seconds:g} s"
        raise failure("transfer-stalled", message, "check the network, or raise `stall_seconds`")
