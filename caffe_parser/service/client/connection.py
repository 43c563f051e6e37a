"""The client's side of the protocol: files go up and a result comes down, within a deadline."""

from __future__ import annotations

import random
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import grpc

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated.compile_service_pb2_grpc import CompileServiceStub
from caffe_parser.diagnostics import ConversionError, Diagnostic, failure, reading
from caffe_parser.service.client import Event, Watcher
from caffe_parser.service.client.options import CompileOptions
from caffe_parser.service.protocol import TOKEN_VARIABLE
from caffe_parser.service.protocol.address import Address
from caffe_parser.service.protocol.credentials import read_authority, read_identity, read_token
from caffe_parser.service.protocol.transfer import CHUNK_BYTES, Incoming, damaged, outgoing

T = TypeVar("T")

_CONTACT_SECONDS = 5
_UNREACHABLE_RETRIES = 2  # enough for a restart, and the user still hears within seconds
_PROBLEMS = 100
_RETRIED = (grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DATA_LOSS)
_GRPC_OPTIONS = [
    # A compiler may be silent for minutes. Pings tell that from a server that has vanished.
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.enable_retries", 0),  # we retry only what is safe, and gRPC would keep the upload in memory
    ("grpc.use_local_subchannel_pool", 1),  # a new attempt does not inherit the last one's back-off
]
# A proxy from the environment would carry loopback's clear text off the machine. gRPC has two kinds.
_NO_PROXY = [("grpc.enable_http_proxy", 0), ("grpc.address_http_proxy_enabled_addresses", "")]


class _Transient(ConversionError):
    """A failure before any compiler ran, so that another attempt can do no harm."""


class Client:
    """Calls one server. The deadline and the retries of `options` cover all its calls."""

    def __init__(self, options: CompileOptions, watch: Watcher) -> None:
        if options.server is None:
            raise failure("bad-option", "no compile server is given", "give `server`, as HOST:PORT")
        self._address = Address.parse(options.server)
        self._options, self._watch = options, watch
        self._due = time.monotonic() + options.deadline
        token = read_token(options.token_file)
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        # Beyond loopback there is no way to turn TLS off, so a token cannot travel in clear.
        self._credentials: grpc.ChannelCredentials | None = None
        ca, cert, key = options.tls_ca, options.tls_cert, options.tls_key
        if ca or cert or not self._address.is_loopback:
            identity = read_identity(cert, key) if cert and key else (None, None)
            self._credentials = grpc.ssl_channel_credentials(read_authority(ca, "tls_ca") if ca else None, *identity)

    def capabilities(self) -> pb.Capabilities:
        """What the server offers, and its limits."""
        return self._retrying(self._ask_capabilities)

    def compile(self, job: pb.Job, files: Mapping[str, Path], offer: pb.Capabilities, *results: BinaryIO) -> pb.Result:
        """Send `job` with `files`, which holds each one's path by its name. Write what comes back to `results`."""
        sizes = [pb.File(name=name, size=path.stat().st_size) for name, path in files.items()]
        job = pb.Job(format=job.format, ascend=job.ascend, files=sizes)
        return self._retrying(lambda: self._attempt(_Exchange(job, [*files.values()], offer, results, self._watch)))

    def _ask_capabilities(self) -> pb.Capabilities:
        with self._connection() as stub:
            try:
                seconds = min(self._seconds_left(), _CONTACT_SECONDS)
                return stub.GetCapabilities(pb.GetCapabilitiesRequest(), timeout=seconds, metadata=self._metadata)
            except grpc.RpcError as error:
                raise self._explain(error, None) from None

    def _attempt(self, exchange: _Exchange) -> pb.Result:
        with self._connection() as stub:
            call = stub.Compile(exchange.requests(), timeout=self._seconds_left(), metadata=self._metadata)
            try:
                for response in call:
                    exchange.take(response)
                return exchange.result()
            except grpc.RpcError as error:
                raise exchange.read_error or self._explain(error, exchange) from None
            finally:
                call.cancel()  # on Ctrl-C, this is what stops the server's compiler
                exchange.answered.set()

    @contextmanager
    def _connection(self) -> Iterator[CompileServiceStub]:
        options = [*_GRPC_OPTIONS, *(_NO_PROXY if self._address.is_loopback else [])]
        target = f"dns:///{self._address}"  # a host named `unix` is still a host
        if self._credentials:
            channel = grpc.secure_channel(target, self._credentials, options)
        else:
            channel = grpc.insecure_channel(target, options)
        with channel:
            yield CompileServiceStub(channel)

    def _retrying(self, attempt: Callable[[], T]) -> T:
        retries = unreachable = 0
        while True:
            try:
                return attempt()
            except _Transient as error:
                problem = error.diagnostics[0]
                unreachable += problem.code == "server-unreachable"
                base = 2 ** (unreachable - 1 if problem.code == "server-unreachable" else min(retries, 6))
                pause = base * random.uniform(0.3, 0.7)  # so that clients do not all come back at once
                retries += 1
                spent = retries > self._options.retries or unreachable > _UNREACHABLE_RETRIES
                if spent or time.monotonic() + pause > self._due:
                    raise ConversionError(*error.diagnostics) from None
            self._watch(Event("retrying", f"{problem.message}; trying again in {pause:.1f} s"))
            time.sleep(pause)

    def _seconds_left(self) -> float:
        if (seconds := self._due - time.monotonic()) <= 0:
            raise ConversionError(self._too_late())
        return seconds

    def _too_late(self) -> Diagnostic:
        message = f"no result came from {self._address} within the deadline of {self._options.deadline:g} s"
        return Diagnostic("deadline-exceeded", message, help="allow more time with --deadline")

    def _explain(self, error: Any, exchange: _Exchange | None) -> ConversionError:
        problems = (exchange and exchange.problems) or [self._diagnose(error, exchange)]
        is_safe = error.code() in _RETRIED and not (exchange and exchange.started)
        return (_Transient if is_safe and problems[0].code != "tls-failed" else ConversionError)(*problems)

    def _diagnose(self, error: Any, exchange: _Exchange | None) -> Diagnostic:
        """A status for which the server gave no problem of its own."""
        status, details, server = error.code(), error.details() or "", self._address
        notes = (f"gRPC says {status.name}: {details[:500]}",)
        if status == grpc.StatusCode.UNAUTHENTICATED:
            message = f"{server} " + ("does not accept the token" if self._metadata else "wants a token")
            help = f"put the server's token in ${TOKEN_VARIABLE}, or in the file for --token-file"
            return Diagnostic("bad-token", message, help=help)
        if status == grpc.StatusCode.DEADLINE_EXCEEDED and time.monotonic() > self._due - 0.1:
            return self._too_late()
        if status == grpc.StatusCode.UNIMPLEMENTED:
            message = f"{server} is not a compile server of this protocol's version"
            return Diagnostic("server-error", message, help="check the port", notes=notes)
        if status not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED):
            return Diagnostic("server-error", f"{server} failed", help="see the server's log", notes=notes)
        if exchange and exchange.job_id:
            help = f"see the server's log for job {exchange.job_id}, then run the command again"
            return Diagnostic("server-lost", f"the connection to {server} broke mid-job", help=help, notes=notes)
        if self._credentials and any(word in details.lower() for word in ("ssl", "tls", "peer name", "hostname")):
            help = (
                "give its authority with --tls-ca, use the host name in its certificate, "
                "and give --tls-cert and --tls-key if it asks for them"
            )
            return Diagnostic("tls-failed", f"no TLS connection to {server} can be made", help=help, notes=notes)
        hint = "whether it wants --tls-cert" if self._credentials else "whether it uses TLS, which needs --tls-ca"
        help = f"check the address, that `caffe-parser serve` runs there, and {hint}"
        return Diagnostic("server-unreachable", f"cannot reach a server at {server}", help=help, notes=notes)


