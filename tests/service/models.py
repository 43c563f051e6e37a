"""Small ONNX models."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def adding(addend, name="add", shape=None):
    """y = x + addend, in a node called `name`."""
    addend = np.asarray(addend, np.float32).reshape(-1)
    x, y = (helper.make_tensor_value_info(n, TensorProto.FLOAT, shape or addend.shape) for n in "xy")
    node = helper.make_node("Add", ["x", "addend"], ["y"], name=name)
    graph = helper.make_graph([node], "net", [x], [y], [numpy_helper.from_array(addend, "addend")])
    return helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])


def saved(folder, name="add", addend=1, shape=None):
    onnx.save(adding(addend, name, shape), folder / f"{name}.onnx")
    return folder / f"{name}.onnx"
