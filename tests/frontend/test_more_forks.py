"""What the layers of the smaller forks refuse, and how their dialects are chosen."""

import pytest

import caffe_parser
from tests.nets import assert_refused, layer, source
from tests.tables import BY_NAME

V2 = "num_classes: 2 num_box: 1 biases: [1, 2]"
V3 = "num_classes: 2 num_box: 1 biases: [10, 20] mask: 0 mask_group_num: 1 anchors_scale: 32"
MAP, CLIP, SCORES = (1, 7, 4, 4), (1, 2, 5, 5, 5), (6, 2, 3)
CUBE = "kernel_shape { dim: [2, 2, 2] }"
MESSAGES = {
    "YoloDetectionOutput": "yolo_detection_output_param",
    "Yolov3DetectionOutput": "yolov3_detection_output_param",
    "PriorBox": "prior_box_param",
    "PriorBoxClustered": "prior_box_param",
    "DenseBlock": "denseblock_param",
    "AutoCrop": "crop_param",
    **dict.fromkeys(("Convolution", "Deconvolution", "Im2col", "NdConvolution"), "convolution_param"),
    **dict.fromkeys(("Pooling", "NdPooling"), "pooling_param"),
}


def net(kind, fields, shape):
    bottoms = "x x" if kind.startswith(("PriorBox", "AutoCrop")) else "x"
    return source(*shape) + layer("y", kind, bottoms, more=f"{MESSAGES[kind]} {{ {fields} }}")


