"""One net, written in the ways that people write it, and broken in the ways that they break it."""

import re

import numpy as np
import pytest

from caffe_parser import limits
from tests.caffemodel import caffemodel
from tests.nets import TINY, TINY_NET, assert_is_tiny, assert_refused, layer, load, outputs, refusal, source

INPUT_LAYER = re.search(r"layer \{.*?\n\}\n", TINY_NET, re.DOTALL)[0]
STRANGER = layer("odd", "Wobble", "score", more="wobble_param { rate: 2 inner { a: [1, 2] } }")
TRAINING_DATA = """
layer { name: "data" type: "Data" top: "data" top: "label" include { phase: TRAIN } data_param { batch_size: 64 } }
layer {
  name: "data" type: "Data" top: "data" top: "label" include { phase: TEST }
  transform_param { crop_size: 8 mean_value: [104, 117, 123] scale: 0.5 a_forks_jitter { x: 1 } }
  data_param { source: "val_lmdb" backend: LMDB batch_size: 1 }
}"""
LOSSES = layer("loss", "SoftmaxWithLoss", "score label") + layer("top1", "Accuracy", "score label")


def edited(old, new):
    assert old in TINY_NET
    return TINY_NET.replace(old, new, 1)


SAME_NET = {
    "bom and crlf": b"\xef\xbb\xbf" + TINY_NET.replace("\n", "\r\n").encode(),
    "old mac line ends": ("# a comment\n" + TINY_NET).replace("\n", "\r"),
    "gbk comment": "# 卷积层 {\n".encode("gbk") + TINY_NET.encode(),
    "utf-16 from powershell": TINY_NET.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": b"\xfe\xff" + TINY_NET.encode("utf-16-be"),
    "gbk name": edited('"pool1" type', '"池化" type').encode("gbk"),
    "input named twice": 'input: "data"\n' + TINY_NET,
    "blob with no name": TINY_NET.replace('top: "pool1"', 'top: ""').replace('bottom: "pool1"', 'bottom: ""'),
    "windows path": edited(INPUT_LAYER, TRAINING_DATA.replace("val_lmdb", r"D:\data\users\val")) + LOSSES,
    "old training fields": edited('top: "conv1"', 'top: "conv1" blobs_lr: 1 blobs_lr: 2 weight_decay: 1'),
    "control characters in a comment": "# \x01\x12\rlayer {\n" + TINY_NET,
    "truth values and enums as any number": edited("pool: MAX", "pool: 00").replace("true", "0x1"),
    "an input that is only named": 'input: "label"\n' + TINY_NET,
    "spare input_dim": edited(INPUT_LAYER, 'input: "data" input_dim: [1, 3, 8, 8, 1, 1, 1, 1]\n'),
    "one line": TINY_NET.replace("\n", " "),
    "spaces from a web page": TINY_NET.replace("  ", "\u00a0\u3000"),
    "angle brackets": TINY_NET.replace(" {", ": <").replace("}", ">"),
    "single quotes and separators": TINY_NET.replace('" ', '"; ').replace('"', "'"),
    "split and escaped strings": edited('name: "conv1"', 'name: "co" \'n\' "\\166\\x31"'),
    "other numbers": edited("0.001", "1e-3f").replace("num_output: 4", "num_output: 0x4").replace("true", "True"),
    "enum by number": edited("pool: MAX", "pool: 0"),
    "lists": edited("dim: 1 dim: 3 dim: 8 dim: 8", "dim: [1, 3] dim: [8, 8]"),
    "input_dim": edited(INPUT_LAYER, 'input: "data" input_dim: [1, 3, 8, 8]\n'),
    "input_shape": edited(INPUT_LAYER, 'input: "data" input_shape { dim: [1, 3, 8, 8] }\n'),
    "training fields": edited("bias_term: true", 'engine: CUDNN weight_filler { type: "msra" }'),
    "training net": edited(INPUT_LAYER, TRAINING_DATA) + LOSSES,
    "stranger in training only": TINY_NET + STRANGER.replace("top:", "include { phase: TRAIN } top:"),
    "a fork's loss": edited(INPUT_LAYER, TRAINING_DATA) + layer("loss", "SoftmaxWithLossOHEM", "score label"),
    "silenced output": TINY_NET + layer("hush", "Silence", "score", ""),
}


