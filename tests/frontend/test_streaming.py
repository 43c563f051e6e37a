"""A recurrent layer that is run a piece at a time gives what it gives for the whole sequence."""

import numpy as np
import pytest

from tests.nets import assert_refused, layer, load, outputs, source

FILLERS = 'weight_filler { type: "gaussian" } bias_filler { type: "gaussian" }'
X = np.random.default_rng(0).normal(size=(6, 2, 3)).astype("f4")
CONT = np.float32([[0, 1, 1, 1, 0, 1], [0, 1, 0, 1, 1, 1]]).T


def net(kind, steps):
    recurrent = layer("y", kind, "x cont", more=f"recurrent_param {{ num_output: 4 {FILLERS} }}")
    return source(steps, 2, 3) + source(steps, 2, name="cont") + recurrent


@pytest.mark.parametrize(("kind", "states"), [("LSTM", "hc"), ("RNN", "h")])
@pytest.mark.parametrize(("steps", "options"), [(1, {}), (3, {"set": "y.state=exposed"})])
def test_the_state_is_carried_through_inputs_and_outputs(tmp_path, kind, states, steps, options):
    whole = outputs(load(tmp_path, net(kind, 6), fill_missing=True), {"x": X, "cont": CONT})
    assert list(whole) == ["y"]
    graph = load(tmp_path, net(kind, steps), fill_missing=True, **options)
    state, pieces = {f"y_{name}0": np.zeros((1, 2, 4), "f4") for name in states}, []
    for first in range(0, 6, steps):
        found = outputs(graph, {"x": X[first : first + steps], "cont": CONT[first : first + steps], **state})
        state = {f"y_{name}0": found[f"y_{name}T"] for name in states}
        pieces.append(found["y"])
    np.testing.assert_allclose(np.concatenate(pieces), whole["y"], atol=1e-5)


def test_one_step_can_start_from_zero_each_time(tmp_path):
    assert list(load(tmp_path, net("LSTM", 1), fill_missing=True, set="y.state=zero").inputs) == ["x", "cont"]
    assert_refused(tmp_path, "bad-setting", ["exposed or zero"], net("LSTM", 1), fill_missing=True, set="y.state=kept")
