import numpy as np
import onnx
import pytest

import caffe_parser
from caffe_parser.verify import verify_model
from caffe_parser.verify.half_range import half_risks
from tests.nets import TINY, layer, load, outputs, source
from tests.runtime import run_onnx
from tests.tables import CASES

HALF, FLOAT = onnx.TensorProto.FLOAT16, onnx.TensorProto.FLOAT
# Rounding before a sort or a maximum may rightly pick another winner.
SMOOTH = [case for case in CASES if not (case.row.get("rows") and case.row.get("weights"))]


@pytest.mark.parametrize("case", SMOOTH, ids=repr)
def test_every_case_stays_close(case, tmp_path):
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    case.check(outputs(graph, case.inputs(), fp16=True), tolerance=5e-3)


def test_weights_are_half_and_the_interface_is_not(tmp_path):
    graph = caffe_parser.to_onnx(load(tmp_path, weights=TINY.weights()), fp16=True).graph
    assert {tensor.data_type for tensor in graph.initializer} == {HALF}
    assert {value.type.tensor_type.elem_type for value in (*graph.input, *graph.output)} == {FLOAT}
    assert [node.op_type for node in graph.node] == ["Cast", "Conv", "MaxPool", "Flatten", "Gemm", "Cast"]


@pytest.mark.parametrize("factor", [1e6, 1e-9])
def test_a_layer_whose_weights_do_not_fit_stays_float32(tmp_path, factor):
    net = source(1, 2) + layer("fc", "InnerProduct", "x", more="inner_product_param { num_output: 1 bias_term: false }")
    graph = load(tmp_path, net, {"fc": [np.array([[1, 2]]) * factor]})
    summary = caffe_parser.save(graph, tmp_path / "out.onnx", fp16=True)
    assert run_onnx(tmp_path / "out.onnx", {"x": np.ones((1, 2), "f4")})["fc"].item() == pytest.approx(3 * factor)
    assert "float32" in summary.notes[0]
    assert "`fc`" in summary.notes[0]


def dense(name, bottom, count):
    return layer(name, "InnerProduct", bottom, more=f"inner_product_param {{ num_output: {count} bias_term: false }}")


def stored_types(path):
    model = onnx.load(path)
    types = {tensor.name: tensor.data_type for tensor in model.graph.initializer}
    return [types[node.input[1]] for node in model.graph.node if node.op_type in ("Gemm", "Conv")]


@pytest.mark.parametrize("gains", [(100, 0.01), (-100, 0.01), (1e-5, 1e-4, 1e4)], ids=["high", "negative", "low"])
def test_layers_whose_values_may_not_fit_stay_float32(tmp_path, gains):
    """Every weight fits. The first and the last layer meet only ordinary values."""
    names = [f"fc{index}" for index in range(len(gains) + 2)]
    net = source(1, 8) + "".join(dense(name, x, 8) for name, x in zip(names, ["x", *names], strict=False))
    blobs = [np.full((8, 8), 0.5), *(np.eye(8) * gain for gain in gains), np.eye(8)]
    graph = load(tmp_path, net, {name: [blob] for name, blob in zip(names, blobs, strict=True)})
    (note,) = caffe_parser.save(graph, tmp_path / "out.onnx", fp16=True).notes
    kept = names[2:-1] if len(gains) > 2 else names[1:-1]
    assert note.endswith(", ".join(f"`{name}`" for name in kept))
    assert stored_types(tmp_path / "out.onnx") == [FLOAT if name in kept else HALF for name in names]
    assert caffe_parser.to_onnx(graph, fp16=True) == onnx.load(tmp_path / "out.onnx")
    assert verify_model(graph, tmp_path / "out.onnx", {"x": np.full((1, 8), 255)}).passed


@pytest.mark.parametrize("size", ["1,1,8,8", "N,1,H,W", "500,1,4000,1000"])
def test_the_range_is_measured_at_any_size(tmp_path, size):
    net = source(1, 1, 8, 8) + layer("y", "Convolution", "x", more="convolution_param { num_output: 1 kernel_size: 3 }")
    graph = load(tmp_path, net, {"y": [np.full((1, 1, 3, 3), 50), np.zeros(1)]}, input_shape=f"x:{size}")
    caffe_parser.save(graph, tmp_path / "out.onnx", fp16=True)
    assert stored_types(tmp_path / "out.onnx") == [FLOAT]


