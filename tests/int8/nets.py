"""Nets for int8, samples for them, and what ONNX Runtime makes of a model."""

from collections import Counter

import numpy as np
import onnx
import onnxruntime

import caffe_parser
from tests.runtime import run_onnx
from tests.verify.nets import Net, conv, data, layer, seeded

X = np.random.default_rng(1).normal(0, 1, (24, 3, 8, 8)).astype(np.float32)
OTHERS = np.random.default_rng(2).normal(0, 1, (8, 3, 8, 8)).astype(np.float32)


def relu(blob, slope=0):
    return layer(f"{blob}_relu", "ReLU", blob, f"relu_param {{ negative_slope: {slope} }}", tops=blob)


def product(name, bottom, outputs, more=""):
    return layer(name, "InnerProduct", bottom, f"inner_product_param {{ num_output: {outputs} {more} }}")


def windowed(name, kind, bottom, outputs, more):
    return layer(name, kind, bottom, f"convolution_param {{ num_output: {outputs} {more} }}")


CHAIN = Net(
    data(1, 3, 8, 8) + conv("a", "data", 8) + relu("a") + conv("b", "a", 8) + relu("b") + conv("c", "b", 4),
    seeded(a=[(8, 3, 3, 3), 8], b=[(8, 8, 3, 3), 8], c=[(4, 8, 3, 3), 4]),
)

# Each way in which channels are joined, split, reordered or read.
BRANCHES = Net(
    data(1, 3, 8, 8)
    + conv("a", "data", 4)
    + relu("a")
    + windowed("depthwise", "Convolution", "a", 4, "kernel_size: 3 pad: 1 group: 4")
    + layer("sum", "Eltwise", "a depthwise")
    + relu("sum")
    + conv("linear", "a", 4)
    + conv("cut", "a", 4)
    + relu("cut")
    + layer("joined", "Concat", "sum linear cut")
    + layer("shuffled", "ShuffleChannel", "joined", "shuffle_channel_param { group: 3 }")
    + layer("halves", "Slice", "shuffled", tops="left right")
    + windowed("grouped", "Convolution", "left", 4, "kernel_size: 3 group: 2 bias_term: false")
    + layer("prelu", "PReLU", "grouped")
    + windowed("up", "Deconvolution", "prelu", 3, "kernel_size: 2 stride: 2")
    + relu("up", 0.1)
    + product("fc", "up", 16)
    + layer("pool", "Pooling", "right", "pooling_param { kernel_size: 2 stride: 2 }")
    + product("transposed", "pool", 16, "transpose: true")
    + layer("both", "Eltwise", "fc transposed")
    + product("y", "both", 20),
    seeded(
        a=[(4, 3, 3, 3), 4],
        depthwise=[(4, 1, 3, 3), 4],
        linear=[(4, 4, 3, 3), 4],
        cut=[(4, 4, 3, 3), 4],
        grouped=[(4, 3, 3, 3)],
        prelu=[4],
        up=[(4, 3, 2, 2), 3],
        fc=[(16, 432), 16],
        transposed=[(96, 16), 16],
        y=[(20, 16), 20],
    ),
)


def convert(net, folder, samples=X, **options):
    """The summary. The model is `net.onnx` in the folder."""
    if samples is not None:
        np.save(folder / "samples.npy", samples)
        options = {"calibrate": folder / "samples.npy", **options}
    return caffe_parser.convert(*net.write(folder), folder / "net.onnx", int8=True, **options)


def snr(net, folder, samples=OTHERS):
    """Of the first output of `net.onnx`, measured without our own code for that."""
    graph = net.load(folder)
    name = next(iter(graph.outputs))
    expected = np.array([caffe_parser.run(graph, {"data": x[None]})[name] for x in samples], np.float64)
    actual = np.array([run_onnx(folder / "net.onnx", {"data": x[None]})[name] for x in samples])
    return 10 * np.log10(np.square(expected).sum() / np.square(actual - expected).sum())


def fused_ops(folder):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.optimized_model_filepath = 3, str(folder / "fused.onnx")
    onnxruntime.InferenceSession(folder / "net.onnx", options, ["CPUExecutionProvider"])
    return Counter(node.op_type for node in onnx.load(folder / "fused.onnx").graph.node)


def constants(folder):
    return {x.name: onnx.numpy_helper.to_array(x) for x in onnx.load(folder / "net.onnx").graph.initializer}
