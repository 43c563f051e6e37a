"""A file that overflows float16 fails, though ONNX Runtime's CPU would compute past the overflow."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from tests.verify.nets import Net, as_foreign, blamed, conv, data, edit, layer, seeded

SHAPE = (1, 3, 8, 8)


def chain(gain):
    """`a` is as large as `gain` makes it, and `b` is ordinary again."""
    net = Net(data(*SHAPE) + conv("a", "data", 4) + conv("b", "a", 4), seeded(a=[(4, 3, 3, 3), 4], b=[(4, 4, 3, 3), 4]))
    return net.reweighted("a", 0, lambda blob: blob * gain).reweighted("b", 0, lambda blob: blob / gain)


def all_in_half(model):
    """As a converter would that casts every tensor."""
    for tensor in model.graph.initializer:
        if tensor.data_type == tensor.FLOAT:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), tensor.name))
    for info in (*model.graph.input, *model.graph.output):
        info.type.tensor_type.elem_type = onnx.TensorProto.FLOAT16


@pytest.mark.parametrize("inputs", [None, {"data": np.full(SHAPE, 255)}], ids=["seeded", "given"])
@pytest.mark.parametrize(("names", "place"), [({}, "a"), (None, "b")], ids=["named", "nameless"])
def test_overflow_fails(inputs, names, place, tmp_path):
    net = chain(2000)
    report = net.verify(edit(as_foreign(net.convert(tmp_path), names), all_in_half), inputs=inputs)
    (problem,) = report.diagnostics()
    assert (problem.code, blamed(report)) == ("float16-overflow", place)
    assert ("a seeded picture from 0 to 255" if inputs is None else "the given array") in str(problem)


def test_overflow_fails_though_a_relu_hides_it(tmp_path):
    weights = {"a": [np.full((1, 3, 3, 3), -100), np.ones(1)]}
    net = Net(data(*SHAPE) + conv("a", "data", 1) + layer("y", "ReLU", "a"), weights)
    report = net.verify(edit(as_foreign(net.convert(tmp_path)), all_in_half))
    assert [problem.code for problem in report.diagnostics()] == ["float16-overflow"]


def test_underflow_fails(tmp_path):
    text = data(*SHAPE) + "".join(
        layer(name, "Power", x, f"power_param {{ scale: {scale} }}")
        for x, name, scale in (("data", "a", 1e-4), ("a", "b", 1e-4), ("b", "c", 1e4), ("c", "y", 1e4))
    )
    model = edit(as_foreign(Net(text).convert(tmp_path, no_optimize=True)), all_in_half)
    report = Net(text).verify(model)
    assert (report.verdict, report.model.outputs["y"].error) == ("failed", 1)


def test_only_the_given_input_is_judged(tmp_path):
    net = chain(2000)
    assert net.verify(edit(net.convert(tmp_path), all_in_half), inputs={"data": np.ones(SHAPE)}).passed


def test_large_values_pass_where_only_the_weights_are_float16(tmp_path):
    def store_in_half(model):
        for tensor in model.graph.initializer:
            model.graph.node.insert(0, helper.make_node("Cast", [f"{tensor.name}16"], [tensor.name], to=tensor.FLOAT))
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype("f2"), f"{tensor.name}16"))

    net = chain(2000)
    assert net.verify(edit(net.convert(tmp_path), store_in_half)).passed


def test_an_infinity_that_caffe_gives_too_is_no_overflow(tmp_path):
    net = Net(data(*SHAPE) + layer("relu", "ReLU", "data") + layer("y", "Log", "relu"))
    assert net.verify(edit(net.convert(tmp_path), all_in_half)).passed


def test_indices_that_a_picture_would_put_out_of_range(tmp_path):
    embed = layer("y", "Embed", "index", "embed_param { input_dim: 3 num_output: 2 }")
    net = Net(data(5) + layer("index", "AbsVal", "data") + embed, seeded(y=[(3, 2), 2]))
    report = net.verify(edit(net.convert(tmp_path), all_in_half))
    assert report.passed
    assert "cannot run on values from 0 to 255" in "".join(report.model.notes)