def test_a_large_layer_is_measured_to_its_last_channel(tmp_path):
    weights = np.zeros((700, 1000))
    weights[-1] = 1
    graph = load(tmp_path, source(1, 1000) + dense("y", "x", 700), {"y": [weights]})
    assert [node.name for node in half_risks(graph).nodes] == ["y"]


def test_a_value_that_is_folded_away_needs_no_room(tmp_path):
    net = source(1, 8) + dense("a", "x", 8) + layer("y", "Power", "a", more="power_param { scale: 0.001 }")
    assert not caffe_parser.save(load(tmp_path, net, {"a": [np.eye(8) * 1000]}), tmp_path / "out.onnx", fp16=True).notes


def test_large_indices_keep_no_layer_in_float32(tmp_path):
    net = source(99) + layer("y", "Embed", "x", more="embed_param { input_dim: 90000 num_output: 1 bias_term: false }")
    assert not half_risks(load(tmp_path, net, {"y": [np.ones((90000, 1))]})).nodes


def test_a_net_without_kernels_is_measured_as_far_as_it_can_be(tmp_path):
    net = source(1, 8) + dense("a", "x", 8) + layer("own", "Own", "a") + dense("y", "own", 8)
    graph = load(tmp_path, net, {"a": [np.eye(8)], "y": [np.eye(8)]}, custom_op="Own")
    assert "cannot run `own`, `y`" in caffe_parser.save(graph, tmp_path / "out.onnx", fp16=True).notes[-1]
    assert stored_types(tmp_path / "out.onnx") == [HALF, FLOAT]


def convolution(name, bottom, settings):
    more = f'convolution_param {{ num_output: 1 {settings} weight_filler {{ type: "xavier" }} }}'
    return layer(name, "Convolution", bottom, more=more)


@pytest.mark.parametrize(
    "costly",
    [
        convolution("costly", "x", "kernel_size: 201 pad: 100"),
        convolution("costly", "x", "kernel_size: 1 pad: 30000 stride: 30000"),
        layer("costly", "Pooling", "x", more="pooling_param { kernel_size: 9001 pad: 9000 stride: 9000 }"),
        layer("costly", "Interp", "x", more="interp_param { height: 1 width: 200000000 }"),
    ],
    ids=["kernel", "padding", "window", "result"],
)
def test_what_is_too_costly_to_measure_is_a_risk(tmp_path, costly):
    point = "kernel_size: 1"
    net = source(1, 1, 512, 512) + costly + convolution("after", "costly", point) + convolution("beside", "x", point)
    nodes, (note,) = half_risks(load(tmp_path, net, fill_missing=True))
    assert {node.name for node in nodes} == {"costly", "after"}
    assert "`costly`, `after`" in note


def test_a_large_picture_with_its_channels_last_is_measured_on_a_part(tmp_path):
    net = source(1, 3, 4000, 300) + convolution("y", "x", "kernel_size: 21")
    assert not half_risks(load(tmp_path, net, fill_missing=True, input_layout="nhwc")).notes


def test_the_budget_is_for_the_whole_net(tmp_path, monkeypatch):
    net = source(1, 64, 1000, 1000) + "".join(layer(f"y{index}", "ReLU", "x") for index in range(400))
    graph, sizes = load(tmp_path, net), []
    monkeypatch.setattr(graph.registry["LeakyRelu"], "kernel", lambda x, **_: sizes.append(x.size) or x[:, :1])
    nodes, _ = half_risks(graph)
    assert sum(sizes) <= 2**30
    assert len(nodes) == 400 - len(sizes) // 2 < 300


def test_indices_stay_exact(tmp_path):
    net = source(1) + layer("y", "Embed", "x", more="embed_param { input_dim: 5000 num_output: 1 bias_term: false }")
    graph = load(tmp_path, net, {"y": [np.arange(5000)[:, None] % 7]})
    assert outputs(graph, {"x": np.array([4099], "f4")}, fp16=True)["y"].item() == 4099 % 7


def test_a_made_up_name_never_takes_a_blobs(tmp_path):
    """The half-precision value behind the output `a` needs a second name."""
    filled = 'inner_product_param { num_output: 2 weight_filler { type: "xavier" } }'
    net = source(1, 2) + "".join(
        layer(top, "InnerProduct", x, more=filled) for x, top in (("x", "a"), ("x", "a_2"), ("a_2", "y"))
    )
    graph = caffe_parser.to_onnx(load(tmp_path, net, fill_missing=True), fp16=True).graph
    assert [node.name for node in graph.node if "a_2" in node.output] == ["a_2"]
