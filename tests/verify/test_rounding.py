"""An output's error is end to end, and only what rounding explains is excused."""

import numpy as np
import pytest

import caffe_parser
from tests.runtime import run_onnx
from tests.verify.nets import Net, as_foreign, blamed, conv, data, layer, seeded

X = np.random.default_rng(0).uniform(-1, 1, (2, 3, 8, 8)).astype(np.float32)
WEIGHTS = seeded(x=[(4, 3, 3, 3), 4])
START = data(*X.shape) + conv("x", "data", 4)
AVERAGE = "pooling_param { pool: AVE global_pooling: true }"


def with_bias(net, value):
    return net.reweighted("x", 1, lambda bias: bias + value)


@pytest.mark.parametrize("kind", ["Sigmoid", "Softmax", "TanH", "Exp"])
def test_printed_error_is_the_true_one(kind, tmp_path):
    net = Net(START + layer("steep", kind, "x") + layer("y", "Flatten", "steep"), WEIGHTS)
    model = net.reweighted("x", 0, lambda blob: blob * 1.004).convert(tmp_path, fp16=True)
    expected = caffe_parser.run(net.load(tmp_path), {"data": X})["y"]
    error = np.abs(run_onnx(model, {"data": X})["y"] - expected).max() / np.abs(expected).max()
    assert net.verify(model, inputs={"data": X}).model.outputs["y"].error == pytest.approx(error, rel=0.4)


@pytest.mark.parametrize(("fp16", "change"), [(False, 0.004), (True, 0.5)])
@pytest.mark.parametrize("is_foreign", [False, True])
def test_a_softmax_does_not_excuse_what_it_magnifies(fp16, change, is_foreign, tmp_path):
    """Beside scores of 100, the change is within the tolerance. In the probabilities it is not."""
    net = with_bias(Net(START + layer("y", "Softmax", "x"), WEIGHTS), 100)
    model = with_bias(net, np.array([change, 0, 0, 0])).convert(tmp_path, fp16=fp16)
    assert blamed(net.verify(as_foreign(model, {}) if is_foreign else model)) == "y"


def test_float16_excuses_no_output(tmp_path):
    net = with_bias(Net(START + layer("y", "Softmax", "x"), WEIGHTS), 5000)
    assert blamed(net.verify(net.convert(tmp_path, fp16=True))) == "y"


def test_a_lost_bias_is_found_in_float16_though_the_output_hardly_moves(tmp_path):
    net = with_bias(Net(START + layer("y", "Sigmoid", "x"), WEIGHTS), 3)
    report = net.verify(with_bias(net, -0.1).convert(tmp_path, fp16=True))
    assert report.model.outputs["y"].error < 0.05
    assert blamed(report) == "x"


CENTRED = START + layer("centred", "MVN", "x")
RIGHT = {
    "batch statistics of centred values": Net(
        CENTRED + layer("y", "BatchNorm", "centred", "batch_norm_param { use_global_stats: false }"),
        WEIGHTS | {"y": [np.zeros(4), np.ones(4), np.ones(1)]},
    ),
    "inner mean of zero": Net(
        CENTRED + layer("mean", "Pooling", "centred", AVERAGE) + layer("y", "Exp", "mean"), WEIGHTS
    ),
    "output of zero": Net(CENTRED + layer("y", "Reduction", "centred", "reduction_param { axis: 2 }"), WEIGHTS),
    "difference of near values": Net(
        START
        + layer("near", "Power", "x", "power_param { scale: 1.00001 }")
        + layer("y", "Eltwise", "near x", "eltwise_param { coeff: 1 coeff: -1 }"),
        WEIGHTS,
    ),
    "tiny sigmoid": with_bias(Net(START + layer("s", "Sigmoid", "x") + layer("y", "Flatten", "s"), WEIGHTS), -12),
    "steep softmax": with_bias(Net(START + layer("y", "Softmax", "x"), WEIGHTS), 3000),
}


