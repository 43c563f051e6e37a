"""Each body runs as a layer and in plain NumPy. ONNX Runtime must give what NumPy does."""

import copy

import numpy as np
import pytest

import caffe_parser
from tests.nets import outputs, source
from tests.python_layers.layers import by_numpy, import_table, imported, noise, problem_of, python, table, write

AT_ANY_SIZE = table("""
z = x
z = x / np.sqrt((x ** 2).sum(1, keepdims=True) + 1e-8)
z = np.array(x) * np.asarray(y, dtype=np.float32) + np.float32(x > 0)
z = x.copy(); z[:, 1] = y[:, 0]; z[:, 2:] *= 2
z = x.copy(); v = z[:, 1:3]; z += 1; v *= v; z = z + v.sum()
z = np.zeros(x.shape); z[..., :-1] = x[..., 1:] - x[..., :-1]
z = np.zeros_like(x); z[:, ::2] = y; z[:, 1, 1:, -1] = 7
z = np.ones((x.shape[0], 2, x.shape[2] + 2, x.shape[3])); z[:, :, 1:-1] = x[:, :2]
n, c, h, w = x.shape; z = x * 1; z.reshape(n, 2, 2, h, w)[:, :, 0] = 0
z = x.copy(); z[z < 0] = 0
z = x.copy(); z[x < 0] = np.exp(x[x < 0]) - 1
z = x.copy(); z[x > 1] *= 0.5; z[np.where(x < -1)] = -1
z = x.copy(); z[:, 1][y[:, 0] > 0] = 3
z = x[x > 0].mean() + x[x < 0].sum()
z = x.sum((2, 3)) / float(x.shape[2] * x.shape[3])
z = x.transpose(0, 2, 3, 1).reshape(-1, 4) @ np.arange(8.0).reshape(4, 2)
z = np.concatenate([x, y], 1)[:, [4, 0]]
a, b = np.split(x, 2, 1); z = np.maximum(a, b)
z = np.pad(x, ((0, 0), (0, 0), (1, 2), (2, 1)), "edge")
z = x + np.arange(x.shape[3])
z = np.array([x[:, 0], y[:, 0]]).mean(0)
z = x.argmax(1).astype(np.float32)
z = x.copy(); np.clip(z, 0, 1, out=z); np.maximum(z, y, out=z)
z = x * isinstance(x, np.ndarray)
assert x.shape[0] == y.shape[0] and x.shape[0] != 0; z = x - y
print("mean %f" % x.mean()); z = -x
s = x[0, 0, 0, 0]; s += 1; z = x * s
top[0].reshape(*x.shape); z = top[0].data | for c in (2, 0, 3, 1): z[:, c] = x[:, 3 - c] * c
assert bottom[0].count != 0 and x.size == 4 * y.size; z = x
z = x.copy(); z[:, :, 2:-2] = 0
z = x.copy(); v = np.float32(z); v[v > 1] = 0
z = np.add(x > 0, x > 1, dtype="f4") + x.sum(1, dtype=int, keepdims=True)
""")

