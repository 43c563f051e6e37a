"""The cases in tests/cases: a YAML table per family, with what Caffe computed in the .npz beside it.

A row has a `net`, and may have `options` for loading it, `weights` by layer, and `runs` of `inputs` and
`outputs`. An array is `[shape, low, high, seed]` of uniform noise (then "floor", for whole numbers) or
`{shape: ..., values: ...}`. An output is a shape, for recorded values, or such a mapping, for values derived
by other means. `oracle` says which, where it was not BVLC Caffe 1.0. `rows: true` marks outputs that follow
a sort, `unbounded: true` those whose rows no target can pad, and `v1: true` an old caffemodel.

It stays Python 3.6 compatible: scripts/record_case.py imports it under pycaffe.
"""

from pathlib import Path

import numpy as np
import yaml

from tests import caffemodel

FOLDER = Path(__file__).parent / "cases"
TOLERANCE = 1e-4  # of the output's largest value


def array(recipe):
    if isinstance(recipe, dict):
        return np.array(recipe["values"], np.float32).reshape(recipe["shape"])
    shape, low, high, seed, *floor = recipe
    steps = np.random.RandomState(seed).randint(0, 1 << 24, size=shape, dtype=np.int32).astype(np.float32)
    values = np.asarray(steps * np.float32((float(high) - float(low)) / (1 << 24)) + np.float32(low))
    return np.floor(values) if floor else values


def sample(values):
    """What is kept of a large output: both ends, where padding goes wrong, and a seeded choice between."""
    flat = np.ravel(values)
    if flat.size <= 2048:
        return flat
    return np.concatenate([flat[:128], flat[np.random.RandomState(0).randint(0, flat.size, 1792)], flat[-128:]])


class Case:
    def __init__(self, family, name, row):
        self.family, self.name, self.row = family, name, row
        self.options = row.get("options", {})
        self.runs = range(len(row.get("runs", [])))

    def __repr__(self):
        return self.name

    def weights(self):
        return {layer: [array(recipe) for recipe in recipes] for layer, recipes in self.row.get("weights", {}).items()}

    def write(self, folder):
        """The case's prototxt and caffemodel, as paths in `folder`."""
        net, weights = Path(folder) / "net.prototxt", Path(folder) / "net.caffemodel"
        net.write_text(self.row["net"], encoding="utf-8")
        old = (caffemodel.legacy_blob, caffemodel.v1_layer) if self.row.get("v1") else ()
        weights.write_bytes(caffemodel.caffemodel(self.weights(), *old))
        return net, weights

    def inputs(self, run=0):
        return {name: array(recipe) for name, recipe in self.row["runs"][run]["inputs"].items()}

    def check(self, outputs, run=0, tolerance=TOLERANCE):
        """Assert that `outputs`, by blob name, are Caffe's."""
        wanted = self.row["runs"][run]["outputs"]
        assert sorted(outputs) == sorted(wanted)
        for name, spec in wanted.items():
            if isinstance(spec, dict):
                shape, expected, actual = spec["shape"], array(spec), outputs[name]
            else:
                with np.load(str(FOLDER / f"{self.family}.npz")) as recorded:
                    shape, expected = spec, recorded[f"{self.name}/{run}/{name}"]
                actual = outputs[name] if self.row.get("rows") else sample(outputs[name])
            assert list(outputs[name].shape) == shape, name
            if self.row.get("rows"):
                _check_rows(actual, expected, tolerance)
            else:
                np.testing.assert_allclose(actual, expected, 0, tolerance * np.abs(expected).max(), err_msg=name)


def _check_rows(actual, expected, tolerance):
    """Near ties may trade places in a sort, so each row need only be there. Detections have Caffe's order."""
    is_detections = expected.shape[-1] == 7 and expected.ndim == 4
    actual, expected = (
        rows.reshape(-1, 7) if is_detections else rows.reshape(len(rows), -1) for rows in (actual, expected)
    )
    allowed = 4 * tolerance * np.maximum(np.abs(expected).max(axis=0), 1e-3)
    assert (np.abs(actual[None] - expected[:, None]) <= allowed).all(axis=2).any(axis=1).all()
    if is_detections:
        order = [(image, label, -score) for image, label, score in actual[:, :3].tolist()]
        assert order == sorted(order)


def _read(table):
    rows = yaml.load(table.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return [Case(table.stem, name, row) for name, row in rows.items()]


CASES = [case for table in sorted(FOLDER.glob("*.yaml")) for case in _read(table)]
BY_NAME = {case.name: case for case in CASES}
