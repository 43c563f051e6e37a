import pytest

from tests.service.servers import Server


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("CAFFE_PARSER_TOKEN", raising=False)


@pytest.fixture(scope="session")
def ort_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("ort"), "onnxruntime", {"CAFFE_PARSER_TOKEN": ""}) as server:
        yield server


@pytest.fixture(scope="session")
def atc_server(tmp_path_factory):
    """Shared, so no test may call its `release`."""
    with Server(tmp_path_factory.mktemp("atc"), "atc", {"CAFFE_PARSER_TOKEN": ""}, max_upload_mb=20) as server:
        yield server