AT_ONE_SIZE = table("""
z = np.zeros((2, 4, 6, 5)) | for n in range(len(x)): z[n] = x[n].swapaxes(1, 2)
z = x.copy(); t = z.T; t[0] = 5
z = x.copy(); t = z[..., ::2].reshape(-1); t[:] = 0
z = x.T * 2; z.reshape(-1)[:] = 0
z = x.copy(); z[..., 1:] = z[..., :-1]
z = x.copy(); z.shape = (8, 30); z = z[::-1, 3:20:4]
z = x.copy(); z.flat[::7] = y.flat[3]
z = np.pad(x, 2, "symmetric") + np.pad(y, ((2, 2), (3, 4), (2, 2), (2, 2)), "wrap")
z = np.pad(x, 1, constant_values=3)[1:3, ..., ::2]
z = np.roll(np.rot90(x, 1, (2, 3)), 2, 3)
z = np.tile(y, (1, 2, 2, 1)).repeat(2, 3)
z = np.triu(x) + np.insert(np.delete(x, 1, 3), 2, y[..., 0], 3)
z = np.dstack([x[0, 0], np.ones((5, 6)), y[1, 0]])
z = np.lib.stride_tricks.sliding_window_view(x, (2, 2), (2, 3)).max((4, 5))
z = np.where(np.arange(6) % 2, x, y)
z = x[:, :, np.arange(30).reshape(5, 6) % 4 == 0]
z = x.reshape(8, 30)[np.arange(8), x.reshape(8, 30).argmin(1)]
z = x[0, y[0, 0].argmax(1) % 4, :, -y[1, 0].argmax(1)]
z = np.arange(12.0).reshape(4, 3)[x.argmax(1)]
z = np.zeros((8, 30)); z[np.arange(8), x.reshape(8, 30).argmax(1)] = 1
z = np.zeros((2, 4, 30)) | for n, c in np.ndindex(2, 4): z[n, c, x[n, c].argmax()] = x[n, c, y[0, 0, 0].argmin() % 5, 1]
z = np.zeros(4); z[x.argmax(1).ravel()] = y.ravel()
z = x.reshape(-1, 4).copy(); z[np.where(z[:, 0] > 0)[0], 1:] = 0
z = np.zeros(x.shape, int); z[...] = x * 3; z = z // 2
z = (abs(x) * 60).astype(np.uint8) * np.uint8(3)
z = np.zeros((2, 4, 2, 3)) | for i in np.ndindex(2, 4, 2, 3): z[i] = x[i[:2]][2 * i[2]:, 2 * i[3]:][:2, :2].max() * i[1]
z = np.array([[np.dot(a.ravel(), b.ravel()) for a in x[0]] for b in x[1]])
z = np.array([r / np.linalg.norm(r) for r in x.reshape(-1, 6)])
z = sum(c * k for k, c in enumerate(x[0]))
z = np.apply_along_axis(lambda r: r[1:] - r.mean(), 1, x)
z = np.add.reduce(x) + np.multiply.outer(y[0, 0, :, 0], y[0, 0, 0])
z = np.full((2, 3), x.max()); np.copyto(z, 1, where=x[0, 0, :2, :3] > 0); np.fill_diagonal(z, y.min())
z = x.copy(); z.sort(axis=2); np.putmask(z, x > 1, 9)
z = x.copy(); np.einsum("nchw->wchn", z)[0] = 0
z = x.copy(); np.ascontiguousarray(z[:, 1:])[...] = 0
z = (x > 0).astype(np.uint32) - (x > 1) - (x > 1.5)
z = x if x.shape[2] == 5 else -x
z = x[:, :0].sum(1) + np.concatenate([x[:, :0], y], 1)[:, 0]
""")

# What follows the `#` is in the message. The first line is the one to blame.
REFUSED = table("""
z = x if x.max() > 1e9 else -x  # a truth value
z = x * max(x[0, 0, 0, 0], 0)  # a truth value
z = x * float(x.max())  # a number
z = x * math.exp(x[0, 0, 0, 0])  # a number
z = x[:, : x.argmax() % 2 + 1]  # a number
z = x * [1, 2][x.argmax() % 2]  # a number
z = np.array(x.tolist())  # `tolist`
z = x * len(str(x))  # as text
z = np.frombuffer(x.tobytes(), "f4")  # `tobytes`
z = x * x.ctypes.data  # `ctypes`
import numpy.ma; z = numpy.ma.MaskedArray(x)  # a plain array
import zlib; z = x * zlib.crc32(x)  # compiled code
z = np.linalg.inv(x[..., :5])  # `np.linalg.inv`
z = np.unique(x)  # `np.unique`
z = x[x > 0].ravel()  # their number
z = x * len(np.where(x > 0)[0])  # their number
z = x.copy(); z[x > 0] = x[x >= 0]  # their number
z = np.pad(x, 1, "mean")  # mode `mean`
z = x.astype(np.float16)  # float16
z = x * (np.random.rand() < 0.999999)  # random numbers
z = x + np.random.RandomState().randn(6)  # random numbers
z = x * (random.random() < 0.999999)  # random numbers
import os; z = x * (os.urandom(1)[0] < 256)  # random numbers
try: z = x if x.max() > 1e9 else -x  # a truth value | except: z = x
""")


@pytest.fixture(scope="module")
def static(tmp_path_factory):
    return import_table(tmp_path_factory.mktemp("static"), AT_ANY_SIZE + AT_ONE_SIZE + REFUSED)


@pytest.fixture(scope="module")
def dynamic(tmp_path_factory):
    shapes = {"x": ("N", 4, "H", "W"), "y": ("N", 1, "H", "W")}
    return import_table(tmp_path_factory.mktemp("dynamic"), AT_ANY_SIZE + AT_ONE_SIZE + REFUSED, input_shape=shapes)


