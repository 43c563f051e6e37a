"""The quick forms of --target onnxruntime."""

import re

import numpy as np
import onnx
import onnxruntime
import pytest

import caffe_parser
from tests.nets import layer, load, outputs, source, write
from tests.runtime import run_onnx
from tests.tables import CASES

SLOPES = np.array([0.25, 0, -0.5, 1, 3000, 1e-4, 0.1, 2], np.float32)
PRELU = layer("y", "PReLU", "x")
LRNS = [
    "local_size: 5 alpha: 0.3",
    "local_size: 1 alpha: 2 k: 2",
    "local_size: 99 alpha: 5 beta: 0.6",
    "local_size: 3 alpha: -0.001 beta: -1",
    "local_size: 3 alpha: 0.5 norm_region: WITHIN_CHANNEL",
]
FILLED = 'kernel_size: 3 weight_filler { type: "xavier" }'
WAYS = [{"opset": 7}, {"opset": 21}, {"fp16": True}, {"input_shape": {"x": "N,8,H,W"}}]


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def op_types(path):
    return [node.op_type for node in onnx.load(path).graph.node]


@pytest.mark.parametrize("shape", [(2, 8, 9, 9), (2, 8, 99), (2, 8, 4, 5, 6)])
@pytest.mark.parametrize("slopes", [SLOPES, SLOPES[:1]], ids=["each", "shared"])
@pytest.mark.parametrize("opset", [7, 13, 21])
def test_prelu_gives_caffes_very_bits(tmp_path, shape, slopes, opset):
    prelu = layer("y", "PReLU", "x", more=f"prelu_param {{ channel_shared: {str(len(slopes) == 1).lower()} }}")
    graph, x = load(tmp_path, source(*shape) + prelu, {"y": [slopes]}), noise(*shape) * 1e4
    expected = np.maximum(x, 0) + slopes.reshape(-1, *[1] * (x.ndim - 2)) * np.minimum(x, 0)
    np.testing.assert_array_equal(outputs(graph, {"x": x}, target="onnxruntime", opset=opset)["y"], expected)


@pytest.mark.parametrize("last", [PRELU, *(layer("y", "LRN", "x", more=f"lrn_param {{ {each} }}") for each in LRNS)])
@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_forms_pass_verify(tmp_path, last, way):
    files = write(tmp_path, source(2, 8, 9, 11) + last, {"y": [SLOPES.clip(max=3)]} if last == PRELU else None)
    summary = caffe_parser.convert(*files, tmp_path / "m.onnx", target="onnxruntime", verify=True, **way)
    assert summary.verification.passed
    assert not {"LRN", "PRelu"} & set(op_types(tmp_path / "m.onnx"))


@pytest.mark.parametrize("case", [case for case in CASES if re.search("LRN|PReLU", case.row["net"])], ids=repr)
def test_the_forms_give_what_caffe_recorded(case, tmp_path, monkeypatch):
    monkeypatch.setattr("caffe_parser.targets.profiles.onnxruntime._FEW", 0)  # the recorded blobs are small
    model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path), **case.options), target="onnxruntime")
    for run in case.runs:
        case.check(run_onnx(model, case.inputs(run)), run)


def test_a_small_blob_keeps_the_single_op(tmp_path):
    files = write(tmp_path, source(1, 8, 3, 3) + PRELU + layer("z", "LRN", "y"), {"y": [SLOPES]})
    caffe_parser.convert(*files, tmp_path / "m.onnx", target="onnxruntime")
    assert op_types(tmp_path / "m.onnx") == ["PRelu", "LRN"]


def test_int8_convolutions_are_still_fused(tmp_path):
    fields = "convolution_param { num_output: 8 kernel_size: 3 pad: 1 }"
    net = source(1, 8, 16, 16) + layer("a", "Convolution", "x", more=fields) + layer("p", "PReLU", "a")
    net += layer("b", "Convolution", "p", more=fields) + layer("n", "LRN", "b")
    net += layer("c", "Convolution", "n", more=fields) + layer("y", "ReLU", "c")
    weights = {name: [noise(8, 8, 3, 3) / 8, noise(8)] for name in "abc"} | {"p": [SLOPES.clip(max=1)]}
    np.save(samples := tmp_path / "samples.npy", noise(4, 8, 16, 16))
    fused = {}
    for target in ("onnx", "onnxruntime"):
        path = tmp_path / "m.onnx"
        caffe_parser.convert(
            *write(tmp_path, net, weights), path, target=target, int8=True, calibrate=samples, verify=True
        )
        options = onnxruntime.SessionOptions()
        options.optimized_model_filepath, options.log_severity_level = str(tmp_path / "fused.onnx"), 3
        onnxruntime.InferenceSession(path, options)
        fused[target] = op_types(tmp_path / "fused.onnx").count("QLinearConv")
        assert "PRelu" in op_types(path)
    assert fused["onnxruntime"] == fused["onnx"] >= 2


def wide_convolution(height, fields=""):
    fields = f"convolution_param {{ num_output: 256 kernel_size: 3 {fields} }}"
    net = source(1, 128, height, 24) + layer("y", "Convolution", "x", more=fields)
    return net, {"y": [noise(256, 128, 3, 3) / 32, *[noise(256)] * ("bias_term" not in fields)]}


@pytest.mark.parametrize(
    ("height", "fields", "batch", "opset"),
    [
        (12, "pad: 1", 1, 7),
        (13, "pad: 1 bias_term: false", 1, 21),
        (16, "", "N", 7),
        (11, "pad_h: 3 pad_w: 0", "N", 13),
    ],
)
def test_a_large_convolution_takes_winograds_form(tmp_path, height, fields, batch, opset):
    graph = load(tmp_path, *wide_convolution(height, fields), input_shape={"x": (batch, 128, height, 24)})
    caffe_parser.save(graph, path := tmp_path / "m.onnx", target="onnxruntime", opset=opset)
    assert op_types(path).count("Conv") == 12
    x = {"x": noise(2 if batch == "N" else 1, 128, height, 24)}
    expected = outputs(graph, x)["y"]
    np.testing.assert_allclose(run_onnx(path, x)["y"], expected, atol=3e-6 * np.abs(expected).max())


