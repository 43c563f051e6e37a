"""How fast VGG-16 reaches a compile server over loopback, and what both ends spend on it. Linux only."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROUNDS = 3


class _Arrived(Exception):
    """Cancels a job once the server has its model."""


def run(work: Path) -> None:
    """`work` holds vgg-16/net.prototxt and vgg-16/weights.caffemodel."""
    serve = [sys.executable, "-m", "caffe_parser", "serve", "--compiler=onnxruntime", "--listen=127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[2]
            # A process of its own, so that the peak is the client's alone.
            subprocess.run([sys.executable, __file__, work / "vgg-16", address, str(server.pid)], check=True)
        finally:
            server.terminate()


def _client(model: Path, address: str, server_pid: int) -> None:
    import caffe_parser

    files = model / "net.prototxt", model / "weights.caffemodel"
    with tempfile.TemporaryDirectory() as folder:
        sent = Path(folder, "vgg-16.onnx")
        megabytes = caffe_parser.convert(*files, sent).size / 1e6
        # They take turns, so that each writes to pages just freed: fresh ones can be ten times slower.
        rounds = [(_copy(sent), _upload(sent, address, server_pid)) for _ in range(ROUNDS)]
        caffe_parser.compile(*files, sent.with_suffix(".ort"), server=address)  # for the peaks
    copy, (upload, client_cpu, server_cpu) = map(min, zip(*rounds, strict=True))
    print(f"VGG-16, {megabytes:.0f} MB, to a loopback server; the best of {ROUNDS}")
    print(f"  upload       {megabytes / upload:.0f} MB/s")
    print(f"  plain copy   {megabytes / copy:.0f} MB/s")
    print(f"  upload's CPU {client_cpu:.2f} s in the client, {server_cpu:.2f} s in the server")
    print(f"  peak memory  {_peak_mb('self'):.0f} MB in the client, {_peak_mb(server_pid):.0f} MB in the server")


def _copy(file: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        shutil.copy(file, folder)
        return time.perf_counter() - start


def _upload(file: Path, address: str, server_pid: int) -> list[float]:
    """Seconds on the clock, of the client's CPU and of the server's."""
    import psutil

    from caffe_parser._generated import compile_service_pb2 as pb
    from caffe_parser.service.client.connection import Client
    from caffe_parser.service.client.options import CompileOptions

    def clocks() -> list[float]:
        return [time.perf_counter(), time.process_time(), sum(psutil.Process(server_pid).cpu_times()[:2])]

    def watch(event) -> None:
        if event.kind == "uploading" and event.done == event.total:
            raise _Arrived

    client = Client(CompileOptions.read({"server": address, "retries": 0}), watch)
    offer, before = client.capabilities(), clocks()
    with suppress(_Arrived):
        client.compile(pb.Job(format=pb.FORMAT_ONNX), {file.name: file}, offer, io.BytesIO())
    return [after - start for start, after in zip(before, clocks(), strict=True)]


def _peak_mb(process: int | str) -> float:
    """Unlike getrusage, this does not count what the parent held when it forked."""
    return int(re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


if __name__ == "__main__":
    _client(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
