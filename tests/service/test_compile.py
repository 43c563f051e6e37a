"""From Caffe's files to the compiled model. tiny/caffe.npz has an input and BVLC Caffe 1.0's output."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

import caffe_parser
from tests.service.relay import relay
from tests.service.servers import (
    CHIP,
    COMMAND,
    Server,
    interruptible,
    posix_only,
    processes_in,
    refusal,
    seen_by_atc,
    wait_until_ended,
)

TINY = Path(__file__).with_name("tiny")
NET, WEIGHTS = TINY / "net.prototxt", TINY / "weights.caffemodel"


def command(server, output, *flags, net=NET):
    return [*COMMAND, "compile", net, WEIGHTS, "-o", output, "--server", server.address, *flags]


def run(*arguments, **options):
    return subprocess.run(command(*arguments, **options), capture_output=True, text=True, timeout=60)


def for_chip(server, folder, net=NET, **options):
    options = {"server": server.address, "soc_version": CHIP, **options}
    return caffe_parser.compile(net, WEIGHTS, folder / "net.om", **options)


def with_pooling_named(name, folder):
    (folder / "net.prototxt").write_text(NET.read_text().replace('name: "pool1"', f'name: "{name}"'))
    return folder / "net.prototxt"


def test_the_compiled_ort_gives_caffes_outputs(ort_server, tmp_path):
    done = run(ort_server, tmp_path / "net.ort")
    assert done.returncode == 0, done.stderr
    assert "is optimising the graph" in done.stderr
    assert "does not run on an Ascend chip" in done.stdout
    caffe = np.load(TINY / "caffe.npz")
    [score] = onnxruntime.InferenceSession(tmp_path / "net.ort").run(["score"], {"data": caffe["data"]})
    np.testing.assert_allclose(score, caffe["score"], atol=1e-4)


def test_an_ort_is_never_named_om(ort_server, tmp_path):
    problem = refusal(caffe_parser.compile, NET, WEIGHTS, tmp_path / "net.om", server=ort_server.address)
    assert (problem.code, "`net.ort`" in problem.help) == ("not-offered", True)
    assert not list(tmp_path.iterdir())


@posix_only
def test_the_flags_reach_atc(atc_server, tmp_path):
    aipp = "aipp_op { aipp_mode: static input_format: RGB888_U8 }"
    (tmp_path / "my aipp.cfg").write_text(aipp)
    flags = ["--soc-version", CHIP, "--precision-mode", "force_fp32", "--output-type", "fp16"]
    flags += [
        "--input-shape",
        "data:N,3,8,8",
        "--dynamic-batch-size",
        "1,2,4",
        "--aipp",
        tmp_path / "my aipp.cfg",
    ]
    done = run(atc_server, tmp_path / "net.om", *flags)
    assert "precision mode: force_fp32" in done.stdout, done.stderr
    seen = seen_by_atc((tmp_path / "net.om").read_bytes())
    expected = {"framework": "5", "soc_version": CHIP, "precision_mode": "force_fp32", "output_type": "FP16"}
    expected |= {"input_shape": "data:-1,3,8,8", "dynamic_batch_size": "1,2,4"}
    assert expected.items() <= seen["flags"].items()
    assert seen["aipp"] == aipp


@posix_only
def test_picture_sizes(atc_server, tmp_path):
    options = {"input_shape": "data:1,3,H,W", "outputs": "conv1", "dynamic_image_size": [(8, 8), (16, 12)]}
    flags = seen_by_atc(for_chip(atc_server, tmp_path, **options).files[0].read_bytes())["flags"]
    assert (flags["input_shape"], flags["dynamic_image_size"]) == ("data:1,3,-1,-1", "8,8;16,12")


@posix_only
def test_the_summary_tells_of_half_precision_and_host_libraries(atc_server, tmp_path):
    text = "\n".join(for_chip(atc_server, tmp_path, input_shape="data:-1,3,8,8").lines())
    assert "force_fp16, atc's default" in text
    assert "runs only on linux_x86_64" in text
    assert [file.name for file in tmp_path.iterdir()] == ["net.om"]


@posix_only
def test_air_goes_with_ges_name_for_the_input(atc_server, tmp_path):
    net = tmp_path / "net.prototxt"
    net.write_text(NET.read_text().replace('"data"', '"in put"'))
    for_chip(atc_server, tmp_path, net, format="air", input_shape="in put:-1,3,8,8", dynamic_batch_size="1,2")
    flags = seen_by_atc((tmp_path / "net.om").read_bytes())["flags"]
    assert (flags["framework"], flags["input_shape"]) == ("1", "in_put:-1,3,8,8")


@posix_only
@pytest.mark.parametrize("format", ["onnx", "air"])
def test_a_net_may_be_named_after_a_path(atc_server, tmp_path, format):
    net = tmp_path / "net.prototxt"
    net.write_text(re.sub(r'^name: ".*"', 'name: "../models/tiny"', NET.read_text(), flags=re.MULTILINE))
    assert caffe_parser.load(net, WEIGHTS).name == "../models/tiny"
    assert for_chip(atc_server, tmp_path, net, format=format).files[0].read_bytes().startswith(b"IMOD")


@posix_only
def test_the_server_settles_the_opset_and_its_only_chip(tmp_path):
    with Server(tmp_path, "atc", max_opset=12, soc_versions=["Ascend910B1"]) as server:
        om = for_chip(server, tmp_path, soc_version=None).files[0].read_bytes()
        assert "opsets 11 to 12" in refusal(for_chip, server, tmp_path, soc_version=None, opset=13).message
    assert seen_by_atc(om)["flags"]["soc_version"] == "Ascend910B1"
    assert onnx.load_from_string(om[256:].partition(b"\n")[2]).opset_import[0].version == 12


@posix_only
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"soc_version": None}, "--soc-version"),
        ({"soc_version": "ascend310p3"}, f"did you mean `{CHIP}`"),
        ({"dynamic_batch_size": "1,2"}, "--input-shape data:-1,3,8,8"),
        ({"precison_mode": "force_fp32"}, "did you mean `precision_mode`"),
    ],
)
def test_a_wrong_job_is_refused_before_any_conversion(atc_server, tmp_path, options, words):
    events = []
    assert words in refusal(for_chip, atc_server, tmp_path, watch=events.append, **options).help
    assert (events, list(tmp_path.iterdir())) == ([], [])


@posix_only
@pytest.mark.parametrize("format", ["onnx", "air"])
def test_atcs_error_names_the_layer_and_spares_the_earlier_output(atc_server, tmp_path, format):
    net = with_pooling_named("no_kernel #1", tmp_path)
    (tmp_path / "net.om").write_text("earlier")
    problem = refusal(for_chip, atc_server, tmp_path, net, format=format)
    assert (problem.code, problem.place.layer, problem.place.file) == ("EZ3002", "no_kernel #1", str(net))
    assert problem.place.line in range(22, 29)
    assert (tmp_path / "net.om").read_text() == "earlier"


@posix_only
@pytest.mark.parametrize("fault", ["flip", "cut"])
def test_a_broken_download_leaves_no_file(atc_server, tmp_path, fault):
    net = with_pooling_named("MARKMARK", tmp_path)
    with relay(atc_server, "down", fault) as address:
        refusal(
            caffe_parser.compile,
            net,
            WEIGHTS,
            tmp_path / "net.om",
            server=address,
            soc_version=CHIP,
            retries=0,
        )
    assert list(tmp_path.iterdir()) == [net]


@posix_only
def test_the_log_cannot_drive_the_terminal(atc_server, tmp_path):
    done = run(atc_server, tmp_path / "net.om", "--soc-version", CHIP, net=with_pooling_named("crash", tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "\n  last words \\x1b[2J\n" in done.stderr


@posix_only
def test_ctrl_c_ends_the_job_on_the_server(atc_server, tmp_path):
    net = with_pooling_named("hold", tmp_path)
    arguments = command(atc_server, tmp_path / "net.om", "--soc-version", CHIP, net=net)
    with interruptible(arguments) as client:
        processes = next(filter(None, map(processes_in, client.stderr)))
        client.send_signal(signal.SIGINT)
        assert "Traceback" not in client.stderr.read()
    assert client.returncode != 0
    wait_until_ended(processes)
    assert list(tmp_path.iterdir()) == [net]


@pytest.mark.skipif(sys.platform != "linux", reason="needs nameless files")
def test_a_killed_client_leaves_no_copy_of_the_model(atc_server, tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    net = with_pooling_named("hold", tmp_path)
    arguments = command(atc_server, tmp_path / "net.om", "--soc-version", CHIP, net=net)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as client:
        processes = next(filter(None, map(processes_in, client.stderr)))
        client.kill()
    wait_until_ended(processes)
    assert sorted(tmp_path.rglob("*")) == [net, temporary]


@pytest.mark.parametrize("flags", [[], ["--server", "npu-box"], ["--server", "localhost:1", "--tls-cert", "c"]])
def test_a_wrong_command_line(tmp_path, flags):
    done = subprocess.run([*COMMAND, "compile", NET, WEIGHTS, "-o", tmp_path / "n.om", *flags], capture_output=True)
    assert done.returncode == 2


@posix_only
def test_each_compiler_gets_its_form_of_int8(atc_server, ort_server, tmp_path):
    np.save(tmp_path / "x.npy", (caffe := np.load(TINY / "caffe.npz"))["data"])
    options = {"int8": True, "calibrate": tmp_path / "x.npy"}
    for format in ("onnx", "air"):
        for_chip(atc_server, tmp_path, format=format, **options)
        assert b"AscendDequant" in (tmp_path / "net.om").read_bytes()
    for more in ({"target": "onnx"}, {"save_ranges": tmp_path / "ranges.json"}, {"aipp": tmp_path / "aipp.cfg"}):
        assert refusal(for_chip, atc_server, tmp_path, **options, **more).code == "bad-option"
    caffe_parser.compile(NET, WEIGHTS, tmp_path / "net.ort", server=ort_server.address, **options)
    [score] = onnxruntime.InferenceSession(tmp_path / "net.ort").run(["score"], {"data": caffe["data"]})
    assert 0 < np.abs(score - caffe["score"]).max() < 0.05 * np.abs(score).max()
