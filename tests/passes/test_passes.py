"""Each row is a net, and the ops that the passes leave of it. Its outputs must not change."""

import numpy as np
import pytest

from caffe_parser.passes import optimized
from tests.invariants import violations
from tests.nets import layer, load, outputs, source

FILLERS = 'weight_filler { type: "gaussian" } bias_filler { type: "gaussian" }'
STATISTICS = "".join(f"blobs {{ shape {{ dim: {len(v)} }} data: {v} }}" for v in ([1, 2, 3, 4], [4, 3, 2, 1], [2]))


def weighted(kind="Convolution", more="", bottom="x", name="a"):
    if kind == "InnerProduct":
        return layer(name, kind, bottom, more=f"inner_product_param {{ num_output: 4 {FILLERS} {more} }}")
    return layer(name, kind, bottom, more=f"convolution_param {{ num_output: 4 kernel_size: 3 {FILLERS} {more} }}")


def affine(bottom="a"):
    scale = 'scale_param { bias_term: true filler { type: "uniform" } bias_filler { type: "uniform" } }'
    return (
        layer("bn", "BatchNorm", bottom, more=STATISTICS)
        + layer("scale", "Scale", "bn", "bn", scale)
        + layer("y", "Power", "bn", more="power_param { scale: -2 shift: 1 }")
    )


def permute(name, bottom, *order):
    return layer(name, "Permute", bottom, more=f"permute_param {{ order: {list(order)} }}")


ROWS = {
    "convolution": (weighted(more="bias_term: false") + affine(), "Conv2D"),
    "grouped deconvolution": (weighted("Deconvolution", "group: 2") + affine(), "Deconvolution"),
    "inner product": (weighted("InnerProduct") + affine(), "FullyConnection"),
    "transposed inner product": (weighted("InnerProduct", "transpose: true") + affine(), "FullyConnection"),
    "through dropout": (weighted() + layer("d", "Dropout", "a") + affine("d"), "Conv2D"),
    "nothing to fold into": (affine("x"), "Scale"),
    "a second reader": (weighted() + affine() + layer("z", "TanH", "a"), "Conv2D Scale Tanh"),
    "not into the layer after": (affine("x") + weighted(more="pad: 1", bottom="y"), "Scale Conv2D"),
    "not along another axis": (
        weighted() + layer("y", "Scale", "a", more='scale_param { axis: 3 filler { type: "uniform" } }'),
        "Conv2D Scale",
    ),
    "two outputs of one value": (layer("s", "Split", "x", "p q"), ""),
    "permutes merge": (permute("a", "x", 0, 2, 3, 1) + permute("y", "a", 1, 0, 2, 3), "Permute"),
    "permutes cancel": (permute("a", "x", 0, 2, 3, 1) + permute("y", "a", 0, 3, 1, 2), ""),
    "unit axes and a flatten": (permute("a", "x", 1, 0, 2, 3) + layer("y", "Flatten", "a"), "Reshape"),
    "concats merge": (
        layer("t", "TanH", "x") + layer("a", "Concat", "x t") + layer("y", "Concat", "t a"),
        "Tanh ConcatD",
    ),
    "but not across axes": (
        layer("a", "Concat", "x x") + layer("y", "Concat", "a a", more="concat_param { axis: 2 }"),
        "ConcatD ConcatD",
    ),
    "priors": (
        layer("p", "PriorBox", "x x", more="prior_box_param { min_size: 2 }") + layer("y", "Concat", "p p"),
        "",
    ),
}


def ops_of(graph):
    return " ".join(node.type for node in graph.nodes if node.type not in ("Const", "Data"))


@pytest.mark.parametrize("row", ROWS)
def test_fewer_ops_give_the_same_outputs(tmp_path, row):
    net, expected = ROWS[row]
    graph = load(tmp_path, source(1, 4, 6, 6) + net, fill_missing=True)
    before, broken = ops_of(graph), []
    assert ops_of(optimized(graph, lambda _, result: broken.extend(violations(result)))) == expected
    assert (broken, ops_of(graph)) == ([], before)
    inputs = {"x": np.random.default_rng(0).normal(size=(1, 4, 6, 6)).astype("f4")}
    lean, plain = outputs(graph, inputs), outputs(graph, inputs, no_optimize=True)
    assert list(lean) == list(plain)
    for name in plain:
        np.testing.assert_allclose(lean[name], plain[name], atol=1e-5 * np.abs(plain[name]).max())


def test_a_blob_that_is_an_output_is_not_folded_away(tmp_path):
    graph = load(tmp_path, source(1, 4, 6, 6) + weighted() + affine(), fill_missing=True, outputs="a,y")
    assert ops_of(optimized(graph)) == "Conv2D Scale"


@pytest.mark.parametrize(("gain", "x"), [(1e30, 1e-30), (0, 1)], ids=["too-large", "negative-variance"])
def test_what_would_not_be_finite_is_left_unfolded(tmp_path, gain, x):
    net = source(1, 1) + layer("a", "InnerProduct", "x", more="inner_product_param { num_output: 1 bias_term: false }")
    if gain:
        net += "".join(layer(y, "Power", x, more=f"power_param {{ scale: {gain} }}") for y, x in ("ba", "yb"))
    else:
        net += layer("y", "BatchNorm", "a")
    graph = load(tmp_path, net, {"a": [[[1]]]} | ({} if gain else {"y": [[0], [-1], [1]]}))
    assert len(ops_of(optimized(graph)).split()) == 2
    np.testing.assert_allclose(outputs(graph, {"x": np.float32([[x]])})["y"], gain or np.nan, rtol=1e-5)


def test_only_equal_constants_merge(tmp_path):
    net = source(1, 40) + "".join(layer(name, "PReLU", bottom) for name, bottom in ("ax", "ba", "yb"))
    slopes = np.ones(40)
    graph = optimized(load(tmp_path, net, {"a": [slopes], "b": [np.append(slopes[1:], 2)], "y": [slopes]}))
    a, b, y = (node.inputs["weight"] for node in graph.nodes if node.type == "PRelu")
    assert a is y
    assert a is not b
