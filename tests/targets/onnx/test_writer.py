import tracemalloc

import numpy as np
import onnx
import pytest

import caffe_parser
from caffe_parser import wire
from tests.nets import TINY, assert_refused, layer, load, outputs, source, write
from tests.runtime import run_onnx

WIDE = source(1, 3000) + layer("fc", "InnerProduct", "x", more="inner_product_param { num_output: 2000 }")
WIDE += layer("y", "Power", "fc", more="power_param { scale: 2 }")


@pytest.fixture(scope="module")
def wide_weights():
    random = np.random.default_rng(0)
    return {"fc": [random.random((2000, 3000), "f4"), random.random(2000, "f4")]}


@pytest.mark.parametrize("fp16", [False, True])
def test_weights_are_never_all_in_memory(tmp_path, wide_weights, fp16):
    files, load_files = write(tmp_path, WIDE, wide_weights), caffe_parser.load
    tracemalloc.start()
    graph = load_files(*files)
    tracemalloc.reset_peak()  # what loading keeps still counts
    caffe_parser.save(graph, tmp_path / "out.onnx", fp16=fp16)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < wide_weights["fc"][0].nbytes / 3


def test_external_data_above_the_limit(tmp_path, wide_weights, monkeypatch):
    monkeypatch.setattr(wire, "MESSAGE_LIMIT", 1 << 20)
    graph, progress = load(tmp_path, WIDE, wide_weights), []
    for _ in range(2):  # the second time replaces both files
        summary = caffe_parser.save(graph, tmp_path / "out.onnx", progress=lambda *told: progress.append(told))
    assert summary.files == [tmp_path / "out.onnx", tmp_path / "out.onnx.data"]
    assert summary.size == sum(path.stat().st_size for path in summary.files) == progress[-1][1]
    assert summary.files[0].stat().st_size < 2000
    weight, bias = wide_weights["fc"]
    y = run_onnx(summary.files[0], {"x": np.ones((1, 3000), "f4")})["y"]
    np.testing.assert_allclose(y[0], 2 * (weight.sum(axis=1) + bias), rtol=1e-5)
    with pytest.raises(caffe_parser.ConversionError, match="external data"):
        caffe_parser.to_onnx(graph)


def test_the_same_inputs_give_the_same_bytes_with_no_path(tmp_path):
    models = []
    for folder in (tmp_path / "alice", tmp_path / "bob"):
        folder.mkdir()
        np.save(folder / "mean.npy", np.ones(3))
        caffe_parser.convert(*TINY.write(folder), folder / "out.onnx", mean=folder / "mean.npy", opset=11)
        models.append((folder / "out.onnx").read_bytes())
    assert models[0] == models[1]
    model = onnx.load_from_string(models[0])
    assert (model.producer_name, model.producer_version) == ("caffe-parser", caffe_parser.__version__)
    recorded = {entry.key: entry.value for entry in model.metadata_props}
    assert recorded == {"caffe_parser.mean": '"<file>"', "caffe_parser.opset": "11"}


@pytest.mark.parametrize(("opset", "ir_version"), [(7, 4), (9, 4), (11, 6), (13, 7), (18, 8), (21, 10)])
def test_the_ir_version_is_the_lowest_possible(tmp_path, opset, ir_version):
    assert caffe_parser.to_onnx(load(tmp_path, weights=TINY.weights()), opset=opset).ir_version == ir_version


def test_a_low_opset_names_every_layer_and_the_one_opset_for_all(tmp_path):
    net = source(2, 1, 4, 4) + source(2, name="keep") + layer("few", "Filter", "x keep")
    net += layer("big", "Interp", "few", more="interp_param { zoom_factor: 2 }")
    assert_refused(tmp_path, "opset-too-low", ["`few`, `big`", "--opset 11"], net, opset=8)


def test_an_output_with_an_inputs_name_is_renamed(tmp_path):
    graph = load(tmp_path, source(1, 2) + layer("relu", "ReLU", "x", "x"))
    assert outputs(graph, {"x": np.array([[-1, 1]], "f4")})["x_out"].tolist() == [[0, 1]]
    assert "`x_out`" in graph.notes[0]


def test_an_unread_input_is_an_output_too(tmp_path):
    graph = load(tmp_path, source(1, 2))
    assert outputs(graph, {"x": np.array([[-1, 1]], "f4")})["x"].tolist() == [[-1, 1]]