@pytest.mark.parametrize("form", SAME_NET)
def test_each_form_gives_the_same_net(tmp_path, form):
    assert_is_tiny(tmp_path, SAME_NET[form])


def test_outputs_cuts_before_an_unknown_layer(tmp_path):
    assert_is_tiny(tmp_path, TINY_NET + STRANGER, outputs="score")


def test_input_shape_stands_in_for_an_unknown_data_layer(tmp_path):
    data = layer("in", "Python", "", "data label", 'python_param { module: "voc" layer: "Reader" }')
    assert_is_tiny(tmp_path, edited(INPUT_LAYER, data) + LOSSES, input_shape="data:1,3,8,8")


@pytest.mark.parametrize("rule", ["phase: TRAIN", 'stage: "val"'])
def test_input_shape_brings_back_a_data_layer_that_rules_remove(tmp_path, rule):
    net = edited(INPUT_LAYER, TRAINING_DATA.replace("phase: TEST", rule)) + LOSSES
    assert_is_tiny(tmp_path, net, input_shape="data:1,3,8,8")


def test_an_input_may_have_the_name_of_a_layer_in_the_weights(tmp_path):
    """As in the second half of a net that was cut in two, and keeps the whole net's caffemodel."""
    assert_is_tiny(tmp_path, SAME_NET["input_dim"], {"data": [[1.0, 2.0]], **TINY.weights()})


def test_transform_param_is_offered_and_not_applied(tmp_path):
    graph = assert_is_tiny(tmp_path, SAME_NET["training net"])
    assert list(graph.inputs) == ["data"]
    assert "`loss`, `top1`" in graph.notes[0]
    assert "--mean 104,117,123 --scale 0.5" in graph.notes[1]
    assert "`transform_param.a_forks_jitter`" in graph.notes[2]


def test_an_input_layer_may_stand_above_old_layers(tmp_path):
    graph = load(tmp_path, source(1, 2) + 'layers { name: "y" type: ABSVAL bottom: "x" top: "y" }')
    assert outputs(graph, {"x": np.float32([[-1, 2]])})["y"].tolist() == [[1, 2]]


def test_a_name_in_gbk_finds_its_weights(tmp_path):
    net = (source(1, 1) + layer("全连", "PReLU", "x", "y")).encode("gbk")
    weights = caffemodel({"abcd": [[3]]}).replace(b"abcd", "全连".encode("gbk"))
    assert outputs(load(tmp_path, net, weights), {"x": np.float32([[-1]])})["y"] == -3


def test_a_blob_can_be_taken_before_a_later_layer_changes_it(tmp_path):
    net = source(1, 2) + layer("fc", "Power", "x") + layer("relu", "ReLU", "fc", "fc")
    found = outputs(load(tmp_path, net, outputs="fc@fc,fc"), {"x": np.float32([[-1, 2]])})
    assert {name: y.tolist() for name, y in found.items()} == {"fc@fc": [[-1, 2]], "fc": [[0, 2]]}
    assert_refused(tmp_path, "unknown-blob", ["fc@fc"], net, outputs="fc@fx")


