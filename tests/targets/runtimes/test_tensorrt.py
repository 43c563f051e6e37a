"""TensorRT cannot run here. These hold its files to its documented limits, and run them in ONNX Runtime."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import caffe_parser
from tests.nets import layer, load, source
from tests.runtime import run_onnx
from tests.tables import CASES

# Of the ops in onnx-tensorrt's docs/operators.md, those that take any attributes and types that we could write.
SUPPORTED = """
    Abs Add And ArgMax AveragePool BatchNormalization Cast Ceil Clip Concat Conv ConvTranspose Cos CumSum DepthToSpace
    Div Elu Equal Exp Expand Flatten Floor Gather GatherElements Gemm GlobalAveragePool GlobalMaxPool Greater GridSample
    HardSigmoid HardSwish Identity LRN LSTM LeakyRelu Less Log MatMul Max MaxPool Min Mod Mul Neg NonMaxSuppression
    NonZero Not Or PRelu Pad Pow Range ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum Relu Reshape Resize
    ReverseSequence RoiAlign Round ScatterElements Shape Sigmoid Sign Sin Slice Softmax Softplus SpaceToDepth Split Sqrt
    Squeeze Sub Tanh Tile TopK Transpose Unsqueeze Where
"""


def assert_within_limits(model):
    graph = onnx.shape_inference.infer_shapes(model).graph
    types = {x.name: x.type.tensor_type for x in (*graph.input, *graph.value_info, *graph.output)}
    constants = {x.name: x for x in graph.initializer}
    for node in graph.node:
        assert node.op_type in SUPPORTED.split()
        if node.op_type == "MaxPool":
            assert len(node.output) == 1
        elif node.op_type == "TopK":
            assert numpy_helper.to_array(constants[node.input[1]]).item() < 3840
        elif node.op_type == "CumSum":
            assert types[node.input[0]].elem_type == onnx.TensorProto.FLOAT
        elif node.op_type == "NonMaxSuppression":
            assert all(dim.dim_value <= 5000 for dim in types[node.input[1]].shape.dim[2:])


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_every_case_is_right_or_refused(case, tmp_path):
    try:
        model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path), **case.options), target="tensorrt")
    except caffe_parser.ConversionError as error:
        assert {problem.code for problem in error.diagnostics} == {"target-unsupported"}
        assert case.family not in ("pooling", "regions", "convolution")
        return
    assert_within_limits(model)
    for run in case.runs:
        case.check(run_onnx(model, case.inputs(run)), run)


@pytest.mark.parametrize("cuts", ["", "keep_top_k: 150", "keep_top_k: 1500"])
def test_more_boxes_than_one_op_takes(tmp_path, cuts):
    net = source(1, 1, 90, 90) + source(1, 32400, name="loc") + source(1, 16200, name="conf")
    net += layer("p", "PriorBox", "x x", more="prior_box_param { min_size: 2.5 }")
    fields = f"num_classes: 2 code_type: CENTER_SIZE nms_param {{ nms_threshold: 0.3 }} {cuts}"
    graph = load(
        tmp_path, net + layer("y", "DetectionOutput", "loc conf p", more=f"detection_output_param {{ {fields} }}")
    )
    random = np.random.default_rng(0)
    inputs = {"x": np.zeros((1, 1, 90, 90)), "loc": random.normal(0, 3, (1, 32400)), "conf": random.random((1, 16200))}
    inputs = {name: x.astype(np.float32) for name, x in inputs.items()}
    with pytest.raises(AssertionError):
        assert_within_limits(caffe_parser.to_onnx(graph))
    assert_within_limits(model := caffe_parser.to_onnx(graph, target="tensorrt"))
    np.testing.assert_allclose(run_onnx(model, inputs)["y"], caffe_parser.run(graph, inputs)["y"], atol=1e-5)
