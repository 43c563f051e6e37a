"""Running the server: check the settings, listen, and on a signal finish the jobs and stop."""

import asyncio
import logging
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from typing import Any, cast

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated.compile_service_pb2_grpc import add_CompileServiceServicer_to_server
from caffe_parser.diagnostics import failure, file_error, reason
from caffe_parser.service.protocol import TOKEN_VARIABLE
from caffe_parser.service.protocol.address import Address
from caffe_parser.service.protocol.credentials import read_authority, read_identity, read_token
from caffe_parser.service.protocol.transfer import CHUNK_BYTES
from caffe_parser.service.server.compilers import Compiler
from caffe_parser.service.server.compilers.atc import Atc
from caffe_parser.service.server.compilers.embedded import Embedded
from caffe_parser.service.server.job_queue import JobQueue
from caffe_parser.service.server.servicer import Servicer
from caffe_parser.service.server.settings import Settings
from caffe_parser.service.server.token_check import RequireToken
from caffe_parser.service.server.workspace import Workspace
from caffe_parser.version import __version__

logger = logging.getLogger(__name__)

SERVICE = pb.DESCRIPTOR.services_by_name["CompileService"].full_name
_COMPILERS: dict[str, Callable[[Settings], Compiler]] = {"atc": Atc, "onnxruntime": Embedded}
_FILES = 10_000
_FLUSH_SECONDS = 5  # for the last bytes of finished jobs
_GRPC_OPTIONS = [
    ("grpc.so_reuseport", 0),  # else a second server on the port would silently take half the calls
    # Pings find a client that has vanished while its job compiles, and let clients do the same.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # Left to itself, gRPC widens the window of a fast upload, and holds ever more of it in memory.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 4 * CHUNK_BYTES),
    ("grpc.http2.max_frame_size", CHUNK_BYTES),
]


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl-C. `announce` gets a line once clients can connect."""
    try:
        address = Address.parse(settings.listen)
    except ValueError as error:
        raise failure("bad-settings", f"listen: {error}", "port 0 takes any free port") from None
    token = read_token(settings.token_file)
    credentials = _credentials(settings, address, token)
    compiler = _COMPILERS[settings.compiler](settings)
    _check_work_dir(settings)

    async def run(workspace: Workspace) -> None:
        signals = _signals()
        queue = JobQueue(settings.workers, settings.queue)
        offer = _offer(compiler, settings)
        server = grpc.aio.server(interceptors=[RequireToken(token)] if token else [], options=_GRPC_OPTIONS)
        add_CompileServiceServicer_to_server(cast(Any, Servicer(compiler, offer, queue, workspace)), server)
        probes = health.aio.HealthServicer()
        await probes.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(probes, server)
        reflection.enable_server_reflection([SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        bound = _listen(server, address, credentials)
        await server.start()
        announce(f"listening on {bound} with {offer.compiler} {offer.compiler_version}".rstrip())
        await signals.get()
        queue.is_closed = True
        await probes.enter_graceful_shutdown()
        await _drain(server, queue, signals, settings.drain_seconds)

    with closing(Workspace(settings.work_dir)) as workspace:
        asyncio.run(run(workspace))


def _credentials(settings: Settings, address: Address, token: str | None) -> grpc.ServerCredentials | None:
    cert, key, client_ca = settings.tls_cert, settings.tls_key, settings.tls_client_ca
    if not address.is_loopback and not (cert and (token or client_ca)):
        lacking = "TLS and a token" if not (cert or token or client_ca) else "a token" if cert else "TLS"
        help = (
            f"in the --config file, set `tls_cert` and `tls_key`, and `token_file` (or ${TOKEN_VARIABLE}) "
            "or `tls_client_ca`; see configs/server-tls.yaml"
        )
        raise failure("bad-settings", f"to listen on {address}, beyond loopback, it needs {lacking}", help)
    if cert and key:
        authority = read_authority(client_ca, "tls_client_ca") if client_ca else None
        return grpc.ssl_server_credentials([read_identity(cert, key)], authority, require_client_auth=bool(authority))
    if cert or key or client_ca:
        raise failure("bad-settings", "TLS needs both `tls_cert` and `tls_key`", "see configs/server-tls.yaml")
    return None


def _check_work_dir(settings: Settings) -> None:
    try:
        tempfile.TemporaryDirectory(dir=settings.work_dir).cleanup()
    except OSError as error:
        message = f"cannot make a job's folder here: {reason(error)}"
        help = "set `work_dir` to a folder that the server may write to"
        raise file_error("bad-settings", message, settings.work_dir or "", help) from None


def _offer(compiler: Compiler, settings: Settings) -> pb.Capabilities:
    limits = pb.Limits(
        upload_bytes=settings.max_upload_mb * 10**6,
        files=_FILES,
        chunk_bytes=CHUNK_BYTES,
        stall_seconds=settings.stall_seconds,
        compile_seconds=settings.compile_seconds,
        workers=settings.workers,
        queue=settings.queue,
    )
    offer = pb.Capabilities(server_version=__version__, limits=limits)
    offer.MergeFrom(compiler.capabilities())
    return offer


def _listen(server: grpc.aio.Server, address: Address, credentials: grpc.ServerCredentials | None) -> Address:
    try:
        if credentials:
            return address._replace(port=server.add_secure_port(str(address), credentials))
        return address._replace(port=server.add_insecure_port(str(address)))
    except RuntimeError:
        help = "choose a free port on an address of this machine, with --listen"
        raise failure("cannot-listen", f"cannot listen on {address}", help) from None


def _signals() -> asyncio.Queue[int]:
    loop = asyncio.get_running_loop()
    received: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT):
        if sys.platform == "win32":
            signal.signal(number, lambda number, _: loop.call_soon_threadsafe(received.put_nowait, number))
        else:
            loop.add_signal_handler(number, received.put_nowait, number)
    return received


async def _drain(server: grpc.aio.Server, queue: JobQueue, signals: asyncio.Queue[int], seconds: float) -> None:
    logger.info("stopping: waiting up to %g s for %d jobs; a second signal ends them", seconds, queue.jobs)
    waits = [asyncio.ensure_future(queue.emptied()), asyncio.ensure_future(signals.get())]
    await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    await server.stop(0 if queue.jobs else _FLUSH_SECONDS)
    await asyncio.wait(waits[:1], timeout=_FLUSH_SECONDS)  # the jobs just cancelled clean up
    logger.info("stopped")
