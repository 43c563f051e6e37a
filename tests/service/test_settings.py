import subprocess
import sys
from pathlib import Path

import grpc
import pytest

from caffe_parser.service.client.options import CompileOptions
from caffe_parser.service.server.serve import serve
from caffe_parser.service.server.settings import Settings, read_settings
from tests.service.servers import COMMAND, refusal

CONFIGS = Path(__file__).parents[2] / "configs"


def test_the_examples():
    assert read_settings(CONFIGS / "server.yaml") == Settings()
    assert read_settings(CONFIGS / "server-tls.yaml").tls_key == CONFIGS / "server.key"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("# nothing", {}),
        ("max_upload_mb: 10_000\nstall_seconds: 0.5\nmax_opset: ~", {"max_upload_mb": 10_000, "stall_seconds": 0.5}),
        ("{soc_versions: [Ascend310], max_opset: 15}", {"soc_versions": ("Ascend310",), "max_opset": 15}),
        ("work_dir: ~/2024_01", {"work_dir": Path.home() / "2024_01"}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_settings_as_people_type_them(tmp_path, text, values, encoding):
    (tmp_path / "server.yaml").write_text(text, encoding)
    assert read_settings(tmp_path / "server.yaml") == Settings(**values)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("queue: 1\nworker: 2", ["server.yaml:2", "did you mean `workers`"]),
        ("queue: 1\nworkers: 0", ["server.yaml:2", "workers: expected `int` >= 1"]),
        ("queue: 1\nqueue: 2", ["server.yaml:2", "repeated"]),
        ("compiler: gcc", ["server.yaml:1", "gcc"]),
        ("work_dir: [a]", ["work_dir", "not a path"]),
        ("token: hush-hush", ["did you mean `token_file`"]),
        ("token_file: 'hush-hush", ["the YAML is wrong"]),
        ("atc: !!python/object/apply:print [x]", ["no tags"]),
        (r'work_dir: "var\temp"', ["server.yaml:1", "single quotes"]),
        ("- a", ["not a mapping"]),
        ("\0", ["YAML forbids"]),
    ],
)
def test_wrong_settings(tmp_path, text, words):
    (tmp_path / "server.yaml").write_text(text)
    shown = str(refusal(read_settings, tmp_path / "server.yaml"))
    assert shown.startswith("error[bad-settings]")
    assert all(word in shown for word in words), shown
    assert "hush" not in shown


@pytest.mark.parametrize(
    ("settings", "token", "words"),
    [
        ({"listen": "0.0.0.0:0"}, "", "needs TLS and a token"),
        ({"listen": "[::]:0"}, "secret", "needs TLS"),
        ({"listen": "npu-box:0", "tls_cert": Path("c"), "tls_key": Path("k")}, "", "needs a token"),
        ({"tls_client_ca": Path("ca")}, "", "needs both"),
        ({"listen": "50051"}, "", "HOST:PORT"),
        ({"work_dir": Path(__file__)}, "", "cannot make a job's folder"),
    ],
)
def test_an_unsafe_or_unusable_server_does_not_start(monkeypatch, settings, token, words):
    monkeypatch.setenv("CAFFE_PARSER_TOKEN", token)
    monkeypatch.setattr(grpc.aio, "server", lambda **_: pytest.fail("it started"))
    assert words in refusal(serve, Settings(compiler="onnxruntime", **settings), print).message


def run(*arguments):
    return subprocess.run([*COMMAND, "serve", *arguments], capture_output=True, text=True, timeout=60)


def test_without_atc_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("--listen", "127.0.0.1:0")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error[no-compiler]")
    assert "--compiler onnxruntime" in done.stderr


def test_a_port_in_use(ort_server):
    done = run("--compiler", "onnxruntime", "--listen", ort_server.address)
    assert (done.returncode, "error[cannot-listen]" in done.stderr) == (1, True)


def test_help_imports_nothing_heavy():
    code = "import sys, caffe_parser.cli.compile, caffe_parser.cli.serve; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "google.protobuf", "grpc", "msgspec", "yaml", "rich"} & set(modules.split())


def test_options_are_read_as_typed_or_as_data():
    typed = CompileOptions.read({"dynamic_image_size": "224,224; 448,320", "output_type": "fp16"})
    assert typed == CompileOptions.read({"dynamic_image_size": [[224, 224], (448, 320)], "output_type": "FP16"})
    assert typed.dynamic_image_size == ((224, 224), (448, 320))


@pytest.mark.parametrize(
    "given",
    [
        {"server": "npu-box"},
        {"server": "http://npu-box:1"},
        {"server": "npu-box:70000"},
        {"deadline": 0},
        {"dynamic_batch_size": "1,1"},
        {"dynamic_image_size": "224,224"},
        {"dynamic_image_size": "1,2,3;4,5,6"},
        {"dynamic_batch_size": "1,2", "dynamic_image_size": "1,2;3,4"},
        {"tls_cert": "client.pem"},
    ],
)
def test_wrong_options(given):
    problem = refusal(CompileOptions.read, given)
    assert (problem.code, next(iter(given)) in problem.message) == ("bad-option", True)
