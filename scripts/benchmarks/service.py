"""How fast VGG-16 reaches a compile server over loopback, and what memory both ends take. Linux only."""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(work: Path) -> None:
    """`work` holds vgg-16/net.prototxt and vgg-16/weights.caffemodel."""
    serve = [sys.executable, "-m", "caffe_parser", "serve", "--compiler=onnxruntime", "--listen=127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[2]
            # A process of its own, so that the peak is the client's alone.
            client = json.loads(subprocess.check_output([sys.executable, __file__, work / "vgg-16", address]))
            server_peak = _peak_mb(server.pid)
        finally:
            server.terminate()
    megabytes = client["bytes"] / 1e6
    print(
        f"VGG-16 to a loopback server: {megabytes:.0f} MB at {megabytes / client['upload']:.0f} MB/s "
        f"({megabytes / client['arrival']:.0f} MB/s with the conversion); "
        f"peak memory {client['peak']:.0f} MB in the client, {server_peak:.0f} MB in the server"
    )


def _client(model: Path, address: str) -> None:
    """A whole compile, so that the peak includes the download."""
    from caffe_parser import compile

    uploads = []

    def watch(event) -> None:
        if event.kind == "uploading":
            uploads.append((time.perf_counter(), event.done))

    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        files = model / "net.prototxt", model / "weights.caffemodel", Path(folder, "vgg-16.ort")
        compile(*files, server=address, retries=0, watch=watch)
    (accepted, _), (arrived, size) = uploads[0], uploads[-1]
    times = {"upload": arrived - accepted, "arrival": arrived - start}
    print(json.dumps({"bytes": size, "peak": _peak_mb("self"), **times}))


def _peak_mb(process: int | str) -> float:
    """Unlike getrusage, this does not count what the parent held when it forked."""
    return int(re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


if __name__ == "__main__":
    _client(Path(sys.argv[1]), sys.argv[2])