@pytest.mark.parametrize(
    ("fields", "then", "way"),
    [
        ("stride: 2", "", {}),
        ("dilation: 2", "", {}),
        ("", "", {"fp16": True}),
        ("", "", {"input_shape": {"x": "1,128,H,W"}}),
        ("", layer("p", "Pooling", "y", "p mask", "pooling_param { kernel_size: 2 stride: 2 }"), {}),
    ],
)
def test_other_convolutions_stay_whole(tmp_path, fields, then, way):
    net, weights = wide_convolution(64, fields)
    caffe_parser.convert(
        *write(tmp_path, net + then, weights), path := tmp_path / "m.onnx", target="onnxruntime", **way
    )
    assert op_types(path).count("Conv") == 1


@pytest.mark.parametrize(("fields", "convolutions"), [("pad: 1 bias_term: false", 1), ("pad: 1", 12)])
def test_rounding_beside_a_black_area_is_not_scaled_up(tmp_path, fields, convolutions):
    net, weights = wide_convolution(12, fields)
    net += layer("r", "ReLU", "y") + layer("n", "Normalize", "r", more="norm_param { across_spatial: false }")
    graph, x = load(tmp_path, net, weights | {"n": [np.ones(1, np.float32)]}), noise(1, 128, 12, 24) * 100
    x[:, :, 6:] = 0
    caffe_parser.save(graph, path := tmp_path / "m.onnx", target="onnxruntime")
    np.testing.assert_allclose(run_onnx(path, {"x": x})["n"], caffe_parser.run(graph, {"x": x})["n"], atol=1e-4)
    assert op_types(path).count("Conv") == convolutions


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_softmax_across_maps_is_plain_ops(tmp_path, way):
    graph = write(tmp_path, source(2, 8, 9, 11) + layer("y", "Softmax", "x"))
    caffe_parser.convert(*graph, path := tmp_path / "m.onnx", target="onnxruntime", **way)
    assert "Softmax" not in op_types(path)
    x = noise(2, 8, 9, 11) * np.logspace(-2, 4, 11, dtype=np.float32)
    powers = np.exp(x.astype(float) - x.max(1, keepdims=True))
    np.testing.assert_allclose(run_onnx(path, {"x": x})["y"], powers / powers.sum(1, keepdims=True), 2e-5, 1e-30)


def test_a_softmax_over_rows_stays_whole(tmp_path):
    files = write(tmp_path, source(100, 21, 1, 1) + layer("y", "Softmax", "x"))
    caffe_parser.convert(*files, tmp_path / "m.onnx", target="onnxruntime")
    assert op_types(tmp_path / "m.onnx") == ["Softmax"]


def convolution(name, bottom, outputs, fields=""):
    return layer(
        name, "Convolution", bottom, more=f"convolution_param {{ num_output: {outputs} kernel_size: 3 {fields} }}"
    )


ODD_NET = source(2, 3, 12, 12) + convolution("a", "x", 10) + layer("p", "PReLU", "a")
ODD_NET += layer("m", "Pooling", "p", more="pooling_param { kernel_size: 2 stride: 2 }") + convolution("b", "m", 12)
ODD_NET += layer("r", "ReLU", "b") + layer("y", "InnerProduct", "r", more="inner_product_param { num_output: 5 }")
ODD_WEIGHTS = {
    "a": [noise(10, 3, 3, 3), noise(10)],
    "p": [noise(10)],
    "b": [noise(12, 10, 3, 3), noise(12)],
    "y": [noise(5, 108), noise(5)],
}


def filter_counts(path):
    return sorted(each.dims[0] for each in onnx.load(path).graph.initializer if len(each.dims) == 4)


@pytest.mark.parametrize(
    ("more", "way", "counts"),
    [
        ("", {}, [16, 16]),
        ("", {"opset": 7, "input_shape": "x:N,3,12,12"}, [16, 16]),
        ("", {"outputs": "m,y"}, [10, 16]),
        (layer("s", "Sigmoid", "p"), {}, [10, 16]),
        (layer("s", "Sigmoid", "r"), {}, [12, 16]),
        (convolution("c", "m", 4), {"fill_missing": True}, [4, 16, 16]),
        (convolution("c", "m", 4, "group: 2"), {"fill_missing": True}, [4, 10, 16]),
    ],
)
def test_channels_are_widened_where_no_reader_could_tell(tmp_path, more, way, counts):
    files, path = write(tmp_path, ODD_NET + more.replace("kernel_size: 3", FILLED), ODD_WEIGHTS), tmp_path / "m.onnx"
    assert caffe_parser.convert(*files, path, target="onnxruntime", verify=True, **way).verification.passed
    assert filter_counts(path) == counts


def test_spare_channels_add_no_nan(tmp_path):
    net = source(1, 3, 6, 6) + convolution("a", "x", 10) + layer("r", "ReLU", "a") + convolution("y", "r", 12)
    graph = load(tmp_path, net, {"a": [abs(noise(10, 3, 3, 3)), noise(10)], "y": ODD_WEIGHTS["b"]})
    (x := noise(1, 3, 6, 6))[0, 0, 2, 2] = -np.inf
    quick, plain = (outputs(graph, {"x": x}, target=target)["y"] for target in ("onnxruntime", "onnx"))
    np.testing.assert_allclose(quick, plain, atol=1e-4, equal_nan=False)
