"""Each formula runs on values and on arrays. NumPy's own result is what the reference, ONNX and AIR must give."""

import numpy as np
import onnx
import pytest

import caffe_parser
from caffe_parser.graph.value import CALLS
from caffe_parser.ops import OPS, primitives
from caffe_parser.options import Options
from caffe_parser.preparation import prepared
from caffe_parser.targets.profiles.onnx import target
from caffe_parser.verify import verify_model
from tests.nets import layer, load, outputs, source
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

MATRIX = np.linspace(-1, 1, 12, dtype="f4").reshape(4, 3)

# Each is given x (N, 4, H, W) and y (N, 1, H, W).
FORMULAS = """
x + y; 2 - x; x * y; x / (abs(y) + 1); -x; +x; x ** 2; abs(x) ** 0.5; abs(x) ** y; 2 ** x; x // 0.5; x % 0.75
np.square(x); np.fabs(x); np.sqrt(abs(x)); np.exp(x); np.exp2(x); np.log(abs(x)); np.log2(abs(x)); np.log10(abs(x))
np.sin(x); np.cos(x); np.tanh(x); np.floor(x); np.ceil(x); np.rint(x); np.round(x); np.around(x); np.trunc(x)
np.sign(x); np.maximum(x, y); np.minimum(x, 0.5); np.clip(x, -1, 0.5); x.clip(y, None); np.clip(x, -1, abs(y))
np.copy(x); x > y; x < 0; np.rint(x) >= 1; np.rint(x) <= 0; np.rint(x) == np.rint(y); np.rint(x) != 0; ~(x > 0)
(x > 0) & (y > 0); (x > 0) | (y > 0); (x > 0) ^ (y > 0); np.logical_and(x > 0, y); np.logical_or(x > 1, y < 0)
np.logical_not(x > 0); np.where(x > y, x, 0); np.where(y > 0, 1, 2); np.where(x > 0, x > 1, y > 0); (x > 0) * y
np.rint(x).astype(bool); np.rint(4 * x).astype(int) // 3; np.rint(4 * x).astype(int) % -3; abs(np.rint(x).astype(int))
np.maximum(x.argmax(1), 2); np.minimum(x.argmax(1), x.argmin(1)); -x.argmax(1) / 2; x.argmax(1) > 1; x.argmax(1) == 2
x.sum(); x.sum(1); np.sum(x, (2, 3), keepdims=True); x.mean(-1); x.prod(1); x.max((0, 2)); np.amax(x); x.min(1)
np.amin(x, 0); (x > 0).sum(1); (x > 0).mean(1); (x > 1).any(1); (x > -1).all(1); x.var(1); x.std((2, 3))
np.linalg.norm(x, axis=1); np.linalg.norm(x, 1, 1, True); x.argmax(); np.rint(x).argmax(1); x.argmin(-1, keepdims=True)
x.cumsum(1); (x > 0).cumsum(-1); x.argmax(1).max(1); x.argmax(1).prod(1); np.tile(y > 0, 2)
x.transpose(0, 2, 3, 1) @ MATRIX; MATRIX.T @ x.swapaxes(1, 2); x @ x.swapaxes(2, 3)
np.moveaxis(x, 1, -1) @ MATRIX[:, 0]; np.dot(np.moveaxis(x, 1, -1), MATRIX); x.T; (x > 0).T; x.argmax(1).T
x.reshape(-1); x.ravel(); x.reshape(x.shape[0], 2, 2, -1); x.reshape(x.shape[2], -1, x.shape[0]); y.squeeze(1)
x.reshape(x.shape[0], 1, 2, 2, *x.shape[2:]).transpose(0, 1, 4, 2, 5, 3).reshape(-1, 1, 2 * x.shape[2], 2 * x.shape[3])
np.expand_dims(x, 0); x[:, None]; x[0]; x[-1, 1]; x[..., -1]; x[:, 1:3]; x[:, :, 1:-1, 2:]; x[..., ::2]; x[..., ::-1]
x[:, :, -2::-2]; x[:, :, : x.shape[2] // 2]; x[:, :, x.shape[2] - 1]; x[:, [3, 0, -1]]; (x > 0)[:, 1:]; (x > 0)[:, [2]]
np.take(x, [[0, 1], [1, 0]], 2); np.take(MATRIX[:, 0] + x.max(), x.argmax(1)); np.take(x, -1 - x.argmax(1)[0, 0], 1)
np.take_along_axis(x, x.argmax(1, keepdims=True), 1); np.take_along_axis(y, x.argmax(3, keepdims=True), 3)
np.flip(x, (1, 3)); np.flip(x > 0); np.concatenate([x, y], 1); np.concatenate([x > 0, y > 0], 1); np.stack([x, -x], 2)
np.split(x, 2, 1)[1]; np.split(x, [1, 3], 2)[2]; np.broadcast_to(y, x.shape); np.tile(x, (1, 2, 1, 3))
np.repeat(x, 2, 3); np.pad(x, 1); np.pad(x, [(0, 0), (0, 0), (1, 2), (2, 0)], constant_values=3); np.pad(x > 0, 1)
np.pad(x, [(0, 0), (0, 0), (1, 2), (2, 0)], "edge"); np.pad(x, [(0, 0), (0, 0), (1, 2), (2, 0)], "reflect")
np.pad(x, [(0, 0), (0, 0), (0, -x.shape[2] % 4), (0, -x.shape[3] % 4)]); x / x.shape[2]; x * np.shape(x)[3] + np.ndim(x)
x + np.arange(x.shape[3], like=x); np.zeros_like(x) + y; np.ones_like(y); np.full_like(x, 2) * x
x[..., : x[..., 1:].shape[3]]; x[..., x[..., 1:].shape[3] :]
x.clip(min=0); x.clip(max=0); x.clip(1, -1); 2 ** x.argmax(1); np.floor(x.argmax(1)); x.argmax(1) // 0.75
x * (7 % x.shape[2]); x * abs(x.shape[2] - 9); x.shape[2] - 6 < x; x.shape[2] == x.argmax(1) + 4; x.mean(1, keepdims=1)
y + np.zeros_like(y, shape=x.shape); np.full_like(x, 3, int, shape=x.shape[2:]) * y
np.log1p(abs(x)); np.expm1(x); np.logaddexp(x, y); np.reciprocal(abs(x) + 1); np.fmod(x, 0.75); np.hypot(x, y)
np.fmax(x, y); np.fmin(x, 0); np.tan(x / 2); np.sinh(x); np.cosh(x); np.deg2rad(x) + np.radians(y); np.round(x, 1)
np.rad2deg(x) + np.degrees(y); np.logical_xor(x > 0, y); np.nan_to_num(np.where(x > 0, x, np.nan), nan=3)
np.isinf(np.where(x > 0, x, -np.inf)); np.isfinite(np.where(x > 0, x, np.nan)); x.var(2, ddof=1); np.ptp(x, 1)
np.linalg.norm(x, 3, 1); np.linalg.norm(x, np.inf, 2); np.average(x, 1, [1, 2, 3, 4]); np.average(x, 2, abs(x))
np.count_nonzero(x > 0, 1); np.diff(x); np.diff(x, 2, 1); np.fix(x)
np.hstack([x, y]); np.vstack([x[0, 0, 0], y[0, 0, 1]]); np.outer(x[0, :, 0, 0], y); np.vdot(x, x); np.inner(x, y[0, 0])
np.tensordot(x, MATRIX, (1, 0)); np.tensordot(x, x[0], 3); np.dot(x, x[0].swapaxes(1, 2)); np.dot(x, 2)
np.einsum("nchw,ndhw->ncd", x, x); np.einsum("nc...,cd->nd...", x, MATRIX); np.einsum("nchw->wn", x)
np.einsum("ij,jk,lk", x[:, :, 0, 0], MATRIX, MATRIX); np.einsum("...w,...w", x, y)
"""
FORMULAS = [formula.strip() for formula in FORMULAS.strip().replace("\n", ";").split(";")]
SORTING = ["np.sort(x, 1)", "np.median(x, 1, keepdims=True)"]  # GE's ArgMax gives only the largest, so AIR refuses them
SIZES = {"static": ((2, 5, 6), [(2, 5, 6)]), "dynamic": (("N", "H", "W"), [(2, 5, 6), (3, 8, 7)])}

