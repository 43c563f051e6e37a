"""Legal ONNX that some readers get wrong is not written."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import caffe_parser
from tests.nets import layer, load, source
from tests.runtime import run_onnx
from tests.tables import CASES


def indices_that_were_floats(model):
    """The values that go from integer to float and back, through ops that keep what is whole."""
    kinds = {x.name: x.type.tensor_type.elem_type for x in onnx.shape_inference.infer_shapes(model).graph.value_info}
    floated, found = set(), []
    for node in model.graph.node:
        to = helper.get_node_attr_value(node, "to") if node.op_type == "Cast" else None
        if to == TensorProto.INT64 and node.input[0] in floated:
            found.append(node.input[0])
        elif to and kinds.get(node.input[0]) == TensorProto.INT64:
            floated.update(node.output)
        elif node.op_type in ("Identity", "Reshape", "Sub", "TopK", "Transpose") and floated & set(node.input):
            floated.add(node.output[0])
    return found


@pytest.mark.parametrize("case", [case for case in CASES if case.family in ("detection", "pooling", "ctc")], ids=repr)
def test_no_index_travels_as_a_float(case, tmp_path):
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    assert indices_that_were_floats(caffe_parser.to_onnx(graph)) == []


@pytest.mark.parametrize("options", [{}, {"no_optimize": True}, {"fp16": True}])
def test_an_argmax_that_feeds_a_lookup_stays_whole(tmp_path, options):
    net = source(1, 3000) + layer("best", "ArgMax", "x") + layer("s", "Split", "best") + layer("f", "Flatten", "s")
    net += layer("y", "Embed", "f", more="embed_param { input_dim: 3000 num_output: 1 bias_term: false }")
    model = caffe_parser.to_onnx(load(tmp_path, net, {"y": [np.arange(3000)[:, None] % 2]}), **options)
    assert indices_that_were_floats(model) == []
    assert run_onnx(model, {"x": np.arange(3000, dtype="f4")[None]})["y"].item() == 1


@pytest.mark.parametrize("shape", ["x:1,1,60,60", "x:1,1,H,W"])
def test_the_scores_that_order_a_suppression_stay_apart_in_float16(tmp_path, shape):
    net = source(1, 1, 60, 60) + source(1, 14400, name="loc") + source(1, 7200, name="conf")
    net += layer("p", "PriorBox", "x x", more="prior_box_param { min_size: 3 }")
    net += layer("y", "DetectionOutput", "loc conf p", more="detection_output_param { num_classes: 2 }")
    model = caffe_parser.to_onnx(load(tmp_path, net, input_shape=shape))
    (scores,) = (node.input[1] for node in model.graph.node if node.op_type == "NonMaxSuppression")
    model.graph.output.append(helper.make_tensor_value_info(scores, TensorProto.FLOAT, [None] * 3))
    inputs = {"x": np.zeros((1, 1, 60, 60), "f4"), "loc": np.zeros((1, 14400), "f4"), "conf": np.ones((1, 7200), "f4")}
    order = run_onnx(model, inputs)[scores].ravel().astype(np.float16)
    assert len(order) == 3600
    assert np.isfinite(order).all() and (order[1:] < order[:-1]).all()


def test_no_node_is_named_like_another_nodes_output(tmp_path):
    net = source(1, 2) + layer("fc", "InnerProduct", "x", more="inner_product_param { num_output: 2 }")
    net += (
        layer("fc/Gemm", "ReLU", "fc", "fc") + layer("x", "TanH", "fc", "fc/Gemm_2") + layer("y", "TanH", "fc/Gemm_2")
    )
    nodes = caffe_parser.to_onnx(load(tmp_path, net, fill_missing=True)).graph.node
    assert len({node.name for node in nodes}) == 4
    for node in nodes:
        assert node.name not in {"x", *(name for other in nodes if other != node for name in other.output)}
    assert nodes[0].name.startswith("fc/") and nodes[3].name == "y"