def holds(result, index, body, inputs):
    assert not (problem := problem_of(result, f"z{index}")), str(problem)
    graph = copy.copy(result.graph)
    graph.outputs = {"z": graph.outputs[f"z{index}"]}
    ours, expected = outputs(graph, inputs)["z"], by_numpy(body, inputs)
    assert ours.shape == expected.shape
    np.testing.assert_allclose(ours, expected, 1e-4, 1e-5)


@pytest.mark.parametrize(("index", "body"), list(enumerate(AT_ANY_SIZE + AT_ONE_SIZE)))
def test_a_static_trace_gives_numpys_result(static, index, body):
    holds(static, index, body, noise())


@pytest.mark.parametrize(("index", "body"), list(enumerate(AT_ANY_SIZE)))
def test_a_dynamic_trace_holds_at_other_sizes(dynamic, index, body):
    for sizes in ((1, 3, 9), (3, 7, 4)):
        holds(dynamic, index, body, noise(*sizes))


@pytest.mark.parametrize(("index", "body"), list(enumerate(AT_ONE_SIZE, len(AT_ANY_SIZE))))
def test_any_other_pins_the_size_or_is_right(dynamic, index, body):
    if problem := problem_of(dynamic, f"z{index}"):
        assert problem.code == "size-pinned", str(problem)
        assert problem.place.file.endswith("table.py")
    else:
        holds(dynamic, index, body, noise())


@pytest.mark.parametrize("sizes", ["static", "dynamic"])
@pytest.mark.parametrize(("index", "body"), list(enumerate(REFUSED, len(AT_ANY_SIZE + AT_ONE_SIZE))))
def test_what_cannot_be_traced_is_refused_at_its_line(request, sizes, index, body):
    problem, line = problem_of(request.getfixturevalue(sizes), f"z{index}"), body.split("\n")[0]
    assert problem.code == "untraceable-layer", str(problem)
    assert line.partition("# ")[2] in problem.message + problem.help
    assert problem.place.text.strip() == line


def test_a_branch_on_a_dynamic_size_pins_it(tmp_path):
    bodies = [
        f"z = x if {test} else -x" for test in ("x.shape[2] == 1000", "x.shape[2] < 1000", "x.shape[2] == x.shape[3]")
    ]
    bodies.append("z = x if x[:, :, 1:].size == 0 else -x")
    result = import_table(tmp_path, bodies, input_shape={"x": (2, 4, "H", "W")})
    assert [(problem.code, problem.place.text.strip()) for problem in result.problems] == [
        ("size-pinned", x) for x in bodies
    ]


LOOPS = """
import caffe

class Reorder(caffe.Layer):
    def reshape(self, bottom, top):
        n, c, h, w = bottom[0].shape
        top[0].reshape(n, 4 * c, h // 2, w // 2)

    def forward(self, bottom, top):
        x = bottom[0].data
        for c in range(x.shape[1]):
            for h in range(x.shape[2]):
                for w in range(x.shape[3]):
                    v = bottom[0].data[0, c, h, w]
                    top[0].data[0][(h % 2 * 2 + w % 2) * x.shape[1] + c, h // 2, w // 2] = FUNCTION
"""


@pytest.mark.parametrize(("shape", "function"), [((1, 64, 26, 26), "v"), ((1, 8, 10, 10), "v * c + abs(v)")])
def test_a_loop_over_single_values_gives_a_few_nodes(tmp_path, shape, function):
    write(tmp_path, {"loops.py": LOOPS.replace("FUNCTION", function)})
    net = source(*shape, name="x") + python("z", "loops.Reorder")
    result = imported(tmp_path, net, set="Python.seconds=3600")  # a busy machine must not decide the test
    assert not result.problems
    assert len(caffe_parser.to_onnx(result.graph).graph.node) <= (3 if function == "v" else 12)
    x = np.random.default_rng(0).normal(size=shape).astype("f4")
    y = eval(function, {"v": x, "c": np.arange(shape[1])[:, None, None]})
    expected = np.concatenate([y[:, :, row::2, column::2] for row in (0, 1) for column in (0, 1)], 1)
    np.testing.assert_allclose(outputs(result.graph, {"x": x})["z"], expected, 1e-5, 1e-6)