class _Exchange:
    """The messages of one attempt. gRPC iterates over `requests` on a thread of its own."""

    def __init__(
        self, job: pb.Job, files: Sequence[Path], offer: pb.Capabilities, targets: Sequence[BinaryIO], watch: Watcher
    ) -> None:
        self._job, self._files, self._offer, self._targets, self._watch = job, files, offer, targets, watch
        self._size = sum(file.size for file in job.files)
        self._downloads: list[tuple[pb.Result, Incoming]] = []
        self.answered = threading.Event()
        self.job_id, self.started = "", False
        self.problems: list[Diagnostic] = []
        self.read_error: ConversionError | None = None

    def requests(self) -> Iterator[pb.CompileRequest]:
        yield pb.CompileRequest(job=self._job)
        self.answered.wait()
        chunk_bytes = min(self._offer.limits.chunk_bytes or CHUNK_BYTES, CHUNK_BYTES)
        try:
            for path in self._files if self.job_id else ():
                with reading(path):
                    yield from outgoing(path, pb.CompileRequest, chunk_bytes)
        except ConversionError as error:
            self.read_error = error  # raised here, it would only be logged

    def take(self, response: pb.CompileResponse) -> None:
        match response.WhichOneof("kind"):
            case "accepted":
                self.job_id = response.accepted.job_id or "?"
                self._watch(Event("uploading", total=self._size))
                self.answered.set()
            case "received_bytes":
                self._watch(Event("uploading", done=response.received_bytes, total=self._size))
            case "queue_position":
                self._watch(Event("queued", f"waiting: number {response.queue_position} in the queue"))
            case "started":
                self.started = True
                self._watch(Event("compiling", f"compiling with {self._offer.compiler}, as job {self.job_id}"))
            case "log_line":
                self._watch(Event("log", response.log_line))
            case "problem" if len(self.problems) < _PROBLEMS:
                sent = response.problem
                self.problems.append(Diagnostic(sent.code, sent.message, help=sent.help, notes=tuple(sent.notes)))
            case "result":
                sent_file, count = response.result, len(self._downloads)
                is_named_safely = re.fullmatch(r"\w{0,64}", sent_file.tag, re.ASCII)
                if count == len(self._targets) or sent_file.suffix != self._offer.result_suffix or not is_named_safely:
                    raise damaged(f"it is not one `{self._offer.result_suffix}` file, as was offered")
                self.started = True
                self._downloads.append((sent_file, Incoming(self._targets[count], sent_file.size)))
            case "chunk":
                incoming = self._incoming()
                incoming.add(response.chunk)
                self._watch(Event("downloading", done=incoming.received, total=incoming.size))
            case "sha256":
                self._incoming().finish(response.sha256)

    def result(self) -> pb.Result:
        if sum(incoming.complete for _, incoming in self._downloads) < len(self._targets):
            raise damaged("the server ended the call without a whole result")
        return self._downloads[0][0]

    def _incoming(self) -> Incoming:
        if not self._downloads:
            raise damaged("its bytes came before its size")
        return self._downloads[-1][1]