@pytest.mark.parametrize(
    ("kind", "fields", "shape", "code", "words"),
    [
        ("YoloDetectionOutput", V2, (2, 7, 4, 4), "unsupported", "mix their boxes"),
        ("YoloDetectionOutput", V2, (1, 7, 4, 5), "unsupported", "square"),
        ("YoloDetectionOutput", V2, (1, 8, 4, 4), "shape-mismatch", "8 where 7"),
        ("YoloDetectionOutput", "num_box: 1 biases: [1, 2]", MAP, "invalid-layer", "num_classes"),
        ("YoloDetectionOutput", "num_classes: 2 num_box: 4000000000 biases: [1, 2]", MAP, "invalid-layer", "anchor 1"),
        ("YoloDetectionOutput", f"{V2} nms_threshold: 0", MAP, "invalid-layer", "nms_threshold"),
        ("Yolov3DetectionOutput", V3, (3, 7, 4, 4), "unsupported", "mix their boxes"),
        ("Yolov3DetectionOutput", f"{V3} nms_threshold: 1", MAP, "invalid-layer", "nms_threshold"),
        ("Yolov3DetectionOutput", f"{V3} gaussian_box: true", MAP, "unknown-field", "gaussian_box"),
        ("Yolov3DetectionOutput", V3.replace("mask: 0", "mask: 5"), MAP, "invalid-layer", "anchor 5"),
        ("Yolov3DetectionOutput", V3.replace("mask: 0", ""), MAP, "invalid-layer", "`mask`"),
        ("Yolov3DetectionOutput", V3.replace("num: 1", "num: 2"), MAP, "invalid-layer", "mask_group_num"),
        ("Yolov3DetectionOutput", V3.replace("32", "0"), MAP, "invalid-layer", "anchors_scale"),
        ("PriorBox", "min_size: 4 width: 3", MAP, "unknown-field", "PriorBoxClustered"),
        ("PriorBoxClustered", "min_size: 4 width: 3 height: 5", MAP, "unknown-field", "`PriorBox`"),
        ("PriorBoxClustered", "width: 3", MAP, "invalid-layer", "unpaired"),
        ("PriorBoxClustered", "", MAP, "invalid-layer", "missing"),
        ("PriorBoxClustered", "width: 3 height: 5 " * 1025, MAP, "too-large", "priors"),
        ("DenseBlock", "numTransition: 2000000000", MAP, "too-large", "numTransition"),
        ("DenseBlock", "numTransition: 2 growthRate: 2000000000", MAP, "too-large", "exceeds"),
        ("DenseBlock", "growthRate: -1", MAP, "invalid-layer", "growthRate"),
        ("DenseBlock", "filter_H: 5", MAP, "unknown-field", "filter_H"),
        ("DenseBlock", "numTransition: 1", (4, 3), "shape-mismatch", "axes"),
        ("AutoCrop", "offset: 1", MAP, "unsupported", "offset"),
        ("Convolution", f"num_output: 1 kernel_size: 1 {CUBE}", CLIP, "unknown-field", "NdConvolution"),
        ("Deconvolution", f"num_output: 1 kernel_size: 1 {CUBE}", CLIP, "unknown-field", "kernel_shape"),
        ("Im2col", "kernel_size: 1 pad_shape { dim: [1, 1] }", MAP, "unknown-field", "pad_shape"),
        ("Pooling", "kernel_size: 2 stride_shape { dim: [2, 2] }", MAP, "unknown-field", "NdPooling"),
        ("NdConvolution", f"num_output: 1 {CUBE} dilation: 2", CLIP, "unread-field", "dilation"),
        ("NdConvolution", "num_output: 1", CLIP, "invalid-layer", "kernel_shape"),
        ("NdConvolution", f"num_output: 1 {CUBE} stride_shape {{ dim: 2 }}", CLIP, "invalid-layer", "stride_shape"),
        ("NdConvolution", f"num_output: 1 {CUBE}", (1, 2, 2, 5, 5), "unsupported", "size 1"),
        ("NdPooling", f"{CUBE} stride: 2", CLIP, "unread-field", "stride"),
        ("NdPooling", f"{CUBE} pool: STOCHASTIC", CLIP, "invalid-layer", "stochastic"),
        ("NdPooling", f"{CUBE} pool: AVE stride_shape {{ dim: [2, 2, 2] }}", CLIP, "unsupported", "past the padding"),
        ("NdPooling", f"{CUBE} stride_shape {{ dim: [5, 1, 1] }}", CLIP, "unsupported", "outside the input"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_layers_are_refused(tmp_path, kind, fields, shape, code, words):
    assert_refused(tmp_path, code, [words], net(kind, fields, shape), fill_missing=True)


@pytest.mark.parametrize(
    ("kind", "fields", "shape", "dynamic", "words"),
    [
        ("YoloDetectionOutput", V2, MAP, "x:1,7,H,W", "map's size"),
        ("Yolov3DetectionOutput", V3, MAP, "x:N,7,4,4", "batch to 1"),
        ("NdPooling", CUBE, CLIP, "x:1,2,T,5,5", "sizes that it pools"),
    ],
)
def test_pinned_sizes_are_named(tmp_path, kind, fields, shape, dynamic, words):
    assert_refused(tmp_path, "size-pinned", [words], net(kind, fields, shape), input_shape=dynamic)


@pytest.mark.parametrize(
    ("bottoms", "tops", "options", "code", "words"),
    [
        ("x labels", "y", {}, "unsupported", "accuracy"),
        ("x cont labels", "y", {}, "unsupported", "accuracy"),
        ("x cont", "y", {"set": "y.dialect=caffe_ocr"}, "unsupported", "accuracy"),
        ("x", "y", {"set": "y.dialect=intel"}, "invalid-layer", "takes 2 to 3"),
        ("x", "y score", {}, "invalid-layer", "more tops"),
    ],
)
def test_ctc_decoder_does_not_take_labels_for_indicators(tmp_path, bottoms, tops, options, code, words):
    inputs = source(*SCORES) + source(6, 2, name="cont") + source(2, 4, name="labels")
    assert_refused(tmp_path, code, [words], inputs + layer("y", "CTCGreedyDecoder", bottoms, tops), **options)


@pytest.mark.parametrize(
    ("between", "words"),
    [
        (source(*MAP, name="c"), "no common source"),
        (layer("c", "Deconvolution", "x", more="convolution_param { num_output: 1 kernel_size: 2 stride: 2 }"), "size"),
        (layer("c", "Convolution", "x", more="convolution_param { num_output: 1 kernel_size: 2 pad: 1 }"), "begin"),
        (layer("c", "Convolution", "x", more="convolution_param { num_output: 1 kernel_size: 3 }"), "begin"),
        (layer("c", "Interp", "x", more="interp_param { zoom_factor: 2 }"), "layer `c` moves"),
        (
            layer("b", "Convolution", "x", more="convolution_param { num_output: 1 kernel_size: 1 pad: 2 }")
            + layer("c", "Crop", "b x", more="crop_param { offset: 2 }"),
            "layer `c` moves",
        ),
    ],
    ids=["apart", "scaled", "half-a-cell", "inside", "resized", "stock-crop"],
)
def test_auto_crop_needs_bottoms_that_align(tmp_path, between, words):
    text = source(*MAP) + between + layer("y", "AutoCrop", "c x")
    assert_refused(tmp_path, "invalid-layer", ["cannot be aligned", words], text, fill_missing=True)


@pytest.mark.parametrize(
    ("name", "dialect"),
    [
        ("ctc-blank-first", "caffe_ocr"),
        ("ctc-indicators", "intel"),
        ("densenet-trained-on-the-cpu", "cpu"),
        ("densenet-trained-on-the-gpu", "gpu"),
    ],
)
def test_the_summary_names_the_dialect(tmp_path, name, dialect):
    graph = caffe_parser.load(*BY_NAME[name].write(tmp_path))
    assert f"dialect {dialect}," in " ".join(graph.notes)
