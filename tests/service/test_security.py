import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated.compile_service_pb2_grpc import CompileServiceStub
from tests.service.models import saved
from tests.service.servers import Server, posix_only, refusal, seen_by_atc, send

TOKEN = "the-right-token"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A folder of certificates: the server and the client share `ca`, and the stranger has its own."""
    folder, ca, other = tmp_path_factory.mktemp("pem"), trustme.CA(), trustme.CA()
    ca.cert_pem.write_to_path(folder / "ca.pem")
    other.cert_pem.write_to_path(folder / "other-ca.pem")
    for name, issuer in (("server", ca), ("client", ca), ("stranger", other)):
        issued = issuer.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(folder / f"{name}.pem")
        issued.private_key_pem.write_to_path(folder / f"{name}.key")
    return folder


def identity(pem, name):
    return {"tls_cert": pem / f"{name}.pem", "tls_key": pem / f"{name}.key"}


@pytest.fixture(scope="module")
def server(pem, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    with Server(folder, "atc", {"CAFFE_PARSER_TOKEN": TOKEN}, **identity(pem, "server")) as server:
        yield server
    assert "-token" not in server.log()


@posix_only
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tls_and_a_token(server, pem, tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("CAFFE_PARSER_TOKEN", "a-wrong-token")
    (tmp_path / "token").write_bytes(f"{TOKEN}\r\n".encode(encoding))
    om = send(server.address, saved(tmp_path), tls_ca=pem / "ca.pem", token_file=tmp_path / "token")
    assert not seen_by_atc(om)["has_token"]


@posix_only
@pytest.mark.parametrize(("token", "words"), [("a-wrong-token", "does not accept"), ("", "wants a token")])
def test_a_wrong_token(server, pem, tmp_path, monkeypatch, token, words):
    monkeypatch.setenv("CAFFE_PARSER_TOKEN", token)
    events = []
    problem = refusal(send, server.address, saved(tmp_path), tls_ca=pem / "ca.pem", watch=events.append)
    assert (problem.code, words in problem.message, events) == ("bad-token", True, [])
    assert "a-wrong-token" not in str(problem)


@posix_only
def test_only_health_needs_no_token(server, pem):
    credentials = grpc.ssl_channel_credentials((pem / "ca.pem").read_bytes())
    with grpc.secure_channel(server.address, credentials, [("grpc.enable_http_proxy", 0)]) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert answer.status == answer.SERVING
        call = CompileServiceStub(channel).Compile(iter([pb.CompileRequest(job={})]))
        assert call.code() == grpc.StatusCode.UNAUTHENTICATED


@posix_only
def test_a_server_that_cannot_prove_itself(server, pem, tmp_path):
    model = saved(tmp_path)
    assert refusal(send, server.address, model, tls_ca=pem / "other-ca.pem").code == "tls-failed"
    # Where localhost is also ::1, the error that gRPC keeps may be that nothing listens there.
    misnamed = refusal(send, f"localhost:{server.port}", model, tls_ca=pem / "ca.pem", retries=0)
    assert misnamed.code in ("tls-failed", "server-unreachable")
    assert "--tls-ca" in refusal(send, server.address, model, retries=0).help


def test_client_certificates(pem, tmp_path):
    model, trust = saved(tmp_path), {"tls_ca": pem / "ca.pem", "retries": 0}
    with Server(tmp_path, "onnxruntime", tls_client_ca=pem / "ca.pem", **identity(pem, "server")) as server:
        assert send(server.address, model, **trust, **identity(pem, "client"))
        for who in ({}, identity(pem, "stranger")):
            assert "--tls-cert" in refusal(send, server.address, model, **trust, **who).help
        assert server.log().count("accepted") == 1


def test_beyond_loopback_the_client_speaks_only_tls(tmp_path, monkeypatch):
    class Opened(Exception):
        pass

    def opening(kind):
        def open_channel(*_):
            raise Opened(kind)

        return open_channel

    monkeypatch.setattr(grpc, "secure_channel", opening("tls"))
    monkeypatch.setattr(grpc, "insecure_channel", opening("clear"))
    kinds = {
        "npu-box": "tls",
        "127.0.0.1.example": "tls",
        "0.0.0.0": "tls",
        "localhost": "clear",
        "[::1]": "clear",
    }
    for host, kind in kinds.items():
        with pytest.raises(Opened, match=kind):
            send(f"{host}:50051", tmp_path)


@pytest.mark.parametrize(("variable", "scheme"), [("grpc_proxy", "http://"), ("GRPC_ADDRESS_HTTP_PROXY", "")])
def test_loopback_ignores_a_proxy(ort_server, atc_server, tmp_path, monkeypatch, variable, scheme):
    for exemptions in ("no_grpc_proxy", "no_proxy"):
        monkeypatch.delenv(exemptions, raising=False)
    monkeypatch.setenv("GRPC_ADDRESS_HTTP_PROXY_ENABLED_ADDRESSES", "0.0.0.0/0")
    monkeypatch.setenv(variable, scheme + atc_server.address)  # which would not play the part
    assert send(ort_server.address, saved(tmp_path), retries=0)


def test_wrong_files_are_named(ort_server, pem, tmp_path):
    (tmp_path / "token").write_text("two words")
    for options, file in [
        ({"token_file": tmp_path / "token"}, "token"),
        ({"tls_ca": pem / "client.key"}, "client.key"),
        ({"tls_cert": pem / "client.pem", "tls_key": pem / "stranger.key"}, "client.pem"),
    ]:
        problem = refusal(send, ort_server.address, tmp_path, **options)
        assert (problem.code, problem.place.file.endswith(file)) == ("bad-credentials", True)
        assert "two words" not in str(problem)
