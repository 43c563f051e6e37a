"""What a plugin's parser sees and may do, in the style of `op.add` as well as in NumPy's."""

import textwrap
import threading

import numpy as np
import pytest

import caffe_parser
from caffe_parser.plugins.decorators import REGISTERED
from tests.nets import outputs

X = np.linspace(1, 6, 6, dtype=np.float32).reshape(1, 2, 3)
HEAD = "import numpy as np\nfrom typing import *\nfrom caffe_parser import *\n"


def own_op(name, signature="", shape="x", formula="x * 3"):
    return f"""
        @defines("{name}")
        def rule(x: Shape{signature}): return {shape}
        maps("{name}")(lambda g, x, *more, **attributes: {formula})
        computes("{name}")(lambda x, *more, **attributes: {formula})
    """


@pytest.fixture
def gives(write, net):
    """Hold `result`, as a parser's for the bottom `x`, to `expected` in the reference and in ONNX."""

    def gives(result, expected, before="", fields="", **options):
        parser = f'@parses("Own")\ndef parser(layer, op):\n    x = op.bottom\n    return {result}\n'
        plugin = write("own.py", HEAD + textwrap.dedent(before) + "\n" + parser)
        graph = caffe_parser.load(net(fields=fields), plugin=plugin, **options)
        for found in (outputs(graph, {"data": X}), caffe_parser.run(graph, {"data": X})):
            np.testing.assert_allclose(found["y"], expected, 1e-6)
        return graph

    return gives


@pytest.mark.parametrize("name", ["Sqrt", "Permute", "Const"])
def test_an_own_op_hides_its_built_in_namesake_from_op_add_alone(gives, name):
    gives(f'op.add("{name}", np.sqrt(x).T)', np.sqrt(X).T * 3, own_op(name))


@pytest.mark.parametrize(
    ("kind", "value", "shape"),
    [
        ("Shape", "x.shape", "a"),
        ("Any", "x.shape[0]", "(a, *x[1:])"),
        ("Optional[int] = None", "3", "x[:a]"),
        ("float | None", "3", "x[: int(a)]"),
        ("Annotated[int, 'axes']", "3", "x[:a]"),
    ],
)
def test_an_own_ops_attributes(gives, kind, value, shape):
    graph = gives(f'op.add("O", x, a={value})', X * 3, own_op("O", f", *, a: {kind}", shape), input_shape="data:N,2,W")
    assert graph.outputs["y"].shape == ("N", 2, "W")


def test_an_own_ops_inputs_keep_their_dtypes(gives):
    picking = """
        defines("Pick")(lambda x, indices: (x[0], *indices, *x[2:]))
        maps("Pick")(lambda g, x, indices: g.node("Gather", x, indices, axis=1))
        computes("Pick")(lambda x, indices: x[:, indices])
    """
    gives('op.add("Pick", x, op.const("order", [1, 0], np.int64))', X[:, ::-1], picking)


def test_a_mappers_floor_division_rounds_down(gives):
    gives('op.add("O", x)', X // 2 + 7 // X, own_op("O", formula="x // 2 + 7 // x"))


def test_shapes_compare_as_in_a_shape_rule(gives):
    check = 'x[..., 1:].shape == x[..., :-1].shape == ("N", 2, None) and x.shape[0] != 1'
    gives(f"x if {check} else -x", X, input_shape="data:N,2,W")


@pytest.mark.parametrize(
    ("result", "expected", "options"),
    [
        ("x * op.channels(-1)", X * 3, {}),
        ('x * op.weights(Blob("gain", [np.int64(3)], 2))[0]', X * 2, {"fill_missing": True}),
        ('x * op.setting("gains", [1, 1, 1])', X * [10, 20, 30], {"set": "own.gains=10,20,30"}),
        ("{x: -x}[x]", -X, {}),
    ],
)
def test_the_builders_calls(gives, result, expected, options):
    gives(result, expected, **options)


def test_a_field_that_the_forks_agree_on_has_its_type_and_default(gives):
    result = "x * len(layer.permute_param.order) + layer.prior_box_param.offset"
    gives(result, X + 0.5, fields="permute_param { order: 2 }")


def test_a_message_prints_what_is_written(gives):
    graph = gives("op.note(str(layer.my_param)) or x * layer.my_param.a.b", X * 2, fields="my_param { a { b: 2 } }")
    assert graph.notes[-1].endswith(": a { b: 2 }")


def test_what_another_thread_registers_while_a_plugin_loads_holds_for_the_process(gives, net):
    register = 'lambda: parses("Other")(lambda layer, op: op.bottom)'
    try:
        gives("x", X, f"import threading\nt = threading.Thread(target={register})\nt.start()\nt.join()")
        assert caffe_parser.load(net("Other")).outputs["y"].shape == X.shape
    finally:
        REGISTERED.clear()


def test_threads_keep_their_own_plugins(write, net):
    prototxt, found = net(), {}

    def convert(factor, plugin):
        found[factor] = [caffe_parser.run(caffe_parser.load(prototxt, plugin=plugin), {"data": X}) for _ in range(5)]

    plugins = {n: write(f"{n}.py", f"{HEAD}parses('Own')(lambda layer, op: op.bottom * {n})") for n in (2, 3, 4)}
    threads = [threading.Thread(target=convert, args=item) for item in plugins.items()]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert {n: {run["y"].flat[0] for run in runs} for n, runs in found.items()} == {2: {2}, 3: {3}, 4: {4}}
