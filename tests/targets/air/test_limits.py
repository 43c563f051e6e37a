"""Layers at the edges of what GE's ops take. The reference is the ONNX of the same net."""

import numpy as np
import pytest

import caffe_parser
from tests.runtime import run_onnx
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

MANY = 'bottom: "x" ' * 69 + "eltwise_param { " + " ".join(f"coeff: {n - 20}" for n in range(70)) + " }"

# The input's shape, the layer's type, and the rest of the layer.
LOWERED = {
    "large-mean": ((1, 2, 45, 50), "Pooling", "pooling_param { pool: AVE kernel_size: 20 stride: 9 pad: 3 }"),
    "large-maximum": ((1, 2, 45, 50), "Pooling", "pooling_param { kernel_size: 17 stride: 6 }"),
    "window-past-one-axis": ((1, 2, 5, 50), "Pooling", "pooling_param { pool: AVE kernel_size: 7 stride: 3 }"),
    "window-on-whole-map": ((1, 2, 300, 300), "Pooling", "pooling_param { pool: AVE kernel_size: 300 stride: 300 }"),
    "large-lrn": ((1, 2, 20, 20), "LRN", "lrn_param { local_size: 17 alpha: 3 norm_region: WITHIN_CHANNEL }"),
    "many-operands": ((2, 3), "Eltwise", MANY),
    "dense-on-axis-0": ((2, 3), "InnerProduct", "inner_product_param { num_output: 4 axis: 0 FILLER }"),
    "dense-on-axis-3": ((1, 2, 3, 5), "InnerProduct", "inner_product_param { num_output: 4 axis: 3 FILLER }"),
    "dense-dynamic-batch": (("N", 3), "InnerProduct", "inner_product_param { num_output: 4 FILLER }"),
    "last-index": ((2, 2049), "ArgMax", "argmax_param { out_max_val: true }"),
    "index-past-float16": ((9, 9000), "ArgMax", "argmax_param { axis: 1 top_k: 2 }"),
    "largest-value": (("N", 3, "H", "W"), "ArgMax", "argmax_param { axis: 1 out_max_val: true }"),
    "place-of-largest": (("N", 3, "H", "W"), "ArgMax", "argmax_param { axis: 1 }"),
    "reorg-dynamic-batch": (("N", 8, 4, 6), "Reorg", "reorg_param { stride: 2 }"),
    "zero-factor": ((2, 3), "BatchNorm", ""),
}
REFUSED = {
    "the stride is 64": (
        (1, 1, 99, 99),
        "Convolution",
        "convolution_param { num_output: 1 kernel_size: 1 stride: 64 }",
    ),
    "the kernel is 256": ((1, 1, 300, 300), "Pooling", "pooling_param { kernel_size: 256 }"),
    "local_size is 99": ((1, 2, 2, 2), "LRN", "lrn_param { local_size: 99 }"),
    "the map's size is static": ((1, 1, "H", "W"), "Pooling", "pooling_param { kernel_size: 1 stride: 2 }"),
}


def load(folder, shape, layer_type, rest):
    rest = rest.replace("FILLER", 'weight_filler { type: "gaussian" }')
    net = folder / "net.prototxt"
    net.write_text(f'input: "x" layer {{ name: "y" type: "{layer_type}" bottom: "x" top: "y" {rest} }}')
    return caffe_parser.load(net, input_shape={"x": shape}, fill_missing=True)


@pytest.mark.parametrize("name", LOWERED)
def test_lowered_layer_agrees_with_onnx(name, tmp_path):
    graph = load(tmp_path, *LOWERED[name])
    summary = caffe_parser.save(graph, tmp_path / "net.air", no_optimize=True)
    for size in (1, 3):
        shape = [dim if isinstance(dim, int) else size for dim in LOWERED[name][0]]
        inputs = {"x": np.random.default_rng(size).normal(size=shape).astype(np.float32)}
        actual = run_air(ge_file.read(tmp_path / "net.air"), summary, inputs)["y"]
        expected = run_onnx(caffe_parser.to_onnx(graph), inputs)["y"]
        assert actual.shape == expected.shape
        np.testing.assert_allclose(actual, expected, 1e-4, 1e-5)


@pytest.mark.parametrize("reason", REFUSED)
def test_layer_past_a_limit_is_refused(reason, tmp_path):
    with pytest.raises(caffe_parser.ConversionError, match=reason):
        caffe_parser.save(load(tmp_path, *REFUSED[reason]), tmp_path / "net.air")
