"""Record what real Caffe computes for rows of tests/cases. Run it with a Python that has pycaffe:

    micromamba create -y -p ENV -c conda-forge caffe=1.0=py36h3167481_210
    for l in core imgcodecs imgproc highgui; do ln -s libopencv_$l.so ENV/lib/libopencv_$l.so.4.2; done
    LC_ALL=C.UTF-8 ENV/bin/python scripts/record_case.py NAME...

A row needs only its `net`. Where it lacks `weights` or `runs`, seeded ones are added to it.
"""

import os
import re
import sys
import tempfile
import zlib
from pathlib import Path

os.environ.setdefault("GLOG_minloglevel", "2")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import caffe
import numpy as np
import yaml

from tests.tables import BY_NAME, FOLDER, Case, sample


def noise(name: str, shape: tuple, low: float, high: float) -> list:
    return [list(shape), low, high, zlib.crc32(name.encode()) % 100_000]


def flow(value: object) -> str:
    return yaml.safe_dump(value, default_flow_style=True, width=10**6, sort_keys=False).strip()


def seeded_weights(net: "caffe.Net") -> dict:
    """Positive for BatchNorm, which holds a variance."""
    layers = zip(net._layer_names, net.layers)  # noqa: B905 - Python 3.6
    return {
        name: [
            noise(f"{name}/{index}", blob.data.shape, 0.5 if layer.type == "BatchNorm" else -1, 1)
            for index, blob in enumerate(layer.blobs)
        ]
        for name, layer in layers
        if len(layer.blobs)
    }


def record(case: Case, folder: str) -> None:
    prototxt, weights = map(str, case.write(folder))
    net, added = caffe.Net(prototxt, caffe.TEST), []
    if "weights" not in case.row:
        case.row["weights"] = seeded_weights(net)
        added += [f"  weights: {flow(case.row['weights'])}"] if case.row["weights"] else []
    is_new = "runs" not in case.row
    runs = case.row.setdefault("runs", [{"inputs": {n: noise(n, net.blobs[n].data.shape, -2, 2) for n in net.inputs}}])
    case.write(folder)
    archive = FOLDER / f"{case.family}.npz"
    arrays = dict(np.load(str(archive))) if archive.exists() else {}
    for run, spec in enumerate(runs):
        net = caffe.Net(prototxt, caffe.TEST, weights=weights)
        for name, values in case.inputs(run).items():
            net.blobs[name].reshape(*values.shape)
            net.blobs[name].data[...] = values
        outputs = net.forward()
        spec.setdefault("outputs", {name: list(outputs[name].shape) for name in sorted(outputs)})
        arrays.update({f"{case.name}/{run}/{name}": sample(net.blobs[name].data).copy() for name in spec["outputs"]})
    np.savez_compressed(str(archive), **arrays)
    if is_new:
        added += ["  runs:", f"    - inputs: {flow(runs[0]['inputs'])}", f"      outputs: {flow(runs[0]['outputs'])}"]
    table = archive.with_suffix(".yaml")
    row = re.compile(rf"^{re.escape(case.name)}:\n(?: .*\n)*", re.MULTILINE)
    text = row.sub(lambda found: found.group() + "".join(line + "\n" for line in added), table.read_text("utf-8"))
    table.write_text(text, "utf-8")


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            record(BY_NAME[wanted], scratch)