@pytest.mark.parametrize(
    ("kind", "more"),
    [("Flatten", ""), ("Concat", ""), ("Slice", ""), ("Reshape", "reshape_param { shape { dim: [0, -1] } }")],
)
def test_a_top_that_is_its_bottoms_memory_passes_a_change_in_place_back(tmp_path, kind, more):
    """As Caffe 1.0 does: `late` reads `a` after the ReLU has rewritten it through `b`."""
    net = source(1, 2) + layer("a", "Power", "x") + layer("b", kind, "a", more=more) + layer("relu", "ReLU", "b", "b")
    graph = load(tmp_path, net + layer("late", "Power", "a"))
    assert outputs(graph, {"x": np.float32([[-1, 2]])})["late"].tolist() == [[0, 2]]


def test_a_depthwise_convolutions_weights_show_its_missing_group(tmp_path):
    fields = "convolution_param { num_output: 2 kernel_size: 1 bias_term: false }"
    net = source(1, 2, 1, 1) + layer("y", "DepthwiseConvolution", "x", more=fields)
    graph = load(tmp_path, net, {"y": [np.reshape([2, 3], (2, 1, 1, 1))]})
    assert outputs(graph, {"x": np.ones((1, 2, 1, 1), "f4")})["y"].ravel().tolist() == [2, 3]


@pytest.mark.parametrize(
    ("rule", "options"),
    [("include { min_level: 2 }", {"level": 2}), ('exclude { not_stage: "deploy" }', {"stage": "deploy"})],
)
def test_level_and_stage_choose_layers(tmp_path, rule, options):
    net = edited('top: "score"', f'top: "score" {rule}')
    assert_is_tiny(tmp_path, net, **options)
    assert_refused(tmp_path, "unknown-blob", ["score"], net, TINY.weights(), outputs="score")


