"""ONNX Runtime, made to read a model as the source of atc's parsers and kernels does. It is no atc."""

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

WHOLE = (TensorProto.INT32, TensorProto.INT64)


def run_as_atc(model, inputs):
    """The outputs by name. It fails where atc would refuse the model, or could not give it fixed sizes."""
    onnx.checker.check_model(model, full_check=True)
    inferred = onnx.shape_inference.infer_shapes(model).graph
    types = {x.name: x.type.tensor_type.elem_type for x in (*inferred.value_info, *inferred.output)}
    constants = {x.name: numpy_helper.to_array(x) for x in inferred.initializer}
    makers, nodes = {y: node for node in inferred.node for y in node.output}, []
    for node in inferred.node:
        attrs = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        assert node.op_type != "NonZero" and not attrs.get("select_last_index"), node.name
        assert node.op_type != "MaxPool" or len(node.output) == 1, node.name
        if any(x in makers and makers[x].op_type == "TopK" and x == makers[x].output[1] for x in node.input):
            assert node.op_type == "Cast", f"{node.name} is given TopK's int32"
        nodes += _departing(node, attrs, types, constants)
    outputs = [helper.make_empty_tensor_value_info(y.name) for y in inferred.output]
    graph = helper.make_graph(nodes, "atc", inferred.input, outputs, inferred.initializer)
    changed = helper.make_model(graph, ir_version=model.ir_version, opset_imports=model.opset_import)
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(changed.SerializeToString(), options, ["CPUExecutionProvider"])
    return dict(zip((y.name for y in outputs), session.run(None, inputs), strict=True))


def _departing(node, attrs, types, constants):
    result, nodes = node.output[0], []

    def add(op_type, *inputs, **attributes):
        nodes.append(helper.make_node(op_type, inputs, [f"{result}!{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def ints(*values):
        return add("Constant", value=numpy_helper.from_array(np.int64(values)))

    if node.op_type == "NonMaxSuppression":  # a fixed number of rows, of which the unused are -1
        assert constants[node.input[2]] <= 700
        found, shape = add(node.op_type, *node.input), add("Shape", node.input[1])
        rows = add("Mul", add("Gather", shape, ints(0)), node.input[2])
        spare = add("Sub", rows, add("Gather", add("Shape", found), ints(0)))
        add("Concat", add("Expand", ints(-1), add("Concat", spare, ints(3), axis=0)), found, axis=0)
    elif node.op_type == "Div" and types[result] in WHOLE:  # a real division, which may round either way
        real = add("Div", *(add("Cast", x, to=TensorProto.DOUBLE) for x in node.input))
        add("Cast", add("Ceil", real), to=types[result])
    elif node.op_type == "Cast" and types.get(node.input[0]) in WHOLE and attrs["to"] == TensorProto.FLOAT:
        add("Cast", add("Cast", node.input[0], to=TensorProto.FLOAT16), to=TensorProto.FLOAT)
    else:
        return [node]
    nodes[-1].output[0] = result
    return nodes
