"""A secret that is given in place of its file's name is never shown."""

import pytest
from click.testing import CliRunner

import caffe_parser
from caffe_parser.cli import cli
from caffe_parser.service.client.options import CREDENTIALS
from tests.batch.zoo import Zoo
from tests.service.servers import refusal

# Each is a value in YAML. Some are also its syntax, or no path at all.
TYPED = ["hush", "*hush", "!hush", "@hush", "c:hush", "[hush]", "{hush}", "'hush", '"-----BEGIN\\nhush"', "hush" * 300]
each_typed = pytest.mark.parametrize("typed", TYPED, ids=lambda typed: typed[:12])


def output_of(*words):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code in (1, 2)
    assert "hush" not in result.output
    return result.output


def with_partner(option, secret, readable):
    """A certificate and a key are given together."""
    return ({"tls_cert": readable, "tls_key": readable} if option != "token_file" else {}) | {option: secret}


@pytest.mark.parametrize("option", CREDENTIALS)
def test_on_the_command_line(ort_server, tmp_path, option):
    given = with_partner(option, "hush", __file__) if option != "tls_ca" else {option: "hush"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    assert f"`{option}`" in output_of("compile", "n", "-o", tmp_path / "n.ort", "--server", ort_server.address, *flags)


@pytest.mark.parametrize("words", [["--token=hush"], ["--token", "hush"]])
def test_with_a_flag_that_does_not_exist(words):
    assert "--token-file" in output_of("compile", "n", "-o", "n.ort", *words)


@pytest.mark.parametrize("secret", ["hush", b"hush", ["hush"], "hush\0"])
def test_from_python(ort_server, tmp_path, secret):
    problem = refusal(caffe_parser.compile, "n", None, tmp_path / "n.ort", server=ort_server.address, token_file=secret)
    assert ("token_file" in problem.message, "hush" in repr(problem)) == (True, False)


@each_typed
@pytest.mark.parametrize("option", ["token_file", "tls_key", "tls_client_ca"])
def test_in_the_servers_settings(tmp_path, option, typed):
    lines = [f"{name}: {value}\n" for name, value in with_partner(option, typed, "server.yaml").items()]
    (tmp_path / "server.yaml").write_text("".join(lines))
    assert "error[" in output_of("serve", "--listen", "127.0.0.1:0", "--config", tmp_path / "server.yaml")


@pytest.mark.parametrize(
    "entry", [*(f"token_file: {typed}" for typed in TYPED[1:]), "token_file:hush"], ids=lambda entry: entry[:24]
)
def test_in_a_faulty_job_file(ort_server, tmp_path, entry):
    file = Zoo(tmp_path).jobs(f"- {{net: a.prototxt, output: a.ort, server: '{ort_server.address}', {entry}}}\n")
    assert "jobs.yaml:" in output_of("batch", file)


def test_in_a_jobs_reports_and_progress(ort_server, tmp_path):
    zoo, seen = Zoo(tmp_path), []
    zoo.jobs(zoo.job("a", f"server: '{ort_server.address}', matrix: {{token_file: [hush]}}").replace("onnx", "ort"))
    assert zoo.run(report=tmp_path / "report.json", watch=seen.append) == ["cannot-read"]
    assert "hush" not in repr(seen) + (tmp_path / "report.json").read_text()
