"""The AIR file as a whole: its names, outputs, metadata, options and side files."""

import tracemalloc

import numpy as np
import pytest

import caffe_parser
from caffe_parser import wire
from caffe_parser.diagnostics import Place
from caffe_parser.graph import ComputeGraph, Tensor
from caffe_parser.ops import OPS
from caffe_parser.targets.air.messages import model_def
from caffe_parser.targets.profiles.air import target
from caffe_parser.version import __version__
from tests.tables import BY_NAME
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

INPUT = 'input: "x" input_shape { dim: [1, 2, 4, 4] }\n'


def load(folder, net, **options):
    (folder / "net.prototxt").write_text(net, encoding="utf-8")
    return caffe_parser.load(folder / "net.prototxt", **options)


def saved(graph, folder, **options):
    summary = caffe_parser.save(graph, folder / "net.air", **options)
    return ge_file.read(folder / "net.air"), summary


def test_ops_are_named_after_their_layers(tmp_path):
    graph = load(tmp_path, INPUT + 'layer { name: "act" type: "Swish" bottom: "x" top: "y" }')
    model, _ = saved(graph, tmp_path)
    assert [op.name for op in model.ops] == ["x", "act/Sigmoid", "act"]


def test_names_that_ge_cannot_take_give_way_to_those_it_can(tmp_path):
    net = """
        input: "in:0" input_shape { dim: [1, 3] }
        input: "in_0" input_shape { dim: [1, 3] }
        layer { name: "../süm" type: "Eltwise" bottom: "in:0" bottom: "in_0" top: "a" }
        layer { name: "Node_Output" type: "TanH" bottom: "a" top: "b" }
    """
    graph = load(tmp_path, net)
    model, summary = saved(graph, tmp_path)
    assert [op.name for op in model.ops] == ["in_0_2", "in_0", "_./s_m", "Node_Output_2"]
    assert target.input_names(graph) == {"in:0": "in_0_2", "in_0": "in_0"}
    assert "GE calls input `in:0` `in_0_2`" in summary.notes


def test_each_output_is_the_first_port_of_an_op_of_its_own(tmp_path):
    net = """
        layer { name: "cut" type: "Slice" bottom: "x" top: "a" top: "b" }
        layer { name: "twice" type: "Split" bottom: "a" top: "c" top: "d" }
    """
    model, summary = saved(load(tmp_path, INPUT + net, outputs="b,c,d,x"), tmp_path)
    assert len({link.removesuffix(":0") for link in model.outputs} & {op.name for op in model.ops[1:]}) == 4
    x = np.arange(32, dtype=np.float32).reshape(1, 2, 4, 4)
    np.testing.assert_equal(run_air(model, summary, {"x": x}), {"b": x[:, 1:], "c": x[:, :1], "d": x[:, :1], "x": x})


def test_every_refused_layer_is_reported_once_in_one_run(tmp_path):
    net = """
        layer { name: "norm" type: "LRN" bottom: "x" top: "a" lrn_param { local_size: 99 } }
        layer { name: "fine" type: "ReLU" bottom: "a" top: "b" }
        layer { name: "wide" type: "LRN" bottom: "b" top: "c" lrn_param { local_size: 101 } }
    """
    with pytest.raises(caffe_parser.ConversionError) as raised:
        saved(load(tmp_path, INPUT + net), tmp_path)
    assert [(problem.place.layer, problem.place.line) for problem in raised.value.diagnostics] == [
        ("norm", 3),
        ("wide", 5),
    ]


def test_dynamic_sizes_are_minus_one_and_come_with_advice(tmp_path):
    net = INPUT + 'layer { name: "y" type: "ReLU" bottom: "x" top: "y" }'
    model, summary = saved(load(tmp_path, net, input_shape="x:N,2,4,4"), tmp_path)
    assert model.ops[0].outputs[0].shape.dim == [-1, 2, 4, 4]
    assert "list of batch or image sizes" in "".join(summary.notes)


def test_options_of_onnx_are_refused(tmp_path):
    graph = load(tmp_path, INPUT + 'layer { name: "y" type: "ReLU" bottom: "x" top: "y" }')
    with pytest.raises(caffe_parser.ConversionError, match=r"(?s)--fp16 means nothing.*--opset means nothing"):
        saved(graph, tmp_path, fp16=True, opset=11)
    assert not (tmp_path / "net.air").exists()


def test_file_is_reproducible_records_its_options_and_leaves_the_graph_alone(tmp_path):
    files = []
    for folder in (tmp_path / "one", tmp_path / "other"):
        folder.mkdir()
        graph = caffe_parser.load(*BY_NAME["detection-usual"].write(folder), level=2)
        before = model_def(graph)
        model, _ = saved(graph, folder, no_optimize=True)
        assert model_def(graph) == before
        files.append((folder / "net.air").read_bytes())
    assert files[0] == files[1]
    assert tmp_path.name.encode() not in files[0]
    assert model.attrs == {
        "caffe_parser.version": __version__,
        "caffe_parser.level": "2",
        "caffe_parser.no_optimize": "true",
    }


def dense_chain(*sizes):
    """Dense layers whose weights are computed as they are read."""
    graph = ComputeGraph("net", OPS)
    x = graph.add_input("x", (2, sizes[0]), Place())
    for index, size in enumerate(sizes[1:]):

        def read(start, stop, index=index):
            return np.arange(start, stop, dtype=np.float32) % 7 + index

        w = graph.add_const(f"w{index}", Tensor((size, x.shape[1]), np.dtype(np.float32), read), Place())
        x = graph.add(
            OPS["FullyConnection"], f"fc{index}", {"x": x, "w": w, "b": None}, {"num_output": size}, Place()
        ).output
    graph.outputs["y"] = x
    return graph


def test_only_the_largest_weights_leave_a_file_that_is_too_large(tmp_path, monkeypatch):
    graph, x = dense_chain(100, 200, 300, 10), {"x": np.ones((2, 100), np.float32)}
    whole = run_air(*saved(graph, tmp_path), x)
    monkeypatch.setattr(wire, "MESSAGE_LIMIT", 50_000)
    model, summary = saved(graph, tmp_path)
    assert [(file.name, file.stat().st_size) for file in summary.files[1:]] == [
        ("net.air.0.data", 240_000),
        ("net.air.1.data", 80_000),
    ]
    assert summary.files[0].stat().st_size <= 50_000
    np.testing.assert_equal(run_air(model, summary, x), whole)


def test_weights_are_streamed(tmp_path):
    graph, seen = dense_chain(4096, 2048), []
    tracemalloc.start()
    try:
        summary = caffe_parser.save(graph, tmp_path / "net.air", progress=lambda *state: seen.append(state))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < summary.size / 4
    assert {total for _, total in seen} == {summary.size}