BROKEN = {
    "empty": ("", "not-a-prototxt", ["no layer"]),
    "the weights": (caffemodel(TINY.weights()), "not-a-prototxt", ["binary", "comes first"]),
    "a solver": ('net: "train.prototxt"\nbase_lr: 0.01\n', "not-a-prototxt", ["solver"]),
    "a web page": ("\n<!DOCTYPE html><html>", "not-a-prototxt", ["HTML"]),
    "utf-16 with no mark": (TINY_NET.encode("utf-16-le"), "not-a-prototxt", ["UTF-16"]),
    "look-alike letter": (edited('"Pooling"', '"P\u043eoling"'), "unknown-layer", ["cyrillic", "`Pooling`"]),
    "unclosed string": (edited('"pool1" type', '"pool1 type'), "syntax", [":15", "quote"]),
    "unquoted type": (edited('"Pooling"', "Pooling"), "invalid-value", ['"Pooling"']),
    "quantized": (edited("stride: 2 }", "stride: 2 } quantization_param { bits: 8 }"), "unknown-field", ["quantized"]),
    "two bottoms": (TINY_NET + layer("odd", "Wobble", "score pool1"), "unknown-layer", ["--outputs score,pool1"]),
    "no colon": (edited("stride: 2", "stride 2"), "syntax", [":16", "`:`", "pool1"]),
    "chinese colon": (edited("stride: 2", "stride\uff1a2"), "syntax", [":16"]),
    "curly quotes": (edited('"pool1" type', "\u201cpool1\u201d type"), "syntax", [":15"]),
    "unclosed": (edited("eps: 0.001 }", "eps: 0.001"), "syntax", ["`}`", ":14"]),
    "cut short": (TINY_NET[:-3], "syntax", ["`}`", "cut short"]),
    "closed twice": (TINY_NET + "}", "syntax", ["closes nothing"]),
    "unknown field": (edited("stride: 2", "strides: 2"), "unknown-field", [":16", "pool1", "did you mean `stride`"]),
    "unknown enum": (edited("pool: MAX", "pool: L2"), "invalid-value", ["L2", "AVE"]),
    "unknown net field": ("quantize: true\n" + TINY_NET, "unknown-field", ["quantize"]),
    "fraction": (edited("num_output: 4", "num_output: 4.5"), "invalid-value", ["whole number"]),
    "repeated field": (edited("stride: 2", "stride: 2 stride: 1"), "invalid-value", ["twice"]),
    "two ages": (TINY_NET + 'layers { name: "a" type: RELU }', "syntax", ["`layers`"]),
    "unknown type": (TINY_NET + STRANGER, "unknown-layer", ["Wobble", "wobble_param", "--outputs score"]),
    "misspelt type": (edited('"Pooling"', '"pooling"'), "unknown-layer", ["did you mean `Pooling`"]),
    "python": (
        TINY_NET + layer("post", "Python", "score", more='python_param { module: "mine" layer: "Post" }'),
        "unknown-layer",
        ["mine.Post"],
    ),
    "unknown v1 type": (
        'input: "x" input_dim: [1, 1, 1, 1] layers { name: "crf" type: DENSE_CRF bottom: "x" top: "y" }',
        "unknown-layer",
        ["DenseCrf"],
    ),
    "undefined bottom": (edited('bottom: "pool1"', 'bottom: "pool2"'), "unknown-blob", ["pool2", "`pool1`?"]),
    "no input shape": (edited(INPUT_LAYER, 'input: "data"\n'), "input-shape", ["--input-shape data:"]),
    "five input_dim": (edited(INPUT_LAYER, 'input: "data" input_dim: [1, 3, 8, 8, 8]\n'), "input-shape", ["four"]),
    "no top": (edited(' top: "score"', ""), "invalid-layer", ["0 tops"]),
    "too deep": (TINY_NET + "a {" * 100_000, "too-large", ["nested"]),
    "too many layers": ("layer {}\n" * (limits.LAYERS + 1), "too-large", ["layers"]),
    "endless shape": (edited("dim: 1", "dim: 1 " * 10**6), "too-large", ["`dim`"]),
    "endless unknown field": (edited("stride: 2", "odd: 1 " * 10**6), "too-large", ["`odd`"]),
    "endless string": (edited('"pool1" type', '"p" ' * 10**6 + "type"), "too-large", ["`name`"]),
    "endless junk": (TINY_NET + "= " * 10**6, "syntax", ["`=`"]),
    "too long": (" " * limits.PROTOTXT_BYTES + TINY_NET, "too-large", ["16 MB"]),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_each_fault_is_named_once(tmp_path, fault):
    net, code, words = BROKEN[fault]
    assert_refused(tmp_path, code, words, net, TINY.weights())


def test_one_run_reports_every_fault_and_no_consequence(tmp_path):
    net = (
        source(1, 4)
        + layer("a", "Wobble", "x")
        + layer("b", "Softmax", "a")
        + layer("c", "Reshape", "b")
        + layer("d", "Quiver", "c")
        + layer("e", "ReLU", "x", more="relu_param { leak: 1 }")
    )
    found = [(problem.code, problem.place.line, problem.place.layer) for problem in refusal(tmp_path, net)]
    assert found == [
        ("unknown-layer", 2, "a"),
        ("invalid-reshape", 4, "c"),
        ("unknown-layer", 5, "d"),
        ("unknown-field", 6, "e"),
    ]


def test_a_diagnostic_in_full(tmp_path):
    net = source(1, 42) + 'layer {\n  name: "flat" type: "Reshape" bottom: "x" top: "y"\n'
    (problem,) = refusal(tmp_path, net + "  reshape_param { shape { dim: -1 dim: -1 dim: 21 } }\n}")
    assert str(problem).replace(str(tmp_path / "net.prototxt"), "net.prototxt").splitlines() == [
        "error[invalid-reshape]: shape has 2 dimensions of -1, but only one can be inferred",
        "  --> net.prototxt:4, layer `flat` (Reshape), field `reshape_param.shape`",
        "   |",
        " 4 |   reshape_param { shape { dim: -1 dim: -1 dim: 21 } }",
        "   |                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^",
        "   = note: input `x` has shape [1, 42]",
        "   = help: give the other sizes, or use 0 to copy a size from the input",
    ]
