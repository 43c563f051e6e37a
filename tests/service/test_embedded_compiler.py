from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import onnxruntime
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from caffe_parser._generated import compile_service_pb2 as pb
from tests.service.models import adding, saved
from tests.service.servers import refusal, send

SERVICE = "caffe_parser.compile.v1.CompileService"


def run(ort, x):
    assert ort[4:8] == b"ORTM"
    return onnxruntime.InferenceSession(ort).run(None, {"x": np.asarray(x, np.float32)})[0]


def test_a_model_of_many_chunks_goes_there_and_back(ort_server, tmp_path):
    addend, events = np.arange(1_000_000), []
    ort = send(ort_server.address, saved(tmp_path, addend=addend), watch=events.append)
    np.testing.assert_array_equal(run(ort, np.ones(addend.size)), addend + 1)
    assert list(dict.fromkeys(e.kind for e in events)) == ["uploading", "compiling", "log", "downloading"]
    assert (events[-1].done, events[-1].total) == (len(ort), len(ort))
    ort_server.wait_until_clean()


def test_side_files_are_found(ort_server, tmp_path):
    onnx.save(adding(np.arange(2000)), tmp_path / "m.onnx", save_as_external_data=True, location="m.data")
    ort = send(ort_server.address, tmp_path / "m.onnx", tmp_path / "m.data")
    np.testing.assert_array_equal(run(ort, np.zeros(2000)), np.arange(2000))


def test_a_side_file_is_never_imported(ort_server, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise SystemExit('a side file ran')")
    assert run(send(ort_server.address, saved(tmp_path), tmp_path / "onnxruntime.py"), [1]) == [2]


def test_32_clients_at_once_each_get_their_own_model(ort_server, tmp_path):
    models = [saved(tmp_path, f"add{n}", n) for n in range(32)]
    with ThreadPoolExecutor(32) as pool:
        results = list(pool.map(lambda model: send(ort_server.address, model, retries=0), models))
    assert [run(ort, [100])[0] for ort in results] == list(range(100, 132))
    ort_server.wait_until_clean()


def test_a_model_that_it_cannot_build(ort_server, tmp_path):
    model = adding(1)
    model.graph.node[0].op_type = "Nonsense"
    onnx.save(model, tmp_path / "m.onnx")
    problem = refusal(send, ort_server.address, tmp_path / "m.onnx")
    assert problem.code == "compile-failed"
    assert "Nonsense" in problem.message


def test_what_is_for_ascend_is_refused_not_ignored(ort_server, tmp_path):
    assert refusal(send, ort_server.address, saved(tmp_path), format=pb.FORMAT_AIR).code == "not-offered"
    problem = refusal(send, ort_server.address, saved(tmp_path), ascend={"precision_mode": "force_fp32"})
    assert (problem.code, "precision_mode" in problem.message) == ("not-offered", True)


def test_health_and_reflection(ort_server):
    with ort_server.channel() as channel:
        for service in ("", SERVICE):
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
            assert answer.status == answer.SERVING
        database = ProtoReflectionDescriptorDatabase(channel)
        assert SERVICE in database.get_services()
        methods = database.FindFileContainingSymbol(SERVICE).service[0].method
        assert [method.name for method in methods] == ["GetCapabilities", "Compile"]