PLUGIN = """
import numpy as np
from caffe_parser import parses
from tests.graph.test_numpy import MATRIX

@parses("Formula", bottoms=2)
def formula(layer, op):
    x, y = op.bottoms
    return FORMULA
"""


def graph_of(folder, formula, sizes=(2, 5, 6)):
    (folder / "formula.py").write_text(PLUGIN.replace("FORMULA", formula))
    net = source(1, name="x") + source(1, name="y") + layer("z", "Formula", "x y")
    shapes = {name: (sizes[0], channels, *sizes[1:]) for name, channels in (("x", 4), ("y", 1))}
    return load(folder, net, plugin=folder / "formula.py", input_shape=shapes)


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("formula", FORMULAS)
def test_every_target_gives_numpys_result(tmp_path, formula, sizes):
    declared, runs = SIZES[sizes]
    graph = graph_of(tmp_path, formula, declared)
    summary = caffe_parser.save(graph, tmp_path / "net.air")
    for batch, *rest in runs:
        rng = np.random.default_rng(batch)
        inputs = {name: rng.uniform(-2, 2, (batch, c, *rest)).astype("f4") for name, c in (("x", 4), ("y", 1))}
        expected = np.float32(eval(formula, globals() | inputs))
        results = {
            "reference": caffe_parser.run(graph, inputs),
            "AIR": run_air(ge_file.read(tmp_path / "net.air"), summary, inputs),
            **{f"opset {opset}": outputs(graph, inputs, opset=opset) for opset in (11, 13, 21)},
        }
        for name, result in results.items():
            assert result["z"].shape == expected.shape, name
            np.testing.assert_allclose(result["z"], expected, 1e-4, 1e-5, err_msg=name)
        assert all(
            dim == size for dim, size in zip(graph.outputs["z"].shape, expected.shape, strict=True) if type(dim) is int
        )


