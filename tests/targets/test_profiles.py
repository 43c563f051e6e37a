"""--target."""

from contextlib import suppress

import onnx
import pytest

import caffe_parser
from caffe_parser.check import check_net
from caffe_parser.verify import verify_model
from tests.nets import TINY, assert_refused, layer, source, write
from tests.runtime import run_onnx
from tests.tables import BY_NAME, CASES


@pytest.mark.parametrize("case", [case for case in CASES if case.family in ("activation", "convolution")], ids=repr)
def test_the_plain_forms_give_caffes_outputs(case, tmp_path):
    model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path), **case.options), target="onnxruntime")
    assert not {"Pad", "Neg"} & {node.op_type for node in model.graph.node}
    case.check(run_onnx(model, case.inputs()))


@pytest.mark.parametrize(
    ("target", "name", "words"),
    [
        ("tract", "roi-align-sampled", ["tract has no RoiAlign", "layer `y`"]),
        ("tract", "size-spp", ["dynamic size", "--input-shape"]),
        ("tract", "ctc-any-length", ["dynamic size", "--input-shape"]),
        ("mnn", "video-pooling-rounds-up", ["3D pooling", "layer `y`"]),
        ("mnn", "video-pooling-averages-the-padding", ["3D pooling", "layer `y`"]),
        ("mnn", "deconv-3d", ["MNN gets a deconvolution wrong", "layer `y`"]),
        ("mnn", "dynamic-ssd-batch", ["dynamic batch", "--detections decoded"]),
        ("mnn", "in-place-through-reshape", ["another shape", "--outputs"]),
        ("ncnn", "deconv-hw", ["batch of 1"]),
        ("ncnn", "relu", ["the net has none"]),
        ("rknn", "filter", ["RKNN has no", "NonZero"]),
    ],
)
def test_what_a_runtime_lacks_is_refused_at_its_layer(tmp_path, target, name, words):
    case = BY_NAME[name]
    assert_refused(
        tmp_path, "target-unsupported", words, case.row["net"], case.weights(), **case.options, target=target
    )


def test_an_option_that_a_runtime_cannot_follow_is_named(tmp_path):
    assert_refused(tmp_path, "bad-option", ["--fp16", "pnnx"], target="ncnn", fp16=True)
    as_bytes = {"input_type": "uint8", "fill_missing": True}
    assert_refused(tmp_path, "target-unsupported", ["--input-type", "from_pixels"], target="ncnn", **as_bytes)
    lstm = BY_NAME["lstm-junhyuk"]
    files = lstm.row["net"], lstm.weights()
    assert_refused(tmp_path, "target-unsupported", ["--fp16"], *files, **lstm.options, target="tract", fp16=True)


@pytest.mark.parametrize("target", ["opencv", "tract", "mnn", "ncnn", "rknn"])
@pytest.mark.parametrize("family", ["pooling", "regions", "sequence", "normalization"])
def test_a_targets_own_forms_give_caffes_outputs(target, family, tmp_path):
    checked = 0
    for case in (case for case in CASES if case.family == family):
        graph = caffe_parser.load(*case.write(tmp_path), **case.options)
        with suppress(caffe_parser.ConversionError):
            case.check(run_onnx(caffe_parser.to_onnx(graph, target=target), case.inputs()))
            checked += 1
    assert checked or target in ("ncnn", "rknn")


@pytest.mark.parametrize(
    ("last", "given", "shape"),
    [
        (layer("a", "TanH", "x"), {}, ("N", 2, "H", "W")),
        (layer("a", "TanH", "x"), {"x": (3, 2, 5, 5)}, (3, 2, 5, 5)),
        (layer("a", "InnerProduct", "x", more="inner_product_param { num_output: 1 }"), {}, ("N", 2, 4, 6)),
    ],
)
def test_opencv_gets_free_sizes_and_the_last_layer_first(tmp_path, last, given, shape):
    files = write(tmp_path, source(1, 2, 4, 6) + layer("Z", "AbsVal", "x") + last)
    summary = caffe_parser.convert(*files, tmp_path / "m.onnx", target="opencv", input_shape=given, fill_missing=True)
    assert (summary.inputs["x"], list(summary.outputs)) == (shape, ["a", "Z"])


@pytest.mark.parametrize(
    ("declared", "shape"),
    [
        ((1, 3, 1, 1), ("N", 3, "H", "W")),  # OpenPose's
        ((1, 100, 1, 1), ("N0", 100, 1, 1)),
        ((1, 3, 2, 9), ("N", 3, 2, 9)),  # the kernel overhangs, which only a fixed size can say
    ],
)
def test_opencv_frees_the_sides_of_a_picture_that_can_run_so(tmp_path, declared, shape):
    fields = f"convolution_param {{ num_output: 1 kernel_size: 3 stride: 2 pad: {int(declared[2] == 1)} }}"
    files = write(tmp_path, source(*declared) + layer("y", "Convolution", "x", more=fields))
    assert caffe_parser.convert(*files, tmp_path / "m.onnx", target="opencv", fill_missing=True).inputs["x"] == shape


@pytest.mark.parametrize("fp16", [False, True])
def test_mnn_gets_no_large_square_kernel_before_a_mask(tmp_path, fp16):
    fields = 'convolution_param { num_output: 2 kernel_size: 7 pad: 2 weight_filler { type: "xavier" } }'
    net = source(1, 2, 10, 12) + layer("c", "Convolution", "x", more=fields)
    net += layer("p", "Pooling", "c", "p mask", "pooling_param { kernel_size: 2 stride: 2 }")
    graph = caffe_parser.load(*write(tmp_path, net), fill_missing=True)
    caffe_parser.save(graph, tmp_path / "m.onnx", target="mnn", fp16=fp16)
    assert [2, 2, 7, 8] in [weights.dims for weights in onnx.load(tmp_path / "m.onnx").graph.initializer]
    assert verify_model(graph, tmp_path / "m.onnx").passed


def test_check_asks_the_target(tmp_path):
    files = BY_NAME["filter"].write(tmp_path)
    assert check_net(*files).problems == []
    assert [problem.code for problem in check_net(*files, target="air").problems] == ["air-unsupported"]
    report = check_net(*TINY.write(tmp_path), target="air")
    assert (report.problems, report.lowest_opset) == ([], None)


@pytest.mark.parametrize(("target", "words"), [("opncv", "did you mean `opencv`"), ("air", "end the name with .air")])
def test_a_wrong_target(tmp_path, target, words):
    assert_refused(tmp_path, "bad-option", [words], target=target)
