"""Real server processes, and a client for them."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import grpc
import psutil
import pytest

from caffe_parser import ConversionError
from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.service.client.connection import Client
from caffe_parser.service.client.options import CompileOptions

COMMAND = [sys.executable, "-m", "caffe_parser"]
CHIP = "Ascend310P3"
posix_only = pytest.mark.skipif(os.name != "posix", reason="atc and process groups are POSIX's")


class Server:
    """`caffe-parser serve` on a free port. With the compiler atc, it finds the fake atc on its PATH."""

    def __init__(self, folder, compiler, environment=None, **settings):
        self.folder, self.jobs = folder, folder / "jobs"
        self.jobs.mkdir()
        config = folder / "server.yaml"
        config.write_text(json.dumps({"work_dir": "jobs", **settings}, default=str))
        path = os.pathsep.join([str(install_fake_atc(folder / "cann")), os.environ["PATH"]])
        with (folder / "server.log").open("wb") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--listen", "127.0.0.1:0", "--compiler", compiler, "--config", config],
                env={**os.environ, "PATH": path, "FAKE_ATC_CONTROL": str(folder), **(environment or {})},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        line = self.process.stdout.readline()
        assert line.startswith("listening on 127.0.0.1:"), self.log()
        self.address = line.split()[2]
        self.port = int(self.address.rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        assert "Traceback" not in self.log(), self.log()

    def log(self):
        return (self.folder / "server.log").read_text("utf-8")

    def channel(self):
        """Its window is fixed, so a download that nobody reads soon stalls."""
        return grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0), ("grpc.http2.bdp_probe", 0)])

    def release(self):
        """Let the fake atc finish the jobs that have a node named `hold`."""
        (self.folder / "release").touch()

    def wait_until_clean(self):
        eventually(lambda: not list(self.jobs.iterdir()))


def install_fake_atc(home):
    (home / "bin").mkdir(parents=True)
    source = Path(__file__).with_name("fake_atc.py").read_text("utf-8")
    (home / "bin" / "atc").write_text(f"#!{sys.executable}\n{source}", "utf-8")
    (home / "bin" / "atc").chmod(0o755)
    (home / "version.info").write_text("Version=7.7.0.1.238\nversion_dir=8.1.RC1\n")
    (home / "data" / "platform_config").mkdir(parents=True)
    for chip in (CHIP, "Ascend910B1", "Ascend999"):  # the fake atc itself refuses the last
        (home / "data" / "platform_config" / f"{chip}.ini").touch()
    return home / "bin"


def send(address, *files, watch=lambda _: None, format=pb.FORMAT_ONNX, ascend=None, **options):
    """Compile model files, with none of the early checks of `compile`. Returns the result's bytes."""
    client = Client(CompileOptions.read({"server": address, **options}), watch)
    offer = client.capabilities()
    job = pb.Job(format=format, ascend={"soc_version": CHIP, **(ascend or {})} if offer.ascend else ascend)
    result = io.BytesIO()
    client.compile(job, {file.name: file for file in files}, offer, result)
    return result.getvalue()


def interruptible(arguments):
    """A process that obeys SIGINT. Where the tests run as a shell's background job, it would inherit SIG_IGN."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
    finally:
        signal.signal(signal.SIGINT, handler)


def refusal(function, *arguments, **options):
    with pytest.raises(ConversionError) as caught:
        function(*arguments, **options)
    return caught.value.diagnostics[0]


def seen_by_atc(om):
    return json.loads(om[256:].partition(b"\n")[0])


def processes_in(line):
    """Those of the fake atc and its child, if this line of the log gives them."""
    return [int(word) for word in line.split()[1:]] if line.strip().startswith("processes") else []


def wait_until_ended(processes):
    assert processes
    for process in processes:
        eventually(lambda process=process: _has_ended(process))


def _has_ended(process):
    try:
        return psutil.Process(process).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("the condition never held")