@pytest.mark.parametrize("formula", SORTING)
def test_sorting_gives_numpys_result_in_onnx(tmp_path, formula):
    x = np.random.default_rng(0).uniform(-2, 2, (2, 4, 5, 6)).astype("f4")
    result = outputs(graph_of(tmp_path, formula, ("N", "H", "W")), {"x": x, "y": x[:, :1]})
    np.testing.assert_allclose(result["z"], eval(formula), 1e-6)


@pytest.mark.parametrize("formula", FORMULAS + SORTING)
def test_it_verifies_in_both_precisions_and_at_its_lowest_opset(tmp_path, formula):
    graph = graph_of(tmp_path, formula)
    lowest = target.lowest_opset(prepared(graph, target, Options(opset=7)), Options(opset=7))
    for options in ({"opset": lowest}, {"fp16": True}):
        caffe_parser.save(graph, tmp_path / "net.onnx", **options)
        onnx.checker.check_model(tmp_path / "net.onnx", full_check=True)
        assert verify_model(graph, tmp_path / "net.onnx").verdict == "passed"


def test_the_formulas_use_every_primitive_and_every_function(tmp_path, monkeypatch):
    called = set()
    for function, translation in CALLS.items():
        monkeypatch.setitem(CALLS, function, lambda *a, f=function, t=translation, **k: called.add(f) or t(*a, **k))
    used = {node.type for formula in FORMULAS + SORTING for node in graph_of(tmp_path, formula, ("N", "H", "W")).nodes}
    ours = {op.type for op in OPS.values() if (op.declaration or op.rule).__module__ == primitives.__name__}
    assert len(ours) > 30
    assert ours - used == set()
    assert set(CALLS) - called == set()


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("x if x > 0 else y", "choose with np.where"),
        ("np.array(x)", "no numbers until the model runs"),
        ("np.unique(x)", "`np.unique` does not work on a value"),
        ("x.sum(dtype=int)", "`np.sum` is not called so"),
        ("np.add(x, y, out=x)", "cannot be changed in place"),
        ("x[x > 0]", "indices are whole numbers"),
        ("MATRIX[x.argmax(1)]", "give a table to `op.const`"),
        ("x.astype(np.float16)", "cannot hold float16"),
        ("(x > 0) @ x.swapaxes(2, 3).astype(int)", "not exact in whole numbers"),
        ("x.reshape(2.5, -1)", "'float' object"),
        ("x[..., ::1.5]", "'float' object"),
        ('op.add("Pooling", x, window=(2, 2), ceil_mode=True)', '"ceil" or "floor", not True'),
        ('op.add("Log", x, base=1)', "not 1, or -1 for e"),
        ('op.add("RNN", x[0, :, :1], x[0, :, :1, 0], None, None, *[MATRIX] * 6, num_output=3)', "RNN needs"),
        (
            'op.add("YoloDetectionOutput", x, N=1, anchors=[-1, 1], num_classes=1, softmax=False, '
            "confidence_threshold=0, iou_threshold=0.5)",
            "anchors above 0",
        ),
        ("x & y", "truth values alone"),
        ('op.add("SoftmaxV2", x, axes=[2, 3])', "exactly one axis"),
    ],
)
def test_what_a_value_cannot_do_is_refused_at_the_plugins_line(tmp_path, formula, words):
    with pytest.raises(caffe_parser.ConversionError, match=words) as raised:
        graph_of(tmp_path, formula)
    (problem,) = raised.value.diagnostics
    assert (problem.code, problem.place.line, problem.place.layer) == ("plugin-fault", 9, "z")


@pytest.mark.parametrize(
    "formula",
    [
        "sum(x[:, :, row] for row in range(x.shape[2]))",
        "x if x.shape[2] % 2 == 0 else -x",
        "x if x.shape[2] * x.shape[3] != 16 else -x",
        "x if x.shape[2] > 4 else -x",
    ],
)
def test_a_size_that_must_be_a_number_cannot_be_dynamic(tmp_path, formula):
    with pytest.raises(caffe_parser.ConversionError, match="this layer pins") as raised:
        graph_of(tmp_path, formula, ("N", "H", "W"))
    assert "formula.py:9" in raised.value.diagnostics[0].notes[0]


def test_a_slice_that_is_empty_at_every_size_is_refused(tmp_path):
    with pytest.raises(caffe_parser.ConversionError, match="holds nothing"):
        graph_of(tmp_path, "x[..., 0:-0]", ("N", "H", "W"))


def test_air_refuses_indices_that_its_cast_may_round(tmp_path):
    with pytest.raises(caffe_parser.ConversionError, match="the largest index is 3599"):
        caffe_parser.save(
            graph_of(tmp_path, "x.reshape(2, -1).argmax(1)[:, None] / 2", (2, 30, 30)), tmp_path / "net.air"
        )
