"""A folder of small models, and plugins that misbehave on cue."""

import subprocess
import sys
import textwrap

import numpy as np

from caffe_parser import run_batch
from tests import caffemodel
from tests.service.servers import eventually

COMMAND = [sys.executable, "-m", "caffe_parser", "batch"]
INPUT = 'layer { name: "data" type: "Input" top: "data" input_param { shape { dim: 1 dim: 3 dim: 2 dim: 2 } } }\n'

# The layer's name says what it does. `hold` gives its process ids and waits, the first time only.
PLUGIN = """
import os, time
from pathlib import Path
from caffe_parser import parses

@parses("Cue")
def parse_cue(layer, op):
    print("a plugin may print")
    if layer.name == "die":
        os._exit(7)
    if layer.name == "hang":
        time.sleep(600)
    if layer.name == "catch":
        try:
            time.sleep(600)
        except BaseException:
            raise ValueError("interrupted")
    if layer.name == "hold" and not Path("held").exists():
        Path("pids").write_text(f"{os.getpid()} {os.getppid()}")
        Path("pids").rename("held")
        time.sleep(600)
    return op.add("Tanh", op.bottom)
"""

SCALING_PLUGIN = """
from caffe_parser import parses
from {helper} import GAIN

@parses("{type}")
def parse(layer, op):
    return op.add("Power", op.bottom, scale=GAIN)
"""


class Zoo:
    def __init__(self, folder):
        self.folder, self.file = folder, folder / "jobs.yaml"
        self.model("a")
        self.model("b", outputs=5)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def model(self, name, outputs=4, layer="fc", weights=None, fill=1.0):
        param = f"inner_product_param {{ num_output: {outputs} bias_term: false }}"
        net = INPUT + f'layer {{ name: "{layer}" type: "InnerProduct" bottom: "data" top: "y" {param} }}\n'
        self.write(f"{name}.prototxt", net)
        self.write(f"{weights or name}.caffemodel", caffemodel.caffemodel({layer: [np.full((outputs, 12), fill)]}))

    def net_of(self, name, *types):
        """A net without weights, whose layers all have the file's name."""
        layers = [f'layer {{ name: "{name}" type: "{t}" bottom: "data" top: "y{n}" }}\n' for n, t in enumerate(types)]
        self.write(f"{name}.prototxt", INPUT + "".join(layers))

    def job(self, name, more=""):
        return (
            f"- {{name: {name}, net: {name}.prototxt, weights: {name}.caffemodel, output: out/{name}.onnx, {more}}}\n"
        )

    def cue(self, name, more=""):
        self.write("cue.py", PLUGIN)
        self.net_of(name, "Cue")
        return f"- {{name: {name}, net: {name}.prototxt, plugin: cue.py, output: out/{name}.onnx, {more}}}\n"

    def jobs(self, *lines):
        return self.write("jobs.yaml", "jobs:\n" + "".join(lines))

    def run(self, **arguments):
        """Each job's status or, if it failed, its first code."""
        results = run_batch(self.file, **(arguments if "scheduler" in arguments else {"workers": 1, **arguments}))
        return [each.diagnostics[0].code if each.diagnostics else each.status for each in results.outcomes]

    def command(self, *arguments):
        return subprocess.run([*COMMAND, *arguments], cwd=self.folder, capture_output=True, text=True)

    def held(self):
        """Once `hold` has begun: its process, and that one's parent."""
        eventually((self.folder / "held").exists)
        return [int(word) for word in (self.folder / "held").read_text().split()]

    def made(self):
        return sorted(path.name for path in (self.folder / "out").iterdir())
