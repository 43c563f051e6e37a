"""The server, as another client would meet it."""

import hashlib
import threading
import time

import grpc
import numpy as np
import pytest
from grpc import StatusCode

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated.compile_service_pb2_grpc import CompileServiceStub
from tests.service.models import adding, saved
from tests.service.servers import Server, eventually, send

MODEL = adding(1).SerializeToString()
CHUNK = pb.CompileRequest(chunk=MODEL)
DIGEST = pb.CompileRequest(sha256=hashlib.sha256(MODEL).digest())


def job(*names, size=None):
    files = [{"name": name, "size": size or len(MODEL)} for name in names or ["m.onnx"]]
    return pb.CompileRequest(job={"format": pb.FORMAT_ONNX, "files": files})


def outcome(server, requests):
    with server.channel() as channel:
        call = CompileServiceStub(channel).Compile(iter(requests))
        try:
            return StatusCode.OK, [response.WhichOneof("kind") for response in call]
        except grpc.RpcError:
            return call.code(), call.details()


def test_the_order_of_responses(ort_server):
    status, kinds = outcome(ort_server, [job(), CHUNK, DIGEST])
    assert status == StatusCode.OK
    expected = ["accepted", "received_bytes", "started", "log_line", "result", "chunk", "sha256"]
    assert list(dict.fromkeys(kinds)) == expected


@pytest.mark.parametrize(
    ("requests", "status", "words"),
    [
        ([job(), pb.CompileRequest(chunk=MODEL[::-1]), DIGEST], StatusCode.DATA_LOSS, "SHA-256 is not"),
        ([job(), CHUNK, CHUNK, DIGEST], StatusCode.DATA_LOSS, "longer than"),
        ([job(), DIGEST], StatusCode.DATA_LOSS, "0 of its"),
        ([job(), CHUNK], StatusCode.DATA_LOSS, "without a SHA-256"),
        ([], StatusCode.INVALID_ARGUMENT, "not a job"),
        ([CHUNK], StatusCode.INVALID_ARGUMENT, "not a job"),
        ([job(size=2**60)], StatusCode.OUT_OF_RANGE, "the server takes 2,147,483,647"),
        ([job(size=2**22), pb.CompileRequest(chunk=bytes(2**21))], StatusCode.INVALID_ARGUMENT, "too large"),
        ([pb.CompileRequest(job={"format": pb.FORMAT_ONNX})], StatusCode.INVALID_ARGUMENT, "0 files"),
        ([job("m.onnx", "w", "W")], StatusCode.INVALID_ARGUMENT, "cannot be named"),
    ],
)
def test_a_wrong_stream(ort_server, requests, status, words):
    found, details = outcome(ort_server, requests)
    assert (found, words in details) == (status, True), details
    ort_server.wait_until_clean()


@pytest.mark.parametrize("name", ["../w", "/w", "a/b", "a\\b", "..", "", "w\n", "-w", "_model.onnx", "NUL.bin"])
def test_a_file_has_a_plain_name(ort_server, name):
    status, details = outcome(ort_server, [job("m.onnx", name)])
    assert (status, "cannot be named" in details) == (StatusCode.INVALID_ARGUMENT, True)


def test_bytes_that_are_no_message(ort_server):
    with ort_server.channel() as channel:
        call = channel.stream_stream("/caffe_parser.compile.v1.CompileService/Compile")(iter([b"\xff"]))
        assert pb.CompileResponse.FromString(next(call)).problem.code == "transfer-damaged"
        assert call.code() == StatusCode.DATA_LOSS


def test_an_option_from_a_later_version_is_not_ignored(ort_server):
    request = job()
    request.job.ascend.MergeFromString(b"\xf8\x01\x01")
    assert "does not know" in outcome(ort_server, [request])[1]


def test_a_stalled_client_loses_its_place(tmp_path):
    over = threading.Event()

    def silent(*requests):
        yield from requests
        over.wait()

    def trickling():
        yield job(size=10**6)
        while not over.is_set():
            yield pb.CompileRequest(chunk=b"x")
            time.sleep(0.02)

    with Server(tmp_path, "onnxruntime", workers=1, queue=0, stall_seconds=1.5) as server:
        for requests in (silent(), silent(job(), CHUNK), trickling()):
            assert outcome(server, requests) == (StatusCode.DEADLINE_EXCEEDED, "the upload stalled for 1.5 s")
        over.set()

        large = adding(np.arange(5_000_000)).SerializeToString()
        requests = [job(size=len(large))]
        requests += [pb.CompileRequest(chunk=large[n : n + 2**20]) for n in range(0, len(large), 2**20)]
        requests += [pb.CompileRequest(sha256=hashlib.sha256(large).digest())]
        with server.channel() as channel:
            unread = CompileServiceStub(channel).Compile(iter(requests))
            eventually(lambda: "the download stalled" in server.log())
            assert not list(server.jobs.iterdir())
            assert send(server.address, saved(tmp_path), retries=0)
            unread.cancel()