@pytest.mark.parametrize("name", RIGHT)
def test_float32_rounding_is_no_fault_and_hides_none(name, tmp_path):
    net = RIGHT[name]
    assert net.verify(net.convert(tmp_path)).passed
    assert blamed(net.verify(net.reweighted("x", 0, lambda blob: blob * 2).convert(tmp_path))) == "x"


def test_float16_may_move_an_inner_value_far_if_the_outputs_agree(tmp_path):
    text = START + layer("centred", "MVN", "x") + layer("y", "Eltwise", "centred x")
    net = with_bias(Net(text, WEIGHTS), 400)
    report = net.verify(net.convert(tmp_path, fp16=True))
    assert report.passed
    assert "rounding alone moves `centred`" in "".join(report.model.notes)


def test_float16_rounding_before_a_layer_hides_no_fault_in_it(tmp_path):
    text = CENTRED + conv("z", "centred", 4) + layer("y", "Eltwise", "z x")
    net = with_bias(Net(text, WEIGHTS | seeded(z=[(4, 4, 3, 3), 4])), 400)
    assert net.verify(net.convert(tmp_path, fp16=True)).passed
    assert blamed(net.verify(net.reweighted("z", 1, np.zeros_like).convert(tmp_path, fp16=True))) == "z"


def with_constant_channel(text, value=0.5):
    """MVN divides that channel's rounding by nearly nothing. With 0.5, every runtime's mean is exact."""
    weights = seeded(x=[(16, 3, 3, 3), 16], y=[(4, 16, 3, 3), 4])
    weights["x"][0][0], weights["x"][1][0] = 0, value
    return Net(data(1, 3, 16, 16) + conv("x", "data", 16) + layer("centred", "MVN", "x") + text, weights)


UNCERTAIN = {
    "plain": conv("y", "centred", 4),
    "residual": layer("sum", "Eltwise", "centred x") + conv("y", "sum", 4),
}


@pytest.mark.parametrize("name", UNCERTAIN)
@pytest.mark.parametrize(("index", "factor"), [(0, 0.7), (0, 0.999), (1, 0)])
def test_an_uncertain_layer_excuses_no_later_one(name, index, factor, tmp_path):
    net = with_constant_channel(UNCERTAIN[name])
    assert net.verify(net.convert(tmp_path)).passed
    assert blamed(net.verify(net.reweighted("y", index, lambda blob: blob * factor).convert(tmp_path))) == "y"


@pytest.mark.parametrize("name", UNCERTAIN)
def test_an_uncertain_channel_excuses_no_other(name, tmp_path):
    net = with_constant_channel(UNCERTAIN[name])
    wrong = net.edited('top: "centred"', 'top: "centred" mvn_param { eps: 0.1 }')
    assert blamed(net.verify(wrong.convert(tmp_path))) == "centred"


@pytest.mark.parametrize("name", UNCERTAIN)
def test_a_large_error_that_rounding_could_hide_is_inconclusive(name, tmp_path):
    net = with_constant_channel(UNCERTAIN[name])
    report = net.verify(as_foreign(net.reweighted("y", 1, np.zeros_like).convert(tmp_path)))
    (problem,) = report.diagnostics()
    assert (report.verdict, problem.code) == ("inconclusive", "inconclusive")
    assert "rounding alone could move `y` as far" in problem.message


def test_an_uncertain_channel_that_reaches_no_output_does_no_harm(tmp_path):
    net = with_constant_channel(UNCERTAIN["plain"], 0.3)
    other = net.reweighted("x", 0, lambda blob: blob + np.float32(1e-8))  # as another order of sums would give
    assert net.verify(other.convert(tmp_path)).verdict == "inconclusive"
    unread = np.arange(16).reshape(16, 1, 1) > 0
    net, other = (each.reweighted("y", 0, lambda blob: blob * unread) for each in (net, other))
    assert net.verify(other.convert(tmp_path)).passed
