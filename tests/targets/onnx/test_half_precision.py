import numpy as np
import onnx
import pytest

import caffe_parser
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


def test_indices_stay_exact(tmp_path):
    net = source(1) + layer("y", "Embed", "x", more="embed_param { input_dim: 5000 num_output: 1 bias_term: false }")
    graph = load(tmp_path, net, {"y": [np.arange(5000)[:, None] % 7]})
    assert outputs(graph, {"x": np.array([4099], "f4")}, fp16=True)["y"].item() == 4099 % 7


def test_a_made_up_name_never_takes_a_blobs(tmp_path):
    """The half-precision value behind the output `a` needs a second name."""
    dense = 'inner_product_param { num_output: 2 weight_filler { type: "xavier" } }'
    net = source(1, 2) + "".join(
        layer(top, "InnerProduct", x, more=dense) for x, top in (("x", "a"), ("x", "a_2"), ("a_2", "y"))
    )
    graph = caffe_parser.to_onnx(load(tmp_path, net, fill_missing=True), fp16=True).graph
    assert [node.name for node in graph.node if "a_2" in node.output] == ["a_2"]
