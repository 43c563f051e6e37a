"""Ascend's form of int8, computed in integers by GE's meanings."""

from collections import Counter

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import caffe_parser
from caffe_parser.options import Options
from caffe_parser.preparation import prepared
from caffe_parser.targets.profiles import target_named
from tests.int8.nets import BRANCHES, OTHERS, X, convert
from tests.runtime import run_onnx
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air


def decibels(expected, actual):
    return 10 * np.log10(np.square(expected).sum() / max(np.square(np.subtract(actual, expected)).sum(), 1e-20))


def as_air(folder, samples, **options):
    np.save(folder / "samples.npy", samples)
    summary = caffe_parser.convert(
        *BRANCHES.write(folder), folder / "net.air", int8=True, calibrate=folder / "samples.npy", **options
    )
    model = ge_file.read(folder / "net.air")
    return summary, model, lambda x: run_air(model, summary, {"data": x})["y"]


@pytest.mark.parametrize("batch", [1, 2, "N"])
def test_air_loses_what_the_conversion_says(batch, tmp_path):
    shape = {"input_shape": f"data:{batch},3,8,8"}
    summary, model, run = as_air(tmp_path, X[:12], **shape)
    assert summary.format == "AIR, int8"
    assert "8 of 9 convolutions and products are int8. In float are `transposed`" in summary.notes
    types = {f"{op.name}:0": op.type for op in model.ops}
    before = Counter(types[op.inputs[0]] for op in model.ops if op.type == "AscendDequant")
    assert before == {"Conv2D": 5, "Deconvolution": 1, "FullyConnection": 2}
    assert Counter(types.values())["AscendQuant"] == 6  # three layers share that of `a`
    graph, runs = BRANCHES.load(tmp_path, **shape), X[:12].reshape(-1, 1 if batch == 1 else 2, 3, 8, 8)
    found = decibels([caffe_parser.run(graph, {"data": x})["y"] for x in runs], list(map(run, runs)))
    told = float(next(note for note in summary.notes if "y: " in note).split()[1])
    assert 30 < found == pytest.approx(told, abs=0.3)


def in_standard_ops(model):
    """AscendQuant and AscendDequant as their headers describe them, with the integers held in floats."""
    values = {x.name: numpy_helper.to_array(x) for x in model.graph.initializer}
    nodes, makers = [], {node.output[0]: node for node in model.graph.node}
    for node in model.graph.node:
        x, y = node.input[0], node.output[0]
        if node.op_type == "AscendQuant":
            attrs = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            assert attrs["dst_type"] == b"INT8"
            values |= {
                f"{y}.scale": attrs["scale"],
                f"{y}.low": -128 - attrs["offset"],
                f"{y}.high": 127 - attrs["offset"],
            }
            nodes.append(helper.make_node("Mul", [x, f"{y}.scale"], [f"{y}.1"]))
            nodes.append(helper.make_node("Round", [f"{y}.1"], [f"{y}.2"]))
            nodes.append(helper.make_node("Clip", [f"{y}.2", f"{y}.low", f"{y}.high"], [y]))
        elif node.op_type == "AscendDequant":
            source, *weights = makers[x].input
            assert makers[source].op_type == "AscendQuant"
            assert [values[name].dtype for name in (node.input[1], *weights)] == ["u8", "i1", "i4"][: len(weights) + 1]
            steps = values[node.input[1]].astype(np.uint32).view(np.float32)
            values[node.input[1]] = steps.reshape(() if makers[x].op_type == "Gemm" else (-1, 1, 1))
            values |= {name: values[name].astype(np.float32) for name in weights}
            nodes.append(helper.make_node("Mul", node.input, [y]))
        else:
            nodes.append(node)
    tensors = [
        numpy_helper.from_array(np.float32(x) if isinstance(x, float) else x, name) for name, x in values.items()
    ]
    graph = helper.make_graph(nodes, "standard", model.graph.input, model.graph.output, tensors)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def test_onnx_air_and_the_kernels_agree(tmp_path):
    run, x = as_air(tmp_path, X)[2], OTHERS[:1]
    convert(BRANCHES, tmp_path, target="ascend", opset=11)
    assert decibels(run(x), run_onnx(in_standard_ops(onnx.load(tmp_path / "net.onnx")), {"data": x})["y"]) > 45
    options = Options.read({"int8": True, "calibrate": tmp_path / "samples.npy"})
    graph = prepared(BRANCHES.load(tmp_path), target_named("air"), options)
    assert decibels(run(x), caffe_parser.run(graph, {"data": x})["y"]) > 45
