"""A plugin's fault is reported at the plugin's own line."""

import numpy as np
import pytest
from click.testing import CliRunner

import caffe_parser
from caffe_parser import ConversionError
from caffe_parser.check import check_net
from caffe_parser.cli import cli

SOUND = {
    "start": "pass",
    "rule": "return x",
    "mapper": "return g.node('Neg', x)",
    "kernel": "return -x",
    "parser": "return op.add('Minus', op.bottom)",
}
PLUGIN = """
    import json, sys; from caffe_parser import *
    {start}
    @defines("Minus")
    def rule(x):
        {rule}
    @maps("Minus")
    def mapper(g, x):
        {mapper}
    @computes("Minus")
    def kernel(x):
        {kernel}
    @parses("Own")
    def parser(layer, op):
        {parser}
"""
X = np.ones((1, 2, 3), np.float32)


@pytest.fixture
def plugin(write):
    return lambda **parts: write("own.py", PLUGIN.format(**SOUND | parts))


@pytest.mark.parametrize(
    ("part", "code", "line", "words"),
    [
        ("start", "1 / 0", 2, "on import: ZeroDivisionError"),
        ("start", "def (", 2, "SyntaxError"),
        ("start", "import no_such_library", 2, "no_such_library"),
        ("start", "sys.exit(3)", 2, "SystemExit"),
        ("start", "parses(print)", 2, "takes the layer's type"),
        ("start", "parses('Other', bottoms=None)(print)", 2, "TypeError"),
        ("start", "maps('Tanh')(lambda g, x: x)", 2, "`Tanh`, which no plugin defines"),
        ("parser", "return json.loads('{')", 14, "parser failed: JSONDecodeError"),
        ("parser", "return op.add('Tan', op.bottom)", 14, "did you mean `Tanh`"),
        ("parser", "return op.add('Power', op.bottom, scale='big')", 14, "attribute `scale`"),
        ("parser", "op.add('Minus', op.bottom)", 12, "parser returned None"),
        ("parser", "return []", 12, "0 values for 1 tops"),
        ("rule", "return x[7]", 5, "shape rule failed: IndexError"),
        ("rule", "return list(x)", 3, "shape rule returned [1, 2, 3]"),
        ("rule", "return (1.5,)", 3, "shape rule returned (1.5,)"),
        ("rule", "return [x, x]", 3, "returned 2 shapes"),
        ("mapper", "return g.nod('Neg', x)", 8, "mapper failed: AttributeError"),
        ("mapper", "return 'x'", 6, "mapper returned 'x'"),
        ("mapper", "return g.node('Negate', x)", 6, "`Negate`, which is no op"),
        ("mapper", "return g.node('Neg', x, axis=1)", 6, "axis"),
        ("mapper", "return g.transpose(x, 0, 2, 1)", 6, "shape rule"),
        ("mapper", "return x > 0", 6, "returned bool"),
        ("kernel", "return x.reshape(5)", 11, "kernel failed: ValueError"),
        ("kernel", "return None", 9, "kernel returned None"),
        ("kernel", "return x.T", 9, "gave shape [3, 2, 1]"),
    ],
)
def test_fault(net, plugin, part, code, line, words):
    file = plugin(**{part: code})
    with pytest.raises(ConversionError) as caught:
        graph = caffe_parser.load(net(), plugin=file)
        caffe_parser.to_onnx(graph)
        caffe_parser.run(graph, {"data": X})
    (problem,) = caught.value.diagnostics
    assert (problem.code, problem.place.file, problem.place.line) == ("plugin-fault", str(file.resolve()), line)
    assert words in problem.message


def test_the_command_names_both_places_and_writes_nothing(net, plugin, tmp_path):
    output = tmp_path / "net.onnx"
    result = CliRunner().invoke(
        cli, ["convert", str(net()), "-o", str(output), "--plugin", str(plugin(mapper="1 / 0"))]
    )
    assert result.exit_code == 1
    assert "own.py:8, layer `own` (Own)" in result.stderr
    assert "net.prototxt:2" in result.stderr
    assert not output.exists()


def test_a_layer_error_is_the_prototxts(net, plugin):
    (problem,) = check_net(net(), plugin=plugin(parser="raise LayerError('too steep')")).problems
    assert (problem.code, problem.place.file, problem.place.line) == ("invalid-layer", str(net()), 2)


def test_a_plugin_that_registers_nothing(net, write):
    (problem,) = check_net(net(), plugin=write("own.py", "def parse(layer, op): ...")).problems
    assert problem.message == "the plugin registers nothing"


def test_a_built_in_op_cannot_be_changed_by_defining_it_again(net, write):
    plugin = write("own.py", "import caffe_parser\ncaffe_parser.defines('Tanh')(lambda x: x)")
    (problem,) = check_net(net("TanH"), plugin=plugin).problems
    assert (problem.place.line, problem.message) == (2, "the plugin defines the op `Tanh`, which is built in")


def test_a_newer_onnx_op_raises_the_lowest_opset(net, plugin):
    file = plugin(mapper="return g.node('HardSwish', x)")
    assert check_net(net(), plugin=file, opset=21).lowest_opset == 14
    (problem,) = check_net(net(), plugin=file).problems
    assert (problem.code, "--opset 14" in problem.help) == ("opset-too-low", True)


def test_a_newer_form_of_an_op_raises_the_lowest_opset(net, plugin):
    assert check_net(net(), plugin=plugin(mapper="return g.node('Clip', x, 0, 1)")).lowest_opset == 11


def test_a_kernel_may_write_in_place(net, plugin):
    graph = caffe_parser.load(net(), plugin=plugin(kernel="x *= -1; return x"))
    x = X.copy()
    assert (caffe_parser.run(graph, {"data": x})["y"] == -1).all()
    assert (x == 1).all()
