import numpy as np
import pytest

from caffe_parser.diagnostics import LayerError, Place
from caffe_parser.graph import INT, ComputeGraph, GraphBuilder, Tensor, TensorDesc, Value
from caffe_parser.ops import OPS
from tests.invariants import violations
from tests.nets import layer, load, source


@pytest.fixture
def graph():
    graph = ComputeGraph("net", OPS)
    x = graph.add_input("x", ("N", 4), Place())
    for op_type in ("LeakyRelu", "Tanh"):
        x = graph.outputs["y"] = graph.add(OPS[op_type], "a", {"x": x}, {}, Place()).output
    return graph


def test_reshape_has_ges_attributes_and_a_const_at_the_front(tmp_path):
    net = source(2, 6) + layer("y", "Reshape", "x", more="reshape_param { shape { dim: [0, 2, -1] } }")
    const, _, reshape = load(tmp_path, net).nodes
    assert reshape.attrs == {"axis": 0, "num_axes": -1, "shape": (0, 2, -1)}
    assert reshape.inputs["shape"].desc == TensorDesc((3,), INT)
    assert reshape.inputs["shape"].producer is const
    assert const.output.constant.numpy().tolist() == [0, 2, -1]
    assert reshape.outputs["y"].shape == (2, 2, 3)


def test_names_are_unique_and_defaults_filled(graph):
    assert [(node.name, node.attrs) for node in graph.nodes][1:] == [("a", {"negative_slope": 0.0}), ("a_2", {})]
    assert list(violations(graph)) == []


@pytest.mark.parametrize(
    ("op_type", "count", "attrs", "message"),
    [
        ("LeakyRelu", 1, {"negative_slop": 1}, "did you mean `negative_slope`"),
        ("LeakyRelu", 1, {"negative_slope": "1"}, "takes float"),
        ("Permute", 1, {"order": [0.5]}, "takes int"),
        ("Permute", 1, {"order": [0, 0]}, "each axis at most once"),
        ("SoftmaxV2", 1, {"axes": [0, 1]}, "exactly one axis"),
        ("SoftmaxV2", 1, {"axes": [2]}, "an axis from -2 to 1"),
        ("Eltwise", 2, {"N": 2, "mode": "min"}, '"prod" or "sum" or "max"'),
        ("Permute", 1, {}, "needs its attribute `order`"),
        ("PRelu", 1, {}, "needs its input `weight`"),
        ("Tanh", 2, {}, "has 1 inputs"),
        ("TanH", 1, {}, "did you mean `Tanh`"),
    ],
)
def test_a_node_is_checked_against_its_definition(graph, op_type, count, attrs, message):
    builder = GraphBuilder(graph, "b", Place())
    with pytest.raises(LayerError, match=message):
        builder.add(op_type, *[Value(builder, graph.inputs["x"])] * count, **attrs)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda graph: graph.nodes.reverse(), "no earlier node"),
        (lambda graph: graph.nodes[1].inputs.update(x=graph.outputs["y"]), "no earlier node"),
        (lambda graph: graph.nodes.pop(), "no node writes"),
        (lambda graph: graph.nodes[2].outputs.update(y=graph.nodes[1].output), "more than one producer"),
        (lambda graph: setattr(graph.nodes[2], "name", "a"), "2 nodes are named"),
        (lambda graph: setattr(graph.outputs["y"], "desc", TensorDesc((1,))), "do not follow"),
    ],
)
def test_each_invariant_can_fail(graph, damage, words):
    damage(graph)
    assert words in " ".join(violations(graph))


@pytest.mark.parametrize("run", [1, 3, 10, 60])
def test_any_range_of_a_scaled_or_joined_tensor(run):
    values, factors = np.arange(60, dtype="f4"), np.array([2, -1, 5])
    tensor = Tensor.joined([Tensor.of(values[:7]), Tensor.of(values[7:])]).scaled(factors, run)
    expected = values * np.resize(factors.repeat(run), 60)
    for start in range(0, 60, 4):
        for stop in range(start + 1, 61, 7):
            np.testing.assert_array_equal(tensor.read(start, stop), expected[start:stop])


def test_scaling_leaves_kept_values_as_they_are():
    tensor = Tensor.of([1, 2, 3, 4])
    assert tensor.scaled(np.array([2, 3]), 2).numpy().tolist() == [2, 4, 9, 12]
    assert tensor.numpy().tolist() == [1, 2, 3, 4]
