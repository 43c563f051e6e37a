"""`model_def`, which describes a graph as it is."""

import numpy as np
import pytest

from caffe_parser.diagnostics import Place
from caffe_parser.graph import ComputeGraph, GraphBuilder, Tensor, Value
from caffe_parser.ops import OPS
from caffe_parser.targets.air.messages import model_def
from tests.targets.air.ge_file import plain


def unreadable(start, stop):
    raise AssertionError("the values were read")


def test_ops_keep_their_ports_and_edges_but_not_their_values():
    graph = ComputeGraph("net", OPS)
    fc, cut, total = (GraphBuilder(graph, name, Place()) for name in ("fc", "cut", "sum"))
    x = Value(fc, graph.add_input("x", ("N", 4), Place()))
    w = Value(fc, graph.add_const("w", Tensor((6, 4), np.dtype(np.float32), unreadable), Place()))
    halves = cut.add_many(
        "SplitVD", fc.add("FullyConnection", x, w, num_output=6), size_splits=(), split_dim=1, num_split=2
    )
    graph.outputs["y"] = total.add("Eltwise", *halves, N=2).edge
    (message,) = model_def(graph).graph
    ops = {op.name: op for op in message.op}
    assert (message.input, message.output) == (["x:0"], ["sum:0"])
    assert (ops["fc"].input, ops["sum"].input) == (["x:0", "w:0", ""], ["cut:0", "cut:1"])
    assert [plain(ops["fc"].attr[name]) for name in ("_input_name_key", "_opt_input")] == [["x", "w", "b"], ["b"]]
    assert ops["x"].input_desc[0].shape.dim == [-1, 4]
    assert (ops["w"].attr["value"].t.desc.shape.dim, ops["w"].attr["value"].t.data) == ([6, 4], b"")
    empty_ints, empty_floats = ops["cut"].attr["size_splits"].list, ops["sum"].attr["coeff"].list
    assert (empty_ints.val_type, empty_floats.val_type) == (empty_ints.VT_LIST_INT, empty_ints.VT_LIST_FLOAT)


def placeholder():
    graph = ComputeGraph("net", OPS)
    node = graph.add_placeholder("Mystery", "m", [graph.add_input("x", (1,), Place())], 1, Place(layer="m"))
    graph.outputs["y"] = node.output
    return graph, node


def test_a_placeholder_is_described_with_no_shape():
    graph, _ = placeholder()
    op = model_def(graph).graph[0].op[-1]
    assert (op.type, [desc.shape.dim for desc in op.output_desc]) == ("Mystery", [[-2]])


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (False, False),
        (0, 0),
        (np.float32(0.5), 0.5),
        ("é", "é"),
        ((1, 2.5), [1.0, 2.5]),
        ([True, False], [True, False]),
        (["a", "b"], ["a", "b"]),
        ([[1], [2]], ["[1]", "[2]"]),
        (2**70, str(2**70)),
        (None, "None"),
    ],
)
def test_any_plain_attribute_is_shown(value, shown):
    graph, node = placeholder()
    node.attrs["it"] = value
    assert repr(plain(model_def(graph).graph[0].op[-1].attr["it"])) == repr(shown)
