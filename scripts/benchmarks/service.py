"""How fast VGG-16 reaches a compile server over loopback, and what both ends spend on it. Linux only."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

CAFFE_PARSER = [sys.executable, "-m", "caffe_parser"]
ROUNDS = 3


def run(work: Path) -> None:
    """The fastest upload and the fastest plain copy of the same file, since noise only adds time."""
    model = work / "vgg-16" / "net.prototxt", work / "vgg-16" / "weights.caffemodel"
    serve = [*CAFFE_PARSER, "serve", "--compiler=onnxruntime", "--listen=127.0.0.1:0"]
    copies, uploads = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
    ):
        try:
            assert server.stdout
            address, sent = server.stdout.readline().split()[2], Path(folder, "vgg-16.onnx")
            subprocess.run([*CAFFE_PARSER, "convert", *model, "-o", sent], check=True, stdout=subprocess.DEVNULL)
            # A process of its own, so that the peak is the client's alone.
            client = [sys.executable, __file__, *model, address, str(server.pid)]
            for _ in range(ROUNDS):
                copies.append(_copy_seconds(sent))
                uploads.append(json.loads(subprocess.check_output(client)))
            megabytes, server_peak = sent.stat().st_size / 1e6, _peak_mb(server.pid)
        finally:
            server.terminate()
    seconds, client_cpu, server_cpu, _ = min(uploads)
    client_peak = max(peak for *_, peak in uploads)
    print(f"VGG-16, {megabytes:.0f} MB, to a loopback server; the best of {ROUNDS}")
    print(f"  upload       {megabytes / seconds:.0f} MB/s")
    print(f"  plain copy   {megabytes / min(copies):.0f} MB/s")
    print(f"  CPU time     {client_cpu:.2f} s in the client, {server_cpu:.2f} s in the server")
    print(f"  peak memory  {client_peak:.0f} MB in the client, {server_peak:.0f} MB in the server")


def _copy_seconds(file: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        shutil.copy(file, folder)
        return time.perf_counter() - start


def _client(net: str, weights: str, address: str, server_pid: str) -> None:
    """Print the upload's wall and CPU times, and the peak of a whole compile, conversion and download included."""
    from caffe_parser import compile

    ends, clocks = (psutil.Process(), psutil.Process(int(server_pid))), []

    def watch(event) -> None:
        if event.kind == "uploading" and event.done in (0, event.total):
            clocks.append([time.perf_counter(), *(sum(end.cpu_times()[:2]) for end in ends)])

    with tempfile.TemporaryDirectory() as folder:
        compile(net, weights, Path(folder, "vgg-16.ort"), server=address, retries=0, watch=watch)
    spent = [last - first for first, last in zip(clocks[0], clocks[-1], strict=True)]
    print(json.dumps([*spent, _peak_mb("self")]))


def _peak_mb(process: int | str) -> float:
    """Unlike getrusage, this does not count what the parent held when it forked."""
    return int(re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


if __name__ == "__main__":
    _client(*sys.argv[1:])
