"""--custom-op."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import caffe_parser
from caffe_parser import ConversionError
from caffe_parser.check import check_net
from tests.caffemodel import caffemodel
from tests.runtime import run_onnx

DOMAIN = "caffe_parser.custom"
RELU = 'layer { name: "relu" type: "ReLU" bottom: "y" top: "z" }'


def converted(*files, fp16=False, **options):
    """The checked model, its custom node, and the summary's notes."""
    graph = caffe_parser.load(*files, **{"custom_op": "Own"} | options)
    model = caffe_parser.to_onnx(graph, fp16=fp16)
    onnx.checker.check_model(model, full_check=True)
    (node,) = (node for node in model.graph.node if node.domain == DOMAIN)
    return model, node, "\n".join(graph.notes)


def attributes(node):
    """As text, in which 1 and 1.0 differ."""
    return {attribute.name: repr(helper.get_attribute_value(attribute)) for attribute in node.attribute}


def test_attributes_are_typed_as_written(net):
    fields = """param { lr_mult: 1 } own_param { size: -3 gain: 1e-2 mode: FAST on: true label: "a}" 'b' # no: 1
        dims: [1, 2] mix: 1 mix: 0.5 inner: < size: 4 >; box { w: 1 } box { w: 2 } } other_param { gain: 2 }"""
    _, node, notes = converted(net(fields=fields))
    assert attributes(node) == {
        "size": "-3",
        "mode": "b'FAST'",
        "on": "1",
        "label": "b'a}b'",
        "dims": "[1, 2]",
        "mix": "[1.0, 0.5]",
        "inner_size": "4",
        "box_0_w": "1",
        "box_1_w": "2",
        "own_param_gain": repr(float(np.float32(0.01))),
        "other_param_gain": "2",
    }
    assert "--proto" in notes


def test_a_schema_gives_types_and_defaults(net, write):
    schema = """
        syntax = "proto2";
        message NetParameter { repeated LayerParameter layer = 1; }
        message LayerParameter {
          optional string name = 1; optional string type = 2; repeated string bottom = 3; repeated string top = 4;
          optional Own own_param = 5;
        }
        message Own {
          enum Mode { SLOW = 0; FAST = 1; }
          optional float gain = 1; repeated int32 dims = 2; optional Mode mode = 3 [default = FAST];
        }
    """
    _, node, notes = converted(net(fields="own_param { gain: 1 dims: 2 }"), proto=write("caffe.proto", schema))
    assert attributes(node) == {"gain": "1.0", "dims": "[2]", "mode": "b'FAST'"}
    assert "--proto" not in notes


@pytest.mark.parametrize("fp16", [False, True])
def test_blobs_are_inputs_and_the_model_runs_once_the_op_is_supplied(net, tmp_path, fp16):
    blob, x = np.float32([[1], [-2]]), np.ones((1, 2, 3), np.float32)
    (tmp_path / "weights").write_bytes(caffemodel({"own": [blob]}))
    model, node, _ = converted(net(after=RELU), tmp_path / "weights", fp16=fp16)
    (stored,) = model.graph.initializer
    assert list(node.input) == ["data", stored.name]
    np.testing.assert_array_equal(numpy_helper.to_array(stored), blob)
    body = [helper.make_node("Mul", ["a", "b"], ["c"])]
    model.functions.append(helper.make_function(DOMAIN, "Own", ["a", "b"], ["c"], body, model.opset_import[:1]))
    model.ir_version = 8
    np.testing.assert_array_equal(run_onnx(model, {"data": x})["z"], np.maximum(x * blob, 0))


def test_an_assumed_shape_is_announced_and_can_be_set(net):
    assert "assumed" in converted(net())[2]
    model, _, notes = converted(net(fields='top: "w"', after=RELU), set="own.shape=N,5;-1")
    assert "assumed" not in notes
    shapes = {y.name: [d.dim_param or d.dim_value for d in y.type.tensor_type.shape.dim] for y in model.graph.output}
    assert shapes == {"w": [0], "z": ["N", 5]}


def test_a_later_mismatch_recalls_the_assumption(net):
    after = 'layer { name: "r" type: "Reshape" bottom: "y" top: "z" reshape_param { shape { dim: 5 } } }'
    (problem,) = check_net(net(after=after), custom_op="Own").problems
    assert "--set own.shape" in problem.notes[-1]


@pytest.mark.parametrize(
    ("kind", "fields", "is_refused"),
    [
        ("Pooling", "pooling_param { kernel_size: 2 stride: 2 }", True),
        ("Reshape", "reshape_param { shape { dim: [0, -1] } }", True),
        ("Slice", 'top: "w"', True),
        ("Pooling", "pooling_param { global_pooling: true }", False),
        ("Softmax", "softmax_param { axis: -1 }", True),
        ("PReLU", "", True),
        ("Softmax", "", False),
    ],
)
def test_an_assumed_shape_may_not_decide_a_later_layer(net, kind, fields, is_refused):
    after = RELU + f'layer {{ name: "late" type: "{kind}" bottom: "z" top: "v" {fields} }}'
    options = {"custom_op": "Own", "input_shape": "data:1,2,5,5"}
    found = [(p.code, p.place.layer, "own.shape=" in p.help) for p in check_net(net(after=after), **options).problems]
    assert found == [("bad-setting", "late", True)] * is_refused
    assert check_net(net(after=after), set="own.shape=1,2,10,10", **options).problems == []


@pytest.mark.parametrize("shape", ["1,0", "1;2", "1.5"])
def test_a_bad_shape(net, shape):
    (problem,) = check_net(net(), custom_op="Own", set=f"own.shape={shape}").problems
    assert problem.code == "bad-setting"


@pytest.mark.parametrize("fields", ['a: 1 a: "b"', "a: 1 a { }", "a: 1.2.3", "a_b: 1 a { b: 1 }"])
def test_values_that_no_attribute_holds(net, fields):
    (problem,) = check_net(net(fields=f"own_param {{ {fields} }}"), custom_op="Own").problems
    assert problem.code == "invalid-value"


def test_the_passes_leave_a_built_in_type_alone(net):
    assert converted(net("Dropout"), custom_op="Dropout")[1].op_type == "Dropout"


def test_a_python_layer_goes_by_its_class(net):
    layer = net("Python", 'python_param { module: "a.b" layer: "Mine" param_str: "k: 1" }')
    _, node, _ = converted(layer, custom_op="Python:a.b.Mine")
    assert (node.op_type, attributes(node)["param_str"]) == ("Mine", "b'k: 1'")


def test_a_built_in_forks_fields_have_their_types_and_defaults(net):
    _, node, _ = converted(net("PriorBox", "prior_box_param { min_size: 30 step: 8 }"), custom_op="PriorBox")
    assert attributes(node) == {"min_size": "[30.0]", "step": "8.0", "flip": "1", "offset": "0.5"}


def test_a_type_that_matches_nothing_is_noted(net):
    assert caffe_parser.load(net("ReLU"), custom_op="Relu").notes == ["--custom-op Relu matches no layer"]


def test_the_reference_refuses_it(net):
    with pytest.raises(ConversionError, match="no-kernel"):
        caffe_parser.run(caffe_parser.load(net(), custom_op="Own"), {"data": np.ones((1, 2, 3), np.float32)})
