import tracemalloc

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

from caffe_parser import wire
from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser._generated import ge_ir_pb2 as ge
from caffe_parser.service.server.model_paths import check_model
from tests.service.models import adding
from tests.service.servers import refusal, send

OUTSIDE = ["/elsewhere/w", "../w", "side/../../w", "..\\w", "C:\\w", "unsent", "side\0", ""]


def external(location):
    entry = {"key": "location", "value": location}
    return TensorProto(name="w", data_type=1, dims=[1], data_location=1, external_data=[entry])


def holding(**attributes):
    return helper.make_node("Op", [], ["y"], **attributes)


def subgraph(tensor):
    return helper.make_graph([holding(value=tensor)], "inner", [], [])


ONNX_PLACES = {
    "initializer": lambda t: {"graph": {"initializer": [t]}},
    "sparse initializer": lambda t: {"graph": {"sparse_initializer": [{"indices": t}]}},
    "attribute": lambda t: {"graph": subgraph(t)},
    "list attribute": lambda t: {"graph": {"node": [holding(values=[t])]}},
    "sparse attribute": lambda t: {"graph": {"node": [holding(value=onnx.SparseTensorProto(values=t))]}},
    "subgraph": lambda t: {"graph": {"node": [holding(body=subgraph(t))]}},
    "subgraphs": lambda t: {"graph": {"node": [holding(bodies=[subgraph(t)])]}},
    "function": lambda t: {"functions": [{"node": [holding(value=t)]}]},
    "function default": lambda t: {"functions": [{"attribute_proto": [{"t": t}]}]},
    "training": lambda t: {"training_info": [{"algorithm": subgraph(t)}]},
}
AIR_PLACES = {
    "op": lambda attr: {"graph": [{"op": [{"attr": attr}]}]},
    "second graph": lambda attr: {"graph": [{}, {"op": [{"attr": attr}]}]},
    "desc": lambda attr: {"graph": [{"op": [{"output_desc": [{"attr": attr}]}]}]},
    "subgraph": lambda attr: {"attr": {"body": ge.AttrDef(g={"op": [{"attr": attr}]})}},
}


@pytest.fixture
def check(tmp_path):
    def check(model, format=None):
        (tmp_path / "model").write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
        format = format or (pb.FORMAT_AIR if isinstance(model, ge.ModelDef) else pb.FORMAT_ONNX)
        check_model(tmp_path / "model", format, {"side"}, for_atc=True)

    return check


def air(**op):
    return ge.ModelDef(graph=[{"op": [op]}])


def nested(*numbers, payload):
    for number in reversed(numbers):
        payload = wire.header(number, len(payload)) + payload
    return payload


@pytest.mark.parametrize("place", ONNX_PLACES)
def test_external_data_must_be_a_side_file_wherever_it_stands(check, place):
    check(onnx.ModelProto(**ONNX_PLACES[place](external("side"))))
    for location in OUTSIDE:
        assert refusal(check, onnx.ModelProto(**ONNX_PLACES[place](external(location)))).code == "model-refused"


@pytest.mark.parametrize("place", AIR_PLACES)
def test_a_location_must_be_a_side_file_wherever_it_stands(check, place):
    check(ge.ModelDef(**AIR_PLACES[place]({"location": ge.AttrDef(s=b"side")})))
    for location in OUTSIDE:
        model = ge.ModelDef(**AIR_PLACES[place]({"location": ge.AttrDef(s=location.encode())}))
        assert refusal(check, model).code == "model-refused"


def test_a_repeated_key_or_value_hides_nothing(check):
    def text(number, value):
        return nested(number, payload=value)

    entry = text(1, b"offset") + text(2, b"side") + text(2, b"unsent") + text(1, b"location")
    assert "unsent" in refusal(check, nested(7, 5, 13, payload=entry)).message
    entry = text(2, text(2, b"unsent")) + text(1, b"other") + text(1, b"location") + text(2, b"")
    assert "unsent" in refusal(check, nested(7, 6, 10, payload=entry), pb.FORMAT_AIR).message


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (air(attr={"_op_file_path": ge.AttrDef(s=b"/elsewhere/op.py")}), "holds the path"),
        (air(attr={"anything": ge.AttrDef(list={"s": [b"a/../../b"]})}), "could lead out"),
        (air(attr={"anything": ge.AttrDef(bt=b"opaque")}), "not one that the server can check"),
        (air(name="../dump"), "could lead out"),
        (air(type="FileConstant"), "opens files"),
        (air(output_desc=[{"dtype": 13}]), "tensor of a type"),
        (onnx.ModelProto(graph={"node": [{"op_type": "EPContext"}]}), "opens files"),
        (onnx.ModelProto(graph={"node": [holding(config="/elsewhere")]}), "holds the path"),
        (onnx.ModelProto(graph={"initializer": [{"external_data": [{"key": "basepath"}]}]}), "basepath"),
        pytest.param(nested(7, 999, payload=b"new"), "field 999 of its GraphProto", id="unknown"),
        pytest.param(nested(7, *[1, 5, 6] * 30, payload=b""), "nested more than", id="deep"),
        pytest.param(adding(1).SerializeToString()[:-1], "no protobuf message", id="cut"),
    ],
)
def test_other_ways_out(check, model, words):
    assert words in refusal(check, model).message


def test_only_atc_is_kept_from_a_name_like_a_path(ort_server, tmp_path):
    onnx.save(adding(1, name="../add"), tmp_path / "m.onnx")
    assert send(ort_server.address, tmp_path / "m.onnx")


def test_weights_are_not_loaded(tmp_path):
    onnx.save(adding(np.zeros(5_000_000), name="/conv1/7x7_s2"), tmp_path / "m.onnx")
    tracemalloc.start()
    check_model(tmp_path / "m.onnx", pb.FORMAT_ONNX, (), for_atc=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_the_server_checks_before_it_compiles(ort_server, tmp_path):
    (tmp_path / "private").write_bytes(bytes(4))
    model, events = adding(1), []
    model.graph.initializer[0].CopyFrom(external(str(tmp_path / "private")))
    (tmp_path / "m.onnx").write_bytes(model.SerializeToString())
    assert refusal(send, ort_server.address, tmp_path / "m.onnx", watch=events.append).code == "model-refused"
    assert {event.kind for event in events} == {"uploading"}
